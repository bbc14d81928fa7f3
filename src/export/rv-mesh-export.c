#include "rv-mesh-export.h"

#include "rv-mesh.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-pipeline.h"

/* What every phone's graphics can load. */
enum { LONGEST_TEXTURE = 4096 };
enum { POINTS, PLACES, TRIANGLES, TEXTURE, N_PARTS };

static void append_bounds(GString *json, const char *name, const GArray *points, float (*pick)(float, float))
{
    g_string_append_printf(json, ",\"%s\":", name);
    for (guint axis = 0; axis < 3; axis++) {
        float bound = g_array_index(points, float, axis);
        for (guint i = axis; i < points->len; i += 3)
            bound = pick(bound, g_array_index(points, float, i));
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(json, "%c%s", axis ? ',' : '[', g_ascii_dtostr(text, sizeof text, bound));
    }
    g_string_append_c(json, ']');
}

/* The light is in the picture already, so the material is unlit. Each part starts at @starts, up to the end.
 */
static GString *describe(const RvMesh *mesh, gboolean has_alpha, const gsize starts[N_PARTS + 1])
{
    enum { FLOAT = 5126, UNSIGNED_INT = 5125, CLAMP_TO_EDGE = 33071 };
    GString *json = g_string_new(NULL);
    g_string_printf(
        json,
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Relievo\"},\"extensionsUsed\":[\"KHR_materials_"
        "unlit\"],"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"Relief\",\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},\"indices\":2,"
        "\"material\":0}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0},\"metallicFactor\":0},"
        "\"doubleSided\":true,\"alphaMode\":\"%s\",\"extensions\":{\"KHR_materials_unlit\":{}}}],"
        "\"textures\":[{\"source\":0,\"sampler\":0}],\"samplers\":[{\"wrapS\":%d,\"wrapT\":%d}],"
        "\"images\":[{\"bufferView\":3,\"mimeType\":\"image/%s\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":%d,\"type\":\"VEC3\",\"count\":%u",
        has_alpha ? "BLEND" : "OPAQUE", CLAMP_TO_EDGE, CLAMP_TO_EDGE, has_alpha ? "png" : "jpeg", FLOAT,
        mesh->points->len / 3);
    append_bounds(json, "min", mesh->points, rv_min);
    append_bounds(json, "max", mesh->points, rv_max);
    g_string_append_printf(
        json,
        "},{\"bufferView\":1,\"componentType\":%d,\"type\":\"VEC2\",\"count\":%u},"
        "{\"bufferView\":2,\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%u}],\"bufferViews\":",
        FLOAT, mesh->places->len / 2, UNSIGNED_INT, mesh->triangles->len);
    for (int part = 0; part < N_PARTS; part++)
        g_string_append_printf(json, "%c{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}",
                               part ? ',' : '[', starts[part], starts[part + 1] - starts[part]);
    g_string_append_printf(json, "],\"buffers\":[{\"byteLength\":%zu", starts[N_PARTS]);
    return json;
}

static void append_word(GString *file, gsize word)
{
    g_string_append_len(file, (const char *)&(guint32){GUINT32_TO_LE((guint32)word)}, 4);
}

static GString *pack_binary(GString *json, GString *data)
{
    while (json->len % 4)
        g_string_append_c(json, ' ');
    while (data->len % 4)
        g_string_append_c(data, '\0');
    GString *file = g_string_new("glTF");
    append_word(file, 2);
    append_word(file, 12 + 8 + json->len + 8 + data->len);
    append_word(file, json->len);
    g_string_append_printf(file, "JSON%s", json->str);
    append_word(file, data->len);
    g_string_append_len(file, "BIN", 4);
    return g_string_append_len(file, data->str, (gssize)data->len);
}

static gboolean write_gltf(const RvMesh *mesh, GBytes *texture, gboolean has_alpha, const RvExport *export,
                           GError **error)
{
    const GArray *arrays[] = {mesh->points, mesh->places, mesh->triangles};
    g_autoptr(GString) data = g_string_new(NULL);
    gsize starts[N_PARTS + 1] = {0};
    for (int part = 0; part < N_PARTS; part++) {
        if (part == TEXTURE)
            g_string_append_len(data, g_bytes_get_data(texture, NULL), (gssize)g_bytes_get_size(texture));
        else
            g_string_append_len(data, arrays[part]->data, (gssize)4 * arrays[part]->len);
        starts[part + 1] = data->len;
    }
    g_autoptr(GString) json = describe(mesh, has_alpha, starts);
    if (rv_has_ending(export->path, "glb")) {
        g_autoptr(GString) file = pack_binary(g_string_append(json, "}]}"), data);
        return rv_write_bytes(export->path, export->overwrite, file->str, file->len, error);
    }
    g_autofree char *encoded = g_base64_encode((const guchar *)data->str, data->len);
    g_string_append_printf(json, ",\"uri\":\"data:application/octet-stream;base64,%s\"}]}\n", encoded);
    return rv_write_bytes(export->path, export->overwrite, json->str, json->len, error);
}

gboolean rv_export_mesh(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error)
{
    const RvExtent size = plan->source->extent;
    const double scale = fmin((double)LONGEST_TEXTURE / MAX(size.width, size.height), 1);
    const double pixels = scale * scale * size.width * size.height;
    g_autoptr(RvResult) depth = rv_evaluate(evaluator, rv_plan_add(plan, rv_layers()->depth, pixels), error);
    g_autoptr(RvResult) source =
        depth ? rv_evaluate(evaluator, rv_plan_add(plan, rv_layers()->source, pixels), error) : NULL;
    if (!source)
        return FALSE;
    const RvPicture *picture = source->pictures[0];
    g_autoptr(GBytes) texture = picture->has_alpha
                                    ? rv_picture_encode_png(picture, error)
                                    : rv_picture_encode_jpeg(picture, (RvFileOptions){0}, error);
    g_auto(RvMesh) mesh = rv_mesh_of(depth->images[0], rv_source_has(plan->source, RV_TRAIT_SPHERE));
    if (texture && mesh.triangles->len == 0)
        return rv_fail_on(error, export->path, _("The depth is too rough for a mesh"));
    return texture && write_gltf(&mesh, texture, picture->has_alpha, export, error);
}
