#include "rv-export-tags.h"

#include "rv-formats.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-telemetry.h"

#define IN_LIST(name, kind, attributes)                                                                      \
    "<dc:" name "><rdf:" kind "><rdf:li" attributes ">%s</rdf:li></rdf:" kind "></dc:" name ">"
#define IN_ALTERNATIVES(name) IN_LIST(name, "Alt", " xml:lang='x-default'")

static const struct {
    const char *element;
    const char *ids[7]; /* Of the items that say it, the best first. */
} credits[] = {
    {IN_LIST("creator", "Seq", ""), {"xmp:creator", "exif:Artist", "text:Author", "tag:artist"}},
    {IN_ALTERNATIVES("rights"), {"xmp:rights", "exif:Copyright", "text:Copyright", "tag:copyright"}},
    {IN_ALTERNATIVES("title"), {"xmp:title", "text:Title", "tag:title"}},
    {IN_ALTERNATIVES("description"),
     {"xmp:description", "exif:ImageDescription", "text:Description", "tag:description"}},
    {"<exif:DateTimeOriginal>%s</exif:DateTimeOriginal>",
     {"exif:DateTimeOriginal", "xmp:DateTimeOriginal", "exif:DateTimeDigitized", "xmp:DateCreated",
      "xmp:CreateDate", "tag:creation_time"}},
};

enum { DATE_TAKEN = G_N_ELEMENTS(credits) - 1 };

static const char *const poses[] = {
    "PoseHeadingDegrees",         "PosePitchDegrees",        "PoseRollDegrees",
    "InitialViewHeadingDegrees",  "InitialViewPitchDegrees", "InitialViewRollDegrees",
    "InitialHorizontalFOVDegrees"};

gboolean rv_export_takes_xmp(const RvExport *export)
{
    const char *path = export->path;
    const RvFormat *own = rv_format_for_path(path);
    const gboolean holds_both_eyes = own && rv_format_is_pair_file(own);
    return rv_export_shows_source(export) &&
           (holds_both_eyes || rv_is_jpeg_name(path) || rv_is_tiff_name(path) || rv_has_ending(path, "png"));
}

static const char *find_credit(const RvInventory *inventory, gsize credit)
{
    for (const char *const *id = credits[credit].ids; *id; id++) {
        const char *value = rv_inventory_value(inventory, *id);
        if (value && *value && !rv_text_has_coordinates(value))
            return value;
    }
    return NULL;
}

static void append_credit(GString *elements, gsize credit, const char *value)
{
    g_autofree char *text = g_markup_escape_text(value, -1);
    /* Exif's "2024:05:01 12:00:00" becomes ISO 8601. */
    if (strstr(credits[credit].element, "DateTime") && g_pattern_match_simple("????:??:?? *", text)) {
        text[4] = text[7] = '-';
        text[10] = 'T';
    }
    g_string_append_printf(elements, credits[credit].element, text);
}

static gboolean is_sphere(const RvExport *export, const RvPlan *plan)
{
    return rv_source_has(plan->source, RV_TRAIT_SPHERE) && !rv_format_for_path(export->path) &&
           rv_layer_id_equal(export->layer, rv_layers()->stereo) &&
           !rv_format_video_layout(rv_format_chosen(plan->settings)).is_collage;
}

/* Photo viewers read Google's GPano. It has no word for stereo, which is borrowed from their tags for video.
 */
static void append_sphere(GString *attributes, const RvPlan *plan)
{
    const RvVideoLayout layout = rv_format_video_layout(rv_format_chosen(plan->settings));
    const int width = plan->source->extent.width / layout.aspect[0];
    const int height = plan->source->extent.height / layout.aspect[1];
    const gboolean is_tagged =
        !g_strcmp0(layout.stereo_mode, "top_bottom") || !g_strcmp0(layout.stereo_mode, "left_right");
    g_autofree char *mode = g_strdelimit(g_strdup(is_tagged ? layout.stereo_mode : "mono"), "_", '-');
    g_string_append_printf(
        attributes,
        " xmlns:GPano='http://ns.google.com/photos/1.0/panorama/'"
        " xmlns:GSpherical='http://ns.google.com/videos/1.0/spherical/'"
        " GPano:ProjectionType='equirectangular' GPano:UsePanoramaViewer='True'"
        " GPano:FullPanoWidthPixels='%d' GPano:FullPanoHeightPixels='%d'"
        " GPano:CroppedAreaImageWidthPixels='%d' GPano:CroppedAreaImageHeightPixels='%d'"
        " GPano:CroppedAreaLeftPixels='0' GPano:CroppedAreaTopPixels='0' GSpherical:StereoMode='%s'",
        width, height, width, height, mode);
    for (gsize i = 0; i < G_N_ELEMENTS(poses); i++) {
        g_autofree char *id = g_strconcat("xmp:", poses[i], NULL);
        const char *value = rv_inventory_value(plan->source->reader->inventory, id);
        g_autofree char *text = value ? g_markup_escape_text(value, -1) : NULL;
        if (text)
            g_string_append_printf(attributes, " GPano:%s='%s'", poses[i], text);
    }
}

char *rv_export_xmp(const RvExport *export, const RvPlan *plan)
{
    if (!rv_export_takes_xmp(export))
        return NULL;
    g_autoptr(GString) attributes = g_string_new(NULL);
    g_autoptr(GString) elements = g_string_new(NULL);
    if (is_sphere(export, plan))
        append_sphere(attributes, plan);
    for (gsize i = 0; i < G_N_ELEMENTS(credits); i++) {
        const char *value = find_credit(plan->source->reader->inventory, i);
        if (value)
            append_credit(elements, i, value);
    }
    if (attributes->len + elements->len == 0)
        return NULL;
    return g_strdup_printf(
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
        "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
        "<rdf:Description rdf:about='' xmlns:dc='http://purl.org/dc/elements/1.1/'"
        " xmlns:exif='http://ns.adobe.com/exif/1.0/'%s>%s</rdf:Description></rdf:RDF></x:xmpmeta>",
        attributes->str, elements->str);
}

void rv_export_mark_xmp(RvInventory *inventory, const RvExport *export, const RvPlan *plan)
{
    for (gsize i = 0; i < G_N_ELEMENTS(credits); i++) {
        const char *written = find_credit(inventory, i);
        for (const char *const *id = credits[i].ids; written && *id; id++)
            if (g_strcmp0(rv_inventory_value(inventory, *id), written) == 0)
                rv_inventory_mark(inventory, RV_KEPT, "%s", *id);
    }
    if (*rv_export_date(export, plan).zone && !rv_is_tiff_name(export->path) &&
        !rv_has_ending(export->path, "png"))
        rv_inventory_mark(inventory, RV_KEPT, "exif:OffsetTimeOriginal");
    if (!is_sphere(export, plan))
        return;
    rv_inventory_mark(inventory, RV_KEPT,
                      "sphere|xmp:(ProjectionType|UsePanoramaViewer|FullPano.*|CroppedArea.*)");
    for (gsize i = 0; i < G_N_ELEMENTS(poses); i++)
        rv_inventory_mark(inventory, RV_KEPT, "xmp:%s", poses[i]);
}

RvDateTaken rv_export_date(const RvExport *export, const RvPlan *plan)
{
    const RvInventory *inventory = plan->source->reader->inventory;
    const char *date = rv_export_takes_xmp(export) ? find_credit(inventory, DATE_TAKEN) : NULL;
    return date ? rv_date_taken_parse(date, rv_inventory_value(inventory, "exif:OffsetTimeOriginal"))
                : (RvDateTaken){0};
}

double rv_export_focal_length(const RvPlan *plan)
{
    /* In millimetres, for 35 mm film: that of a phone's main camera, and the frame's diagonal. */
    const double usual = 26, diagonal = 43.27;
    const char *text = rv_inventory_value(plan->source->reader->inventory, "exif:FocalLengthIn35mmFilm");
    const double said = text ? g_ascii_strtod(text, NULL) : 0;
    const RvExtent size = plan->source->extent;
    return (said > 0 ? said : usual) / diagonal * hypot(size.width, size.height) / size.width;
}

guint16 rv_export_dpx_label(const RvExport *export, const RvPlan *plan)
{
    const char *label = rv_inventory_value(plan->source->reader->inventory, "dpx-label");
    return label && rv_export_shows_source(export) ? (guint16)g_ascii_strtoull(label, NULL, 16) : 0;
}
