#include "rv-order.h"

#include "rv-output-names.h"
#include "rv-receipts.h"

gboolean rv_product_goes_to_folder(const RvProduct *product)
{
    return g_str_has_suffix(product->out, "/") || g_file_test(product->out, G_FILE_TEST_IS_DIR);
}

gboolean rv_product_is_for_compositor(const RvProduct *product)
{
    return product->audience && rv_format_find(product->audience->format)->kind == RV_FORMAT_VIEWS;
}

static gboolean is_video_ending(const char *ending)
{
    g_autofree char *typical = g_strconcat("*.", ending, NULL);
    return rv_container_for(typical) != NULL;
}

const char *rv_order_ending(const RvOrder *order, const RvProduct *product, const RvSource *source,
                            gboolean is_video, gboolean was_found)
{
    const gboolean stays_video = is_video && (was_found || order->is_delivery);
    const gboolean type_is_video = order->type && is_video_ending(order->type);
    const gboolean type_applies = type_is_video ? is_video : !stays_video;
    if (order->type && type_applies)
        return order->type;
    if (product->audience)
        return rv_audience_ending(product->audience, source, is_video);
    if (stays_video)
        return product->as_map ? "mkv" : "mp4";
    return "png";
}

char *rv_order_path(const RvOrder *order, const RvProduct *product, const RvPlan *plan, const RvListed *item)
{
    const RvSource *source = plan->source;
    if (!rv_product_goes_to_folder(product))
        return g_strdup(product->out);
    const char *ending = rv_order_ending(order, product, source, source->is_video, item->was_found);
    g_autofree char *folder = g_build_filename(product->out, item->folder, NULL);
    if (source->is_video && !is_video_ending(ending))
        return g_build_filename(folder, order->has_several || item->was_found ? item->name : "", "/", NULL);
    g_autofree char *typical = g_strconcat("*.", ending, NULL);
    const RvDestination destination = {
        .folder = folder,
        .ending = ending,
        .format = product->as_map ? rv_format_of_kind(RV_FORMAT_DEPTH) : rv_format_chosen(plan->settings),
        .is_terse = (!product->audience && !order->is_delivery) || rv_product_is_for_compositor(product) ||
                    rv_format_for_path(typical)};
    return rv_output_path(&destination, item->name, plan->settings, source);
}

RvSettings *rv_order_settings(const RvOrder *order, const RvSource *source)
{
    const RvProduct *product = order->products;
    const RvParameters *p = rv_parameters();
    RvSettings *settings = rv_settings_copy(order->settings);
    g_autoptr(RvSettings) suited = rv_settings_copy(order->settings);
    if (rv_source_has(source, RV_TRAIT_SPHERE) && !order->has_own_format)
        rv_settings_set(suited, p->stereo.format, RV_SPHERE_FORMAT);
    if (product->audience)
        rv_audience_apply(product->audience, source, suited);
    for (const char *const *assignment = order->assignments; assignment && *assignment; assignment++)
        rv_settings_assign(suited, *assignment, NULL);
    const RvSetting affected[] = {p->stereo.format, p->stereo.window_left, p->stereo.window_right,
                                  p->comfort.screen};
    for (gsize i = product->format ? 1 : 0; i < G_N_ELEMENTS(affected); i++)
        rv_settings_take(settings, suited, affected[i]);
    return settings;
}

gboolean rv_order_keeps_comfort(const RvOrder *order)
{
    const RvAudience *audience = order->products[0].audience;
    for (const char *const *assignment = order->assignments; assignment && *assignment; assignment++)
        if (g_regex_match_simple("^\\s*stereo\\.(parallax|shots)\\s*=", *assignment, G_REGEX_RAW, 0))
            return FALSE;
    return audience && audience->screen;
}

static void add_settings(RvKey *key, const RvSettings *settings)
{
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(settings), &setting);) {
        g_autofree char *text = rv_settings_format(settings, setting);
        rv_key_add_text(key, setting.parameter->resolve ? setting.parameter->resolve(text) : text);
    }
    g_auto(GStrv) paths = rv_list_named_paths(settings);
    for (char **path = paths; *path; path++)
        rv_key_add_stamp(key, *path);
}

RvKey rv_order_key(const RvOrder *order)
{
    const RvFrameRun *run = &order->run;
    const RvVideoOptions *options = &run->options;
    g_autofree char *choices =
        g_strdup_printf("%s %s %d %d %d %d %d %d %d", order->type ? order->type : "",
                        options->codec ? options->codec : "", options->quality, options->chroma,
                        options->untagged, run->first, run->last, run->force, order->has_own_format);
    RvKey key = 0;
    rv_key_add_text(&key, choices);
    rv_key_add_number(&key, order->is_delivery);
    add_settings(&key, order->settings);
    for (const char *const *assignment = order->assignments; assignment && *assignment; assignment++)
        rv_key_add_text(&key, *assignment);
    for (const RvProduct *product = order->products; product < order->products + order->n_products;
         product++) {
        g_autofree char *out = g_canonicalize_filename(product->out, NULL);
        g_autofree char *layer = rv_layer_id_name(product->layer);
        rv_key_add_text(&key, out);
        rv_key_add_text(&key, layer);
        rv_key_add_text(&key, product->format ? product->format->id : "");
        rv_key_add_text(&key, product->audience ? product->audience->id : "");
    }
    return key;
}
