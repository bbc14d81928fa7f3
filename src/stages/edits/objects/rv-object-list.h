/* The artist's objects, as the text of objects.list. docs/formats.md gives its grammar. */
#pragma once

#include "rv-parameter.h"
#include "rv-scope.h"

enum { RV_MOST_OBJECTS = 9999, RV_MOST_PROMPTS = 2000 };

typedef enum { RV_PROMPT_BOX, RV_PROMPT_ADD, RV_PROMPT_REMOVE, RV_N_PROMPT_KINDS } RvPromptKind;

typedef struct {
    RvPromptKind kind;
    int frame;
    RvPoint point, corner; /* A box runs from the first to the second. Otherwise that is 0. */
} RvPrompt;

typedef struct {
    int id; /* From 1. Keys and strokes refer to it. */
    RvScope scope;
    GArray *prompts; /* In the order in which they were given. */
    char *file;      /* A matte from another program, in place of prompts. */
} RvObject;

/* An array of RvObject. Fails with RV_ERROR_USAGE. */
GArray *rv_objects_parse(const char *text, GError **error);
char *rv_objects_format(const GArray *objects);
/* NULL if there is none. */
RvObject *rv_objects_find(const GArray *objects, int id);
/* Adds one without prompts. Its number is above all the others and @taken. */
RvObject *rv_objects_add(GArray *objects, int taken);
/* Translated, unless the user has named it. */
char *rv_object_title(const RvObject *object);

/* Takes what follows the kind and its colon: "FRAME:X,Y", or for a box "FRAME:X0,Y0,X1,Y1". */
gboolean rv_prompt_read(RvPrompt *prompt, RvPromptKind kind, const char *text);

/* For the parameter's table. */
gboolean rv_objects_check(const char *text, GError **error);
char *rv_objects_map_paths(const char *text, RvPathFunc function, gpointer data);
