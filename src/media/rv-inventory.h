/* The inventory of a source: all that its file carries beside the pixels, and what becomes of each item. A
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

typedef struct RvInventory RvInventory;

RvInventory *rv_inventory_new(void);
/* Takes NULL too, as an empty one. */
RvInventory *rv_inventory_copy(const RvInventory *inventory);
void rv_inventory_free(RvInventory *inventory);

/* These three may be called while another thread copies. They do nothing to NULL, or if the id is there. The
 * texts may be any bytes. */
void rv_inventory_add(RvInventory *inventory, const char *kind, const char *name, const char *title,
                      const char *value);
void rv_inventory_add_sentence(RvInventory *inventory, const char *kind, const char *sentence);
void rv_inventory_add_alpha(RvInventory *inventory);

/* Gives @fate to the unmarked items whose whole id matches the regular expression, in either case. */
void rv_inventory_mark(RvInventory *inventory, RvFate fate, const char *expression, ...) G_GNUC_PRINTF(3, 4);

/* The value of that item, or NULL. */
const char *rv_inventory_value(const RvInventory *inventory, const char *id);
gboolean rv_inventory_has(const RvInventory *inventory, const char *id);
/* For a copy: its RvItem pointers, in the order of the file. */
const GPtrArray *rv_inventory_items(const RvInventory *inventory);
/* The file's own name for it, or NULL. */
const char *rv_item_name(const RvItem *item);

/* Adds sentences that name all that is left out. */
void rv_inventory_add_notes(const RvInventory *inventory, GPtrArray *notes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvInventory, rv_inventory_free)
