#include "rv-export-inventory.h"

#include "rv-export-tags.h"
#include "rv-formats.h"
#include "rv-output-file.h"
#include "rv-overscan.h"
#include "rv-picture-file.h"
#include "rv-source-timing.h"
#include "rv-video-join.h"

#define MASTERING "(video/side|frames):(Mastering display|Content light level) metadata"

static gboolean choose_encoding(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan,
                                RvEncoding *encoding)
{
    return options && rv_export_choose_encoding(export, options, plan, NULL, encoding, NULL);
}

static void mark_picture(RvInventory *inventory, const RvExport *export, const RvPlan *plan)
{
    const char *path = export->path;
    if (rv_export_takes_xmp(export))
        rv_export_mark_xmp(inventory, export, plan);
    if (!rv_is_jpeg_name(path) && !rv_format_for_path(path))
        rv_inventory_mark(inventory, RV_KEPT, "alpha");
    if (rv_has_ending(path, "exr"))
        rv_inventory_mark(inventory, RV_KEPT, "timecode%s",
                          rv_export_keeps_overscan(export, plan) ? "|overscan" : "");
    if (rv_has_ending(path, "dpx"))
        rv_inventory_mark(inventory, RV_KEPT, "timecode|dpx-label");
}

static void mark_drawn_subtitles(RvInventory *inventory, const RvPlan *plan)
{
    int number = (int)rv_settings_number(plan->settings, rv_parameters()->subtitles.track);
    const GPtrArray *items = rv_inventory_items(inventory);
    for (guint i = 0; i < items->len && number > 0; i++) {
        const char *id = ((const RvItem *)items->pdata[i])->id;
        if (g_regex_match_simple("^track/\\d+/(text|subtitle|log)/\\w+$", id, 0, 0) && --number == 0)
            rv_inventory_mark(inventory, RV_APPLIED, "%s(/.*)?", id);
    }
}

RvInventory *rv_export_inventory(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan)
{
    RvInventory *inventory = rv_inventory_copy(plan->source->reader->inventory);
    RvEncoding encoding;
    if (export->layer.stage == rv_layers()->stereo.stage)
        mark_drawn_subtitles(inventory, plan);
    if (choose_encoding(export, options, plan, &encoding)) {
        rv_video_join_mark(inventory, rv_container_for(export->path),
                           encoding.tagged && !encoding.layout.is_collage);
        if (rv_sample_format_has_hdr_curve(encoding.format))
            rv_inventory_mark(inventory, RV_KEPT, MASTERING);
        if (encoding.has_alpha)
            rv_inventory_mark(inventory, RV_KEPT, "alpha");
        if (export->as_map)
            rv_inventory_mark(inventory, RV_APPLIED, "alpha");
    } else {
        mark_picture(inventory, export, plan);
    }
    /* Tone mapping has read it. */
    rv_inventory_mark(inventory, RV_APPLIED, MASTERING);
    return inventory;
}

static void note_colours(const RvExport *export, const RvPlan *plan, const RvSampleFormat *written,
                         GPtrArray *notes)
{
    const RvSampleFormat *own = plan->source->reader->format;
    const gboolean is_linear_exr = written == &rv_linear_floats && rv_export_samples(export, plan) == own;
    if (own->peak_nits > 0 && written->peak_nits == 0 && !is_linear_exr)
        g_ptr_array_add(notes, g_strdup(_("The HDR picture is tone-mapped to ordinary colours.")));
    else if (own->type != RV_SAMPLE_BYTE && written->type == RV_SAMPLE_BYTE)
        g_ptr_array_add(notes, g_strdup_printf(_("The picture's %d bits are reduced to 8."), own->bits));
    else if (!rv_sample_format_has_srgb_colours(own) && rv_sample_format_has_srgb_colours(written) &&
             own->transfer != RV_TRANSFER_LINEAR)
        g_ptr_array_add(notes, g_strdup(_("The picture's own colour space is converted to sRGB.")));
}

static void note_rate(const RvExport *export, const RvSource *source, GPtrArray *notes)
{
    const RvRate rate = rv_source_rate(source);
    const double own = (double)rate.frames / rate.seconds;
    g_ptr_array_add(
        notes, g_strdup_printf(_("For a television, the video's %.4g frames a second are reduced to %.4g."),
                               own, own / export->screen.step));
    if (*source->reader->timecode.text)
        g_ptr_array_add(notes, g_strdup(_("The timecode would be wrong at that rate, and is left out.")));
}

void rv_export_add_notes(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan,
                         GPtrArray *notes)
{
    RvEncoding encoding;
    const gboolean is_encoded = choose_encoding(export, options, plan, &encoding);
    if (is_encoded && export->screen.step > 1)
        note_rate(export, plan->source, notes);
    if (is_encoded && export->video_note)
        g_ptr_array_add(notes, g_strdup(_(export->video_note)));
    if (rv_export_shows_source(export))
        note_colours(export, plan,
                     is_encoded ? encoding.format
                                : rv_format_in_file(rv_export_samples(export, plan), export->path),
                     notes);
    else if (!is_encoded)
        return;
    g_autoptr(RvInventory) inventory = rv_export_inventory(export, options, plan);
    rv_inventory_add_notes(inventory, notes);
}

void rv_join_add_notes(const RvSource *source, const char *path, GPtrArray *notes)
{
    g_autoptr(RvInventory) inventory = rv_inventory_copy(source->reader->inventory);
    rv_video_join_mark(inventory, rv_container_for(path), TRUE);
    rv_inventory_mark(inventory, RV_APPLIED, MASTERING "|alpha");
    rv_inventory_add_notes(inventory, notes);
}
