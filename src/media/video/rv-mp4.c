#include "rv-mp4.h"

#include "rv-output-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static int id_of(RvBox track)
{
    const RvSlice header = rv_find_box(track.body, "tkhd").body;
    const gboolean has_long_times = rv_slice_number(header, 0, 1) == 1;
    return (int)(rv_slice_number(header, has_long_times ? 20 : 12, 4) & G_MAXINT);
}

static RvBox find_track(RvSlice file, int id)
{
    RvSlice rest = rv_find_box(file, "moov").body;
    for (RvBox box; rv_next_box(&rest, &box);)
        if (g_str_equal(box.type, "trak") && id_of(box) == id)
            return box;
    return (RvBox){0};
}

static RvBox find_entry(RvBox track)
{
    RvSlice entries = rv_slice_after(rv_find_box(track.body, "mdia/minf/stbl/stsd").body, 8);
    RvBox entry;
    return rv_next_box(&entries, &entry) ? entry : (RvBox){0};
}

static RvSlice boxes_in_entry(RvBox track)
{
    static const gsize video_fields = 78, sound_fields[] = {28, 44, 64}; /* By QuickTime's version. */
    const RvSlice handler = rv_slice_after(rv_find_box(track.body, "mdia/hdlr").body, 8);
    const RvSlice entry = find_entry(track).body;
    if (rv_slice_starts_with(handler, "soun"))
        return rv_slice_after(entry, sound_fields[MIN(rv_slice_number(entry, 8, 2), 2)]);
    return rv_slice_starts_with(handler, "vide") ? rv_slice_after(entry, video_fields) : (RvSlice){0};
}

RvSlice rv_mp4_entry_boxes(RvSlice file, int track)
{
    return boxes_in_entry(find_track(file, track));
}

static void list_unknown(RvSlice rest, const char *known, RvInventory *inventory)
{
    static const char spherical_uuid[] = "\xff\xcc\x82\x63\xf8\x55\x4a\x93";
    for (RvBox box; rv_next_box(&rest, &box);) {
        const gboolean is_xmp =
            rv_slice_starts_with(box.body, "\xbe\x7a\xcf\xcb") || g_str_equal(box.type, "XMP_");
        if (is_xmp)
            rv_inventory_add(inventory, "xmp", NULL, _("XMP tags"), NULL);
        else if (!strstr(known, box.type) && !rv_slice_starts_with(box.body, spherical_uuid))
            rv_inventory_add(inventory, "block", box.type, _("other data"), NULL);
    }
}

void rv_mp4_list(RvSlice file, RvInventory *inventory)
{
    static const char tags[] =
        "meta name chpl loci free hinf hnti kind "
        "\251ART \251PRD \251alb \251aut \251cmt \251com \251cpy \251day \251dir \251enc \251gen "
        "\251inf \251mak \251mod \251nam \251prd \251swr \251too \251wrt \251xyz \251des";
    static const char in_entries[] =
        "avcC hvcC av1C vpcC glbl esds d263 colr pasp clap fiel btrt gama chrm ccst auxi "
        "clli mdcv SmDm CoLL dvcC dvvC st3d sv3d SA3D wave chan chnl enda pcmC srat dOps "
        "dfLa dac3 dec3 ddts dmlp alac damr free";
    list_unknown(file, "ftyp moov mdat free skip wide moof mfra sidx styp meta", inventory);
    /* An animated AVIF keeps its tags as a still does. */
    const RvSlice items = rv_find_box(rv_slice_after(rv_find_box(file, "meta").body, 4), "iinf").body;
    if (rv_slice_holds(items, "Exif"))
        rv_inventory_add(inventory, "exif", NULL, _("Exif tags"), NULL);
    if (rv_slice_holds(items, "rdf+xml"))
        rv_inventory_add(inventory, "xmp", NULL, _("XMP tags"), NULL);
    RvSlice rest = rv_find_box(file, "moov").body;
    list_unknown(rest, "mvhd trak udta meta mvex iods free", inventory);
    list_unknown(rv_find_box(rest, "udta").body, tags, inventory);
    for (RvBox track; rv_next_box(&rest, &track);) {
        if (!g_str_equal(track.type, "trak"))
            continue;
        list_unknown(track.body, "tkhd mdia edts tref udta meta tapt free", inventory);
        list_unknown(rv_find_box(track.body, "udta").body, tags, inventory);
        list_unknown(boxes_in_entry(track), in_entries, inventory);
    }
}

static void clear_change(gpointer change)
{
    g_bytes_unref(((RvMp4Change *)change)->boxes);
}

GArray *rv_mp4_changes_new(void)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(RvMp4Change));
    g_array_set_clear_func(changes, clear_change);
    return changes;
}

gboolean rv_mp4_changes_add_boxes(const GArray *changes)
{
    for (guint i = 0; i < changes->len; i++)
        if (g_array_index(changes, RvMp4Change, i).boxes)
            return TRUE;
    return FALSE;
}

/* Five bits for each letter, before the last two bytes of the media's header. */
static void set_language(guint8 *header_end, const char *language)
{
    const int code = (language[0] & 31) << 10 | (language[1] & 31) << 5 | (language[2] & 31);
    header_end[-4] = code >> 8;
    header_end[-3] = code & 255;
}

static void apply(GString *index, const RvMp4Change *change)
{
    const RvSlice whole = {(const guint8 *)index->str, index->len};
    const RvBox track = find_track(whole, change->track), entry = find_entry(track);
    if (!entry.whole.bytes)
        return;
    if (change->disables)
        index->str[rv_find_box(track.body, "tkhd").body.bytes + 3 - whole.bytes] &= ~1;
    const RvSlice header = rv_find_box(track.body, "mdia/mdhd").body;
    if (*change->language)
        set_language((guint8 *)index->str + (header.bytes - whole.bytes) + header.size, change->language);
    if (!change->boxes)
        return;
    const RvSlice added = rv_slice_of(change->boxes), present = boxes_in_entry(track);
    const RvBox around[] = {{.whole = whole},
                            track,
                            rv_find_box(track.body, "mdia"),
                            rv_find_box(track.body, "mdia/minf"),
                            rv_find_box(track.body, "mdia/minf/stbl"),
                            rv_find_box(track.body, "mdia/minf/stbl/stsd"),
                            entry};
    /* Before the zeroes with which QuickTime may end the entry. */
    RvSlice rest = present;
    while (rv_next_box(&rest, &(RvBox){0}))
        continue;
    for (gsize i = 0; i < G_N_ELEMENTS(around); i++) {
        const guint32 size = GUINT32_TO_BE((guint32)(around[i].whole.size + added.size));
        memcpy(index->str + (around[i].whole.bytes - whole.bytes), &size, sizeof size);
    }
    g_string_insert_len(index, rest.bytes - whole.bytes, (const char *)added.bytes, (gssize)added.size);
}

gboolean rv_mp4_change(const char *path, const GArray *changes, GError **error)
{
    if (changes->len == 0)
        return TRUE;
    g_autoptr(GBytes) file = rv_map_small_file(path, G_MAXOFFSET, error);
    if (!file)
        return FALSE;
    const RvSlice moov = rv_find_box(rv_slice_of(file), "moov").whole;
    g_autoptr(GString) index = g_string_new_len((const char *)moov.bytes, (gssize)moov.size);
    for (guint i = 0; i < changes->len; i++)
        apply(index, &g_array_index(changes, RvMp4Change, i));
    const int descriptor = g_open(path, O_WRONLY | O_CLOEXEC, 0);
    if (descriptor < 0)
        return rv_fail_errno(error);
    const gboolean done = pwrite(descriptor, index->str, index->len, moov.bytes - rv_slice_of(file).bytes) ==
                              (gssize)index->len ||
                          rv_fail_errno(error);
    return g_close(descriptor, done ? error : NULL) && done;
}

GBytes *rv_mp4_sphere_boxes(const gint32 pose[3], const char *stereo_mode)
{
    GString *boxes = g_string_new(NULL);
    const gboolean is_above = !g_strcmp0(stereo_mode, "top_bottom");
    if (is_above || !g_strcmp0(stereo_mode, "left_right")) {
        const gsize stereo = rv_begin_box(boxes, "st3d");
        rv_put_number(boxes, 5, is_above ? 1 : 2);
        rv_end_box(boxes, stereo);
    }
    const gsize sphere = rv_begin_box(boxes, "sv3d");
    const gsize header = rv_begin_box(boxes, "svhd");
    rv_put_number(boxes, 5, 0);
    rv_end_box(boxes, header);
    const gsize projection = rv_begin_box(boxes, "proj");
    const gsize facing = rv_begin_box(boxes, "prhd");
    rv_put_number(boxes, 4, 0);
    for (int i = 0; i < 3; i++)
        rv_put_number(boxes, 4, (guint32)pose[i]);
    rv_end_box(boxes, facing);
    const gsize bounds = rv_begin_box(boxes, "equi");
    for (int i = 0; i < 5; i++)
        rv_put_number(boxes, 4, 0);
    rv_end_box(boxes, bounds);
    rv_end_box(boxes, projection);
    rv_end_box(boxes, sphere);
    return g_string_free_to_bytes(boxes);
}
