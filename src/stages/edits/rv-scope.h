/* What every item of the edit list has, and the words of the texts that hold them. */
#pragma once

#include "rv-error.h"

typedef struct {
    float x, y; /* In fractions of the source's width and height. */
} RvPoint;

typedef struct {
    char *name;      /* NULL until the user gives one. */
    int first, last; /* The frames that it is limited to. */
    gboolean is_hidden;
} RvScope;

#define RV_UNLIMITED ((RvScope){.first = 0, .last = G_MAXINT})

static inline gboolean rv_scope_covers(const RvScope *scope, int frame)
{
    return !scope->is_hidden && frame >= scope->first && frame <= scope->last;
}

/* Takes "name=NAME", "frames=A-B", "frames=A-" or "hidden". */
gboolean rv_scope_read(RvScope *scope, const char *word);
/* Those of them that are needed, each after a space. */
void rv_scope_append(GString *text, const RvScope *scope);

/* The parts of @text between any of @separators, without those that are blank. */
GStrv rv_split_at(const char *text, const char *separators);
#define RV_SPACES " \t\r\n"
/* What follows "@option=" in @word, or NULL. */
const char *rv_option_value(const char *word, const char *option);
/* Like rv_read_number(), for a frame or an object's number. */
gboolean rv_read_whole_number(const char **text, const char *endings, int low, int *number);
/* Adds " @option=@value", with what could be taken for syntax percent-encoded. */
void rv_append_text_option(GString *text, const char *option, const char *value);
