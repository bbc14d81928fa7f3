/* The account of a source: all that its file carries beside the pixels, and what becomes of each item. A
 * reader lists what it finds, known or not. An export marks a copy, and what nothing has marked is named in a
 * note. */
#pragma once

#include <glib.h>

typedef enum {
    RV_LEFT_OUT,
    RV_KEPT,    /* The output has it too. */
    RV_APPLIED, /* It says how the source is stored or shown, and has served to read it. */
} RvFate;

typedef struct {
    char *id;    /* For programs: a kind, and perhaps a colon and the file's own name for the item. */
    char *title; /* Of its kind, for users. */
    char *value; /* One line, or NULL. */
    RvFate fate;
    gboolean is_sentence; /* The title is a whole note. */
} RvItem;

typedef struct RvAccount RvAccount;

RvAccount *rv_account_new(void);
/* Takes NULL too, as an empty one. */
RvAccount *rv_account_copy(const RvAccount *account);
void rv_account_free(RvAccount *account);

/* These three may be called while another thread copies. They do nothing to NULL, or if the id is there. The
 * texts may be any bytes. */
void rv_account_add(RvAccount *account, const char *kind, const char *name, const char *title,
                    const char *value);
void rv_account_add_sentence(RvAccount *account, const char *kind, const char *sentence);
void rv_account_add_alpha(RvAccount *account);

/* Gives @fate to the unmarked items whose whole id matches the regular expression, in either case. */
void rv_account_mark(RvAccount *account, RvFate fate, const char *expression, ...) G_GNUC_PRINTF(3, 4);

/* The value of that item, or NULL. */
const char *rv_account_value(const RvAccount *account, const char *id);
gboolean rv_account_has(const RvAccount *account, const char *id);
/* For a copy: its RvItem pointers, in the order of the file. */
const GPtrArray *rv_account_items(const RvAccount *account);
/* The file's own name for it, or NULL. */
const char *rv_item_name(const RvItem *item);

/* Adds sentences that name all that is left out. */
void rv_account_add_notes(const RvAccount *account, GPtrArray *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvAccount, rv_account_free)
