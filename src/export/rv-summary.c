#include "rv-summary.h"

#include "rv-formats.h"
#include "rv-picture-file.h"

static RvExtent packed_size(const RvFormat *format, const RvExport *export, const RvPlan *plan)
{
    RvExtent size = plan->source->extent;
    rv_fit_area(&size.width, &size.height, export->pixels > 0 ? export->pixels : RV_FULL_SIZE);
    RvVideoLayout layout = rv_format_video_layout(format);
    if (format && format->kind == RV_FORMAT_QUILT) {
        const RvParameters *p = rv_parameters();
        const double side = rv_settings_number(plan->settings, p->stereo.quilt_size);
        layout.across = (int)rv_settings_number(plan->settings, p->stereo.quilt_columns);
        layout.down = (int)rv_settings_number(plan->settings, p->stereo.quilt_rows);
        rv_fit_area(&size.width, &size.height, side * side / (layout.across * layout.down));
    }
    return (RvExtent){layout.across * size.width + size.width % layout.aspect[0],
                      layout.down * size.height + size.height % layout.aspect[1]};
}

static char *describe_colours(const RvSampleFormat *written, const RvSampleFormat *own, int bits)
{
    const char *kind;
    if (written->transfer == RV_TRANSFER_PQ)
        kind = "HDR (PQ)";
    else if (written->transfer == RV_TRANSFER_HLG)
        kind = "HDR (HLG)";
    else if (written->transfer == RV_TRANSFER_LINEAR)
        kind = _("linear light");
    else if (own->peak_nits > 0)
        kind = _("tone-mapped");
    else if (rv_sample_format_has_srgb_colours(written))
        kind = _("ordinary colours");
    else
        kind = _("the source's own colours");
    return g_strdup_printf(_("%d bits, %s"), bits, kind);
}

char *rv_export_summary(const RvExport *export, const RvFrameRun *run, const RvPlan *plan)
{
    const RvSource *source = plan->source;
    const RvFormat *own =
        export->as_views ? rv_format_of_kind(RV_FORMAT_VIEWS) : rv_format_for_path(export->path);
    const RvFormat *format;
    if (!rv_layer_id_equal(export->layer, rv_layers()->stereo))
        format = NULL;
    else if (own)
        format = own;
    else
        format = rv_format_chosen(plan->settings);
    const RvSampleFormat *samples = rv_export_samples(export, plan);
    const RvSampleFormat *written = rv_format_in_file(samples, export->path);
    RvExtent size = packed_size(format, export, plan);
    RvEncoding encoding;
    int bits = written->bits;
    if (rv_export_choose_encoding(export, &run->options, plan, NULL, &encoding, NULL)) {
        written = encoding.format;
        if (written == &rv_srgb8)
            bits = 8;
        else if (encoding.codec->halved_chroma)
            bits = 10;
        else
            bits = MIN(written->bits, 16);
        if (encoding.is_even && size.width / encoding.layout.across % 2)
            size.width += encoding.layout.across;
        if (encoding.is_even && size.height / encoding.layout.down % 2)
            size.height += encoding.layout.down;
    }
    if (export->screen.width > 0)
        size = (RvExtent){export->screen.width, export->screen.height};
    g_autofree char *title = format ? g_strdup(_(format->title)) : rv_layer_id_full_title(export->layer);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s · %d × %d", title, size.width, size.height);
    g_autofree char *frames = g_strdup_printf(_("Frames %d to %d"), source->reader->first_number + run->first,
                                              source->reader->first_number + run->last);
    if (run->last > run->first)
        g_string_append_printf(text, " · %s", frames);
    g_autofree char *colours = describe_colours(written, source->reader->format, bits);
    if (!export->as_map)
        g_string_append_printf(text, " · %s", colours);
    return g_string_free(text, FALSE);
}
