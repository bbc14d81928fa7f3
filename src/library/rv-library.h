/* A library of RGB-D examples: a folder with one SQLite file. docs/formats.md describes it.
 *
 * Every change is a transaction, so a crash loses at most the example being added. One thread at a time may
 * use an RvLibrary; several may be open on one folder. Errors name the folder. */
#pragma once

#include "rv-error.h"
#include "rv-field.h"
#include "rv-picture.h"

typedef struct RvLibrary RvLibrary;

/* A hash of the example's pixels, so it is the same in every library. */
typedef gint64 RvExampleId;
#define RV_EXAMPLE_ID_FORMAT "%012" G_GINT64_MODIFIER "x"

typedef enum { RV_MEASURED, RV_RENDERED, RV_MODEL_LABELLED } RvOrigin;

typedef struct {
    RvExampleId id;
    char *name;
    RvOrigin origin;
    RvPicture *picture; /* These two are NULL in a listing. */
    RvImage *nearness;  /* Proportional to 1 / distance. NaN is unknown. */
} RvExample;

void rv_example_free(RvExample *example);

/* As it is shown to users. */
const char *rv_origin_name(RvOrigin origin);

/* FALSE unless @text is the twelve hexadecimal digits of an id. */
gboolean rv_example_id_parse(const char *text, RvExampleId *id);

typedef enum { RV_DESCRIBE_DINOV2, RV_DESCRIBE_GIST, RV_DESCRIBE_HOG, RV_DESCRIBE_PATCHES } RvDescriptor;

/* With @create, makes the library if there is none. */
RvLibrary *rv_library_open(const char *folder, gboolean create, GError **error);
void rv_library_close(RvLibrary *library);

/* The file that changes whenever the library does. */
char *rv_library_file(const char *folder);

/* Stores reduced copies. Adding the same pixels again changes nothing, and sets @is_new to FALSE. */
gboolean rv_library_add(RvLibrary *library, const RvExample *example, gboolean *is_new, GError **error);

/* All or none. */
gboolean rv_library_remove(RvLibrary *library, const RvExampleId *ids, guint count, GError **error);

/* RvExamples without pixels, by name. */
GPtrArray *rv_library_list(RvLibrary *library, GError **error);
RvExample *rv_library_read(RvLibrary *library, RvExampleId id, GError **error);

/* For rv-retrieval.c, which makes descriptors. */
GArray *rv_library_list_undescribed(RvLibrary *library, RvDescriptor kind, GError **error); /* Of ids. */
gboolean rv_library_store_descriptor(RvLibrary *library, RvDescriptor kind, RvExampleId id,
                                     const RvField *field, GError **error);

/* @field becomes NULL if none is stored. */
gboolean rv_library_read_descriptor(RvLibrary *library, RvDescriptor kind, RvExampleId id, RvField **field,
                                    GError **error);

typedef struct {
    RvExampleId id;
    float distance;
} RvNeighbour;

/* An RvNeighbour for every described example, in no order. Descriptors stream past and are not kept. */
GArray *rv_library_measure(RvLibrary *library, RvDescriptor kind, const RvField *query, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLibrary, rv_library_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvExample, rv_example_free)
