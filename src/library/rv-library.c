#include "rv-library.h"

#include "rv-key.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-resample.h"
#include "rv-spread.h"
#include "rv-still.h"

#include <sqlite3.h>

enum { FORMAT_VERSION = 1, APPLICATION = 0x52564c42, BUSY_MS = 60000 };
enum { PICTURE_PIXELS = 400 * 300, MAP_PIXELS = 240 * 180 };

static const char *const tables[] = {"dinov2", "gist", "hog", "patches"};
static const char *const origins[] = {N_("measured"), N_("rendered"), N_("model-labelled")};

struct RvLibrary {
    char *folder;
    sqlite3 *db;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

void rv_example_free(RvExample *example)
{
    g_free(example->name);
    rv_picture_unref(example->picture);
    rv_image_unref(example->nearness);
    g_free(example);
}

const char *rv_origin_name(RvOrigin origin)
{
    return _(origins[origin]);
}

gboolean rv_example_id_parse(const char *text, RvExampleId *id)
{
    return strlen(text) == 12 && g_ascii_string_to_signed(text, 16, 0, G_MAXINT64, id, NULL);
}

static gboolean fail(const RvLibrary *library, const char *cause, GError **error)
{
    return rv_fail_on(error, library->folder, cause);
}

static gboolean fail_damaged(const RvLibrary *library, GError **error)
{
    return fail(library, _("The library is damaged"), error);
}

static gboolean fail_sqlite(const RvLibrary *library, GError **error)
{
    const int code = sqlite3_errcode(library->db);
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB
               ? fail_damaged(library, error)
               : fail(library, sqlite3_errmsg(library->db), error);
}

static gboolean execute(RvLibrary *library, const char *sql, GError **error)
{
    return sqlite3_exec(library->db, sql, NULL, NULL, NULL) == SQLITE_OK || fail_sqlite(library, error);
}

/* @sql may name @kind's table as %s, and @id as ?1. SQLite's calls all tolerate the NULL of a failure. */
static sqlite3_stmt *prepare(RvLibrary *library, const char *sql, RvDescriptor kind, RvExampleId id)
{
    g_autofree char *text = g_strdup_printf(sql, tables[kind]);
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(library->db, text, -1, &statement, NULL);
    if (sqlite3_bind_parameter_count(statement) > 0)
        sqlite3_bind_int64(statement, 1, id);
    return statement;
}

static gboolean next_row(sqlite3_stmt *statement)
{
    return sqlite3_step(statement) == SQLITE_ROW;
}

/* Whether the last step ended its statement without a fault. */
static gboolean ended(RvLibrary *library, GError **error)
{
    return sqlite3_errcode(library->db) == SQLITE_DONE || fail_sqlite(library, error);
}

static gboolean complete(RvLibrary *library, sqlite3_stmt *statement, GError **error)
{
    return sqlite3_step(statement) == SQLITE_DONE || fail_sqlite(library, error);
}

static gboolean create_tables(RvLibrary *library, GError **error)
{
    g_autoptr(GString) sql = g_string_new(
        "PRAGMA page_size = 32768; PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE;"
        "CREATE TABLE IF NOT EXISTS examples (id INTEGER PRIMARY KEY, name TEXT NOT NULL, origin INTEGER NOT "
        "NULL);"
        "CREATE TABLE IF NOT EXISTS pixels (id INTEGER PRIMARY KEY REFERENCES examples ON DELETE CASCADE,"
        " picture BLOB NOT NULL, nearness BLOB NOT NULL);");
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        g_string_append_printf(
            sql,
            "CREATE TABLE IF NOT EXISTS %s (id INTEGER PRIMARY KEY REFERENCES examples ON DELETE CASCADE,"
            " width INTEGER NOT NULL, height INTEGER NOT NULL, vectors BLOB NOT NULL);",
            tables[i]);
    g_string_append_printf(sql, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;", APPLICATION,
                           FORMAT_VERSION);
    return execute(library, sql->str, error);
}

static gboolean check_format(RvLibrary *library, gboolean create, GError **error)
{
    g_autoptr(sqlite3_stmt) facts =
        prepare(library,
                "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version",
                0, 0);
    if (!next_row(facts))
        return fail_sqlite(library, error);
    const int application = sqlite3_column_int(facts, 0);
    const int version = sqlite3_column_int(facts, 1);
    const int objects = sqlite3_column_int(facts, 2);
    sqlite3_reset(facts);
    if (objects == 0 && create)
        return create_tables(library, error);
    if (application != APPLICATION)
        return fail(library, _("This is not a library of examples"), error);
    return version <= FORMAT_VERSION || fail(library, _("This library was made by a newer Relievo"), error);
}

char *rv_library_file(const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return g_build_filename(absolute, "library.sqlite", NULL);
}

RvLibrary *rv_library_open(const char *folder, gboolean create, GError **error)
{
    g_autoptr(RvLibrary) library = g_new0(RvLibrary, 1);
    g_autofree char *file = rv_library_file(folder);
    library->folder = g_strdup(folder);
    if (!create && !g_file_test(file, G_FILE_TEST_EXISTS))
        fail(library, _("There is no library here; “relievo-cli library add” makes one"), error);
    else if (create && g_mkdir_with_parents(folder, 0777) != 0)
        fail(library, g_strerror(errno), error);
    else if (sqlite3_open(file, &library->db) != SQLITE_OK ||
             sqlite3_busy_timeout(library->db, BUSY_MS) != SQLITE_OK)
        fail_sqlite(library, error);
    else if (execute(library, "PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF", error) &&
             check_format(library, create, error))
        return g_steal_pointer(&library);
    return NULL;
}

void rv_library_close(RvLibrary *library)
{
    sqlite3_close(library->db);
    g_free(library->folder);
    g_free(library);
}

static RvPicture *reduce_picture(const RvPicture *picture)
{
    int width = picture->width, height = picture->height;
    rv_fit_area(&width, &height, PICTURE_PIXELS);
    return rv_picture_resize(picture, width, height);
}

/* In the file 0 is unknown, and the nearest is white. NULL if nothing is known. */
static RvImage *reduce_map(const RvImage *nearness)
{
    int width = nearness->width, height = nearness->height;
    rv_fit_area(&width, &height, MAP_PIXELS);
    g_autoptr(RvImage) map = rv_resize_known(nearness, width, height);
    float nearest = 0;
    for (gsize i = 0; i < rv_image_area(map); i++)
        nearest = rv_max(map->data[i], nearest);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = isnan(map->data[i]) ? 0 : rv_max(map->data[i] / nearest, 1 / 65535.0f);
    return nearest > 0 ? g_steal_pointer(&map) : NULL;
}

static void bind_bytes(sqlite3_stmt *statement, int index, GBytes *bytes)
{
    sqlite3_bind_blob64(statement, index, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                        SQLITE_STATIC);
}

static gboolean end_transaction(RvLibrary *library, gboolean done, GError **error)
{
    if (done && execute(library, "COMMIT", error))
        return TRUE;
    execute(library, "ROLLBACK", NULL);
    return FALSE;
}

gboolean rv_library_add(RvLibrary *library, const RvExample *example, gboolean *is_new, GError **error)
{
    g_autoptr(RvPicture) picture = reduce_picture(example->picture);
    g_autoptr(RvImage) map = reduce_map(example->nearness);
    if (!map)
        return rv_fail(error, RV_ERROR_ABSENT, _("The depth map is 0 everywhere"));
    g_autoptr(GBytes) jpeg = rv_picture_encode_jpeg(picture, (RvFileOptions){.halves_chroma = TRUE}, error);
    g_autoptr(GBytes) png = jpeg ? rv_map_encode(map, error) : NULL;
    if (!png || !execute(library, "BEGIN IMMEDIATE", error))
        return FALSE;
    RvKey key = 0;
    rv_key_add_picture(&key, example->picture);
    /* A network's labels differ a little between processors. */
    if (example->origin != RV_MODEL_LABELLED)
        rv_key_add(&key, example->nearness->data, rv_image_area(example->nearness) * sizeof(float));
    g_autofree char *name = g_utf8_make_valid(example->name, -1);
    g_autoptr(sqlite3_stmt) entry =
        prepare(library, "INSERT OR IGNORE INTO examples VALUES (?1, ?2, ?3)", 0, (RvExampleId)(key >> 16));
    g_autoptr(sqlite3_stmt) pixels =
        prepare(library, "INSERT OR IGNORE INTO pixels VALUES (?1, ?2, ?3)", 0, (RvExampleId)(key >> 16));
    sqlite3_bind_text(entry, 2, name, -1, SQLITE_STATIC);
    sqlite3_bind_int(entry, 3, (int)example->origin);
    bind_bytes(pixels, 2, jpeg);
    bind_bytes(pixels, 3, png);
    const gboolean done = complete(library, entry, error) && complete(library, pixels, error);
    *is_new = sqlite3_changes(library->db) > 0;
    return end_transaction(library, done, error);
}

gboolean rv_library_remove(RvLibrary *library, const RvExampleId *ids, guint count, GError **error)
{
    gboolean done = execute(library, "BEGIN IMMEDIATE", error);
    for (guint i = 0; done && i < count; i++) {
        g_autoptr(sqlite3_stmt) removal = prepare(library, "DELETE FROM examples WHERE id = ?1", 0, ids[i]);
        done = complete(library, removal, error);
    }
    return end_transaction(library, done, error);
}

static RvExample *example_in(sqlite3_stmt *row)
{
    const char *name = (const char *)sqlite3_column_text(row, 1);
    RvExample *example = g_new(RvExample, 1);
    *example = (RvExample){.id = sqlite3_column_int64(row, 0),
                           .name = g_utf8_make_valid(name ? name : "", -1),
                           .origin = rv_clamp_index(sqlite3_column_int(row, 2), G_N_ELEMENTS(origins))};
    return example;
}

GPtrArray *rv_library_list(RvLibrary *library, GError **error)
{
    g_autoptr(GPtrArray) examples = g_ptr_array_new_with_free_func((GDestroyNotify)rv_example_free);
    g_autoptr(sqlite3_stmt) rows =
        prepare(library, "SELECT id, name, origin FROM examples ORDER BY name, id", 0, 0);
    while (next_row(rows))
        g_ptr_array_add(examples, example_in(rows));
    return ended(library, error) ? g_steal_pointer(&examples) : NULL;
}

static GBytes *bytes_in(sqlite3_stmt *row, int column)
{
    const void *data = sqlite3_column_blob(row, column);
    return g_bytes_new(data, sqlite3_column_bytes(row, column));
}

RvExample *rv_library_read(RvLibrary *library, RvExampleId id, GError **error)
{
    g_autoptr(sqlite3_stmt) row = prepare(
        library,
        "SELECT id, name, origin, picture, nearness FROM examples JOIN pixels USING (id) WHERE id = ?1", 0,
        id);
    if (!next_row(row)) {
        if (ended(library, error))
            fail(library, _("An example was removed while it was in use"), error);
        return NULL;
    }
    g_autoptr(RvExample) example = example_in(row);
    g_autoptr(GBytes) jpeg = bytes_in(row, 3);
    g_autoptr(GBytes) png = bytes_in(row, 4);
    if (!(example->picture = rv_picture_decode(jpeg, NULL)) ||
        !(example->nearness = rv_map_decode(png, NULL))) {
        fail_damaged(library, error);
        return NULL;
    }
    for (gsize i = 0; i < rv_image_area(example->nearness); i++)
        example->nearness->data[i] = example->nearness->data[i] > 0 ? example->nearness->data[i] : NAN;
    return g_steal_pointer(&example);
}

GArray *rv_library_list_undescribed(RvLibrary *library, RvDescriptor kind, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(RvExampleId));
    g_autoptr(sqlite3_stmt) rows =
        prepare(library, "SELECT id FROM examples WHERE id NOT IN (SELECT id FROM %s)", kind, 0);
    while (next_row(rows))
        g_array_append_vals(ids, &(RvExampleId){sqlite3_column_int64(rows, 0)}, 1);
    return ended(library, error) ? g_steal_pointer(&ids) : NULL;
}

gboolean rv_library_store_descriptor(RvLibrary *library, RvDescriptor kind, RvExampleId id,
                                     const RvField *field, GError **error)
{
    g_autoptr(sqlite3_stmt) row = prepare(
        library, "INSERT OR REPLACE INTO %s SELECT id, ?2, ?3, ?4 FROM examples WHERE id = ?1", kind, id);
    sqlite3_bind_int(row, 2, field->width);
    sqlite3_bind_int(row, 3, field->height);
    sqlite3_bind_blob64(row, 4, field->values, rv_field_size(field), SQLITE_STATIC);
    return complete(library, row, error);
}

gboolean rv_library_read_descriptor(RvLibrary *library, RvDescriptor kind, RvExampleId id, RvField **field,
                                    GError **error)
{
    *field = NULL;
    g_autoptr(sqlite3_stmt) row =
        prepare(library, "SELECT width, height, vectors FROM %s WHERE id = ?1", kind, id);
    if (!next_row(row))
        return ended(library, error);
    const gint64 width = sqlite3_column_int(row, 0);
    const gint64 height = sqlite3_column_int(row, 1);
    const gint64 size = sqlite3_column_bytes(row, 2);
    if (width < 1 || height < 1 || size < 1 || size % (width * height) != 0)
        return fail_damaged(library, error);
    *field = rv_field_new((int)width, (int)height, (int)(size / (width * height)));
    memcpy((*field)->values, sqlite3_column_blob(row, 2), size);
    return TRUE;
}

GArray *rv_library_measure(RvLibrary *library, RvDescriptor kind, const RvField *query, GError **error)
{
    g_autoptr(GArray) neighbours = g_array_new(FALSE, FALSE, sizeof(RvNeighbour));
    g_autoptr(sqlite3_stmt) rows = prepare(library, "SELECT id, vectors FROM %s", kind, 0);
    while (next_row(rows)) {
        if ((gsize)sqlite3_column_bytes(rows, 1) != rv_field_size(query)) {
            fail_damaged(library, error);
            return NULL;
        }
        const RvNeighbour neighbour = {sqlite3_column_int64(rows, 0),
                                       rv_field_distance(query, sqlite3_column_blob(rows, 1))};
        g_array_append_val(neighbours, neighbour);
    }
    return ended(library, error) ? g_steal_pointer(&neighbours) : NULL;
}
