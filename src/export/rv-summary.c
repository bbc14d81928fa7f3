#include "rv-summary.h"

#include "rv-formats.h"
#include "rv-picture-file.h"

static RvExtent packed_size(const RvFormat *format, const RvExport *export, const RvPlan *plan)
{
    RvExtent size = plan->source->extent;
    rv_fit_area(&size.width, &size.height, export->pixels > 0 ? export->pixels : RV_FULL_SIZE);
    RvFilmLayout layout = rv_format_film_layout(format);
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
    const char *kind = written->transfer == RV_TRANSFER_PQ          ? "HDR (PQ)"
                       : written->transfer == RV_TRANSFER_HLG       ? "HDR (HLG)"
                       : written->transfer == RV_TRANSFER_LINEAR    ? _("linear light")
                       : own->peak_nits > 0                         ? _("tone-mapped")
                       : rv_sample_format_has_srgb_colours(written) ? _("ordinary colours")
                                                                    : _("the source's own colours");
    return g_strdup_printf(_("%d bits, %s"), bits, kind);
}

char *rv_export_summary(const RvExport *export, const RvFilm *film, const RvPlan *plan)
{
    const RvSource *source = plan->source;
    const RvFormat *own =
        export->as_views ? rv_format_of_kind(RV_FORMAT_VIEWS) : rv_format_for_path(export->path);
    const RvFormat *format = !rv_layer_id_equal(export->layer, rv_layers()->stereo) ? NULL
                             : own                                                  ? own
                                   : rv_format_chosen(plan->settings);
    const RvSampleFormat *samples = rv_export_samples(export, plan),
                         *written = rv_format_in_file(samples, export->path);
    RvExtent size = packed_size(format, export, plan);
    RvEncoding encoding;
    int bits = written->bits;
    if (rv_export_choose_encoding(export, &film->options, plan, NULL, &encoding, NULL)) {
        written = encoding.format;
        bits = written == &rv_srgb8 ? 8 : encoding.codec->halved_chroma ? 10 : MIN(written->bits, 16);
        size.width += encoding.is_even * (size.width / encoding.layout.across % 2) * encoding.layout.across;
        size.height += encoding.is_even * (size.height / encoding.layout.down % 2) * encoding.layout.down;
    }
    if (export->screen.width > 0)
        size = (RvExtent){export->screen.width, export->screen.height};
    g_autofree char *title = format ? g_strdup(_(format->title)) : rv_layer_id_full_title(export->layer);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s · %d × %d", title, size.width, size.height);
    g_autofree char *frames =
        g_strdup_printf(_("Frames %d to %d"), source->reader->first_number + film->first,
                        source->reader->first_number + film->last);
    if (film->last > film->first)
        g_string_append_printf(text, " · %s", frames);
    g_autofree char *colours = describe_colours(written, source->reader->format, bits);
    if (!export->as_map)
        g_string_append_printf(text, " · %s", colours);
    return g_string_free(text, FALSE);
}
