#include "rv-instances.h"

static void clear_instance(gpointer instance)
{
    rv_image_unref(((RvInstance *)instance)->matte.image);
    rv_image_unref(((RvInstance *)instance)->found);
}

static GArray *new_instances(guint count)
{
    GArray *instances = g_array_new(FALSE, TRUE, sizeof(RvInstance));
    g_array_set_clear_func(instances, clear_instance);
    return g_array_set_size(instances, count);
}

static void archive_instances(RvArchive *archive, gpointer details)
{
    GArray **instances = details;
    const guint count = rv_archive_count(archive, *instances ? (*instances)->len : 0);
    if (!*instances)
        *instances = new_instances(count);
    for (guint i = 0; i < count; i++) {
        RvInstance *instance = &g_array_index(*instances, RvInstance, i);
        rv_archive_bytes(archive, instance, offsetof(RvInstance, matte));
        rv_archive_plain(archive, &instance->matte.place);
        rv_archive_image(archive, &instance->matte.image);
        rv_archive_image(archive, &instance->found);
    }
}

static void clear_instances(gpointer instances)
{
    g_clear_pointer((GArray **)instances, g_array_unref);
}

static const RvDetailsType instances_type = {
    .size = sizeof(GArray *), .archive = archive_instances, .clear = clear_instances};

GArray *rv_instances_add_to(RvResult *result, const RvResult *earlier)
{
    GArray **instances = rv_result_add_details(result, &instances_type);
    *instances = new_instances(0);
    for (guint i = 0; earlier && i < rv_instances_of(earlier)->len; i++) {
        RvInstance instance = g_array_index(rv_instances_of(earlier), RvInstance, i);
        instance.matte.image = instance.matte.image ? rv_image_ref(instance.matte.image) : NULL;
        instance.found = instance.found ? rv_image_ref(instance.found) : NULL;
        g_array_append_val(*instances, instance);
    }
    return *instances;
}

const GArray *rv_instances_of(const RvResult *result)
{
    GArray *const *instances = rv_result_details(result, &instances_type);
    return instances ? *instances : NULL;
}

int rv_instances_find(const RvResult *result, int id)
{
    const GArray *instances = rv_instances_of(result);
    for (guint i = 0; instances && i < instances->len; i++)
        if (g_array_index(instances, RvInstance, i).id == id)
            return (int)i;
    return -1;
}

RvImage *rv_instances_new_stack(const GArray *instances, const RvImage *size)
{
    return rv_image_new_like(size, MAX((int)instances->len, 1));
}
