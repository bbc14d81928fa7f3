#include "rv-object-options.h"

#include "rv-object-list.h"
#include "rv-pipeline.h"

static GArray *objects_of(const RvSettings *settings)
{
    return rv_objects_parse(rv_settings_text(settings, rv_parameters()->objects.list), NULL);
}

gboolean rv_cli_add_objects(RvSettings *settings, char **boxes, char **mattes, GError **error)
{
    g_autoptr(GArray) objects = objects_of(settings);
    for (; boxes && *boxes; boxes++) {
        RvPrompt box;
        if (!rv_prompt_read(&box, RV_PROMPT_BOX, *boxes))
            return rv_fail(error, RV_ERROR_USAGE,
                           _("--object cannot be “%s”. It takes a frame and a box within the picture, in "
                             "fractions from left and top to right and bottom, as in 0:0.2,0.1,0.6,0.9"),
                           *boxes);
        GArray *prompts = rv_objects_add(objects, 0)->prompts;
        g_array_append_val(prompts, box);
    }
    for (; mattes && *mattes; mattes++)
        rv_objects_add(objects, 0)->file = g_strdup(*mattes);
    g_autofree char *list = rv_objects_format(objects);
    return rv_settings_parse(settings, rv_parameters()->objects.list, list, error);
}

gboolean rv_cli_check_boxes(char **boxes, const RvSource *source, GError **error)
{
    for (RvPrompt box; boxes && *boxes; boxes++)
        if (rv_prompt_read(&box, RV_PROMPT_BOX, *boxes) && !rv_source_check_frame(source, box.frame, error))
            return FALSE;
    return TRUE;
}

gboolean rv_cli_check_matte(const RvSettings *settings, GError **error)
{
    g_autoptr(GArray) objects = objects_of(settings);
    const int only = (int)rv_settings_number(settings, rv_parameters()->matte.object);
    if (objects->len == 0)
        return rv_fail(error, RV_ERROR_USAGE, _("A matte needs an object, from --object or a project"));
    return only == 0 || rv_objects_find(objects, only) ||
           rv_fail(error, RV_ERROR_USAGE, _("There is no object %d"), only);
}
