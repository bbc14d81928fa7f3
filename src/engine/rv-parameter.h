/* The declaration of one parameter. It alone drives its slider, --set, the help, project files and keys. */
#pragma once

#include <glib.h>

/* The comments give the type of the field in the stage's own struct. */
typedef enum {
    RV_PARAMETER_NUMBER, /* float */
    RV_PARAMETER_COUNT,  /* int */
    RV_PARAMETER_SWITCH, /* gboolean */
    RV_PARAMETER_CHOICE, /* int: an index into the choices */
    RV_PARAMETER_TEXT,   /* const char *, never NULL */
    RV_PARAMETER_FILE,   /* The same, naming a file unless it is empty or one of the choices. */
    RV_PARAMETER_FOLDER, /* The same for a folder. */
} RvParameterType;

#define RV_AUTOMATIC "auto"

typedef struct {
    const char *id;    /* What is typed and stored. */
    const char *label; /* What is shown. */
} RvChoice;

/* Returns a new text to stand in place of @path. */
typedef char *(*RvPathFunc)(const char *path, gpointer data);

typedef struct {
    const char *id;            /* What follows the stage's id and a dot. */
    const char *label;         /* Beside its control. */
    const char *help;          /* A sentence or two. */
    gsize offset;              /* Of its field in the stage's own struct. */
    double default_value;      /* Texts start empty. */
    double low, high;          /* The range of a number or a count. */
    const char *unit;          /* Or NULL. */
    const RvChoice *choices;   /* Ends with an empty entry. */
    RvParameterType type;      /* Of its field. */
    gboolean curved;           /* The slider gives more room to small values. */
    gboolean of_source;        /* It describes one source, and is dropped when another is opened. */
    gboolean hidden;           /* The window edits it by other means than a row. */
    gboolean is_list;          /* A text of items separated by semicolons. */
    gboolean may_be_automatic; /* A number that is then NaN, and is written as RV_AUTOMATIC. */
    /* Only part of it bears on any one frame. The stage adds that part to the key, and the engine nothing. */
    gboolean keyed_by_stage;
    gboolean (*check)(const char *text, GError **error); /* For texts with a grammar. */
    /* For a text such as "best", whose meaning depends on the machine: what it stands for here and now. */
    const char *(*resolve)(const char *text);
    /* For a text with paths inside it: a copy with each of them replaced. */
    char *(*map_paths)(const char *text, RvPathFunc function, gpointer data);
} RvParameter;
