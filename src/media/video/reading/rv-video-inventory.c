#include "rv-video-inventory.h"

#include "rv-mp4.h"
#include "rv-telemetry.h"

#include <libavcodec/avcodec.h>
#include <libavutil/spherical.h>

/* By RvTagsOf. Every container holds these. */
static const char *const kept_tags[] = {"title,artist,album,genre,copyright,description,date,creation_time",
                                        "title,language,handler_name,filename,mimetype"};

/* They describe the source's own encoding, or are items in their own right. */
static const char structural_tags[] =
    "major_brand|minor_version|compatible_brands|encoder|encoder_options|vendor_id|duration(-.*)?|bps(-.*)?|"
    "number_of_.*|_statistics_.*|source_id(-.*)?|alpha_mode|stereo_mode|rotate|timecode|software|itunsmpb|"
    "variant_bitrate";

static gboolean is_text(const AVCodecParameters *codec)
{
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec->codec_id);
    return descriptor && (descriptor->props & AV_CODEC_PROP_TEXT_SUB) &&
           avcodec_find_decoder(codec->codec_id);
}

/* Subtitles need their fonts. Any other attachment may be a flight's log, or a photo with its place. */
static gboolean is_font(const AVStream *attachment)
{
    const AVDictionaryEntry *type = av_dict_get(attachment->metadata, "mimetype", NULL, 0);
    const AVDictionaryEntry *name = av_dict_get(attachment->metadata, "filename", NULL, 0);
    return (type && (strstr(type->value, "font") || strstr(type->value, "opentype"))) ||
           (name && av_match_ext(name->value, "ttf,otf,ttc"));
}

static const char *kind_of(const AVStream *track, const RvVideoIndex *index)
{
    const AVCodecParameters *codec = track->codecpar;
    if ((guint)track->index < index->telemetry->len &&
        rv_telemetry_gives_place(&g_array_index(index->telemetry, RvTelemetry, track->index)))
        return "log";
    /* A broadcast may announce a sound track that it never sends. */
    if (codec->codec_type == AVMEDIA_TYPE_AUDIO && codec->sample_rate > 0)
        return "sound";
    if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return is_text(codec) ? "text" : "subtitle";
    return codec->codec_type == AVMEDIA_TYPE_ATTACHMENT && is_font(track) ? "font" : "other";
}

static RvCarrying carrying_of(const char *kind, const char *codec, const RvContainer *container)
{
    if (g_str_equal(kind, "sound"))
        return av_match_name(codec, container->sounds) ? RV_TRACK_COPIED : RV_TRACK_RECODED;
    if (g_str_equal(kind, "font"))
        return g_str_equal(container->muxer, "matroska") ? RV_TRACK_COPIED : RV_TRACK_LEFT_OUT;
    if (av_match_name(kind, "text,subtitle") && av_match_name(codec, container->subtitles))
        return RV_TRACK_COPIED;
    return g_str_equal(kind, "text") ? RV_TRACK_RECODED : RV_TRACK_LEFT_OUT;
}

RvCarrying rv_track_carrying(const AVStream *track, const RvVideoIndex *index, const RvContainer *container)
{
    return carrying_of(kind_of(track, index), avcodec_get_name(track->codecpar->codec_id), container);
}

static gboolean tells_place(const AVDictionaryEntry *tag)
{
    return g_regex_match_simple("^(com\\.apple\\.quicktime\\.)?location", tag->key,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0) ||
           rv_text_has_coordinates(tag->value);
}

void rv_copy_tags(AVDictionary **to, const AVDictionary *from, RvTagsOf owner)
{
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(from, "", tag, AV_DICT_IGNORE_SUFFIX));)
        if (av_match_name(tag->key, kept_tags[owner]) && !tells_place(tag))
            av_dict_set(to, tag->key, tag->value, 0);
    /* An iPhone renews the usual tag whenever it hands a video over. */
    const AVDictionaryEntry *shot = av_dict_get(from, "com.apple.quicktime.creationdate", NULL, 0);
    g_autoptr(GDateTime) time = shot ? g_date_time_new_from_iso8601(shot->value, NULL) : NULL;
    g_autofree char *date = time ? g_date_time_format_iso8601(time) : NULL;
    if (date)
        av_dict_set(to, "creation_time", date, 0);
}

static void list_tags(const AVDictionary *tags, const char *kind, const char *title, RvInventory *inventory)
{
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX));) {
        if (tells_place(tag))
            rv_inventory_add_sentence(inventory, "place",
                                      _("The location where the video was shot is left out."));
        else if (*tag->value && !g_str_equal(tag->value, "und"))
            rv_inventory_add(inventory, kind, tag->key, title, tag->value);
    }
}

static void list_side_data(const AVStream *track, const char *kind, const char *title, RvInventory *inventory)
{
    for (int type = 0; type < AV_PKT_DATA_NB; type++) {
        const gboolean is_listed_otherwise = type == AV_PKT_DATA_SPHERICAL || type == AV_PKT_DATA_STEREO3D;
        const char *name = av_packet_side_data_name(type);
        if (rv_stream_side_data(track, type) && !is_listed_otherwise)
            rv_inventory_add(inventory, kind,
                             type == AV_PKT_DATA_DOVI_CONF ? "Dolby Vision"
                             : name                        ? name
                                                           : "?",
                             title, NULL);
    }
}

/* Its tags, its flags and its side data, under the track's @id. */
static void list_details(const AVStream *track, const char *id, RvInventory *inventory)
{
    g_autofree char *title = g_strdup_printf(_("details of track %d"), track->index);
    g_autofree char *tags = g_strconcat(id, "/tag", NULL);
    g_autofree char *flags = g_strconcat(id, "/flag", NULL);
    g_autofree char *side = g_strconcat(id, "/side", NULL);
    list_tags(track->metadata, tags, title, inventory);
    list_side_data(track, side, title, inventory);
    for (int bit = 0; bit < 31; bit++)
        if (track->disposition & (1 << bit) & ~AV_DISPOSITION_DEFAULT)
            rv_inventory_add(inventory, flags, av_disposition_to_string(1 << bit), title, NULL);
}

static char *describe_track(const AVStream *track)
{
    const AVCodecParameters *codec = track->codecpar;
    const char *what = _("data, such as a camera's record of its place");
    if (track->disposition & AV_DISPOSITION_ATTACHED_PIC)
        what = _("cover picture");
    else if (codec->codec_type == AVMEDIA_TYPE_VIDEO)
        what = _("another video");
    else if (codec->codec_type == AVMEDIA_TYPE_AUDIO)
        what = _("sound");
    else if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
        what = _("subtitles");
    else if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT)
        what = _("attachment");
    g_autofree char *name =
        g_strjoin(", ", what, codec->codec_id ? avcodec_get_name(codec->codec_id) : NULL, NULL);
    return g_strdup_printf(_("track %d (%s)"), track->index, name);
}

static void list_track(RvSlice file, const AVStream *track, const RvVideoIndex *index, RvInventory *inventory)
{
    const char *kind = kind_of(track, index);
    g_autofree char *id =
        g_strdup_printf("track/%d/%s/%s", track->index, kind, avcodec_get_name(track->codecpar->codec_id));
    g_autofree char *title = describe_track(track);
    g_autofree char *log =
        g_strdup_printf(_("Track %d tells where the video was shot, and is left out."), track->index);
    char layout[64] = "";
    if (g_str_equal(kind, "sound"))
        av_channel_layout_describe(&track->codecpar->ch_layout, layout, sizeof layout);
    if (g_str_equal(kind, "log"))
        rv_inventory_add_sentence(inventory, id, log);
    else
        rv_inventory_add(inventory, id, NULL, title, *layout ? layout : NULL);
    if (!av_match_name(kind, "log,other"))
        list_details(track, id, inventory);
    const RvSlice mark = rv_find_box(rv_mp4_entry_boxes(file, track->id), "SA3D").whole;
    g_autofree char *mark_id = g_strdup_printf("ambisonic/%d", track->index);
    g_autofree char *encoded = g_base64_encode(mark.bytes, mark.size);
    if (mark.bytes)
        rv_inventory_add(inventory, mark_id, NULL, _("the mark of ambisonic sound"), encoded);
}

/* MP4 keeps these in tracks of their own, and AVIF a still of a sequence. */
static gboolean is_listed_otherwise(const AVFormatContext *container, const AVStream *track,
                                    const AVStream *video)
{
    const AVCodecParameters *codec = track->codecpar;
    if (codec->codec_type != AVMEDIA_TYPE_DATA)
        return track->nb_frames == 1 && track->index + 1 == video->index &&
               codec->codec_id == video->codecpar->codec_id;
    return av_dict_get(track->metadata, "timecode", NULL, 0) ||
           (codec->codec_id == AV_CODEC_ID_BIN_DATA && codec->codec_tag == MKTAG('t', 'e', 'x', 't') &&
            container->nb_chapters > 0);
}

static void list_projection(const AVStream *video, RvInventory *inventory)
{
    const AVSphericalMapping *mapping = rv_stream_side_data(video, AV_PKT_DATA_SPHERICAL);
    if (rv_stream_projection(video) != RV_TRAIT_SPHERE)
        return;
    rv_inventory_add(inventory, "sphere", NULL, _("the spherical projection"), NULL);
    if (mapping->yaw || mapping->pitch || mapping->roll)
        rv_inventory_add(inventory, "pose", NULL, _("the sphere's pose"), NULL);
}

void rv_video_list_contents(RvSlice file, const AVFormatContext *container, const AVStream *video,
                            const RvVideoIndex *index, RvInventory *inventory)
{
    list_details(video, "video", inventory);
    list_projection(video, inventory);
    for (unsigned i = 0; i < container->nb_streams; i++)
        if (container->streams[i] != video && !is_listed_otherwise(container, container->streams[i], video))
            list_track(file, container->streams[i], index, inventory);
    if (index->captions->len > 0)
        rv_inventory_add(inventory, "captions", NULL, _("closed captions"), NULL);
    if (container->nb_chapters > 0)
        rv_inventory_add(inventory, "chapters", NULL, _("chapters"), NULL);
    const RvTimecode timecode = rv_container_timecode(container);
    if (*timecode.text)
        rv_inventory_add(inventory, "timecode", NULL, _("the timecode"), timecode.text);
    list_tags(container->metadata, "tag", _("tags"), inventory);
    if (av_match_name("mov", container->iformat->name))
        rv_mp4_list(file, inventory);
    rv_inventory_mark(
        inventory, RV_APPLIED,
        "(.*/)?tag:(%s)|.*/tag:(creation_time|handler_name)|.*/side:(Display Matrix|Frame Cropping|CPB "
        "properties|Palette|Skip Samples|Audio Service Type)",
        structural_tags);
}

/* They tell a decoder's business, or are listed from the stream. */
static gboolean is_structural(const AVFrameSideData *data)
{
    const RvSlice bytes = {data->data, data->size};
    if (data->type == AV_FRAME_DATA_SEI_UNREGISTERED)
        return rv_slice_holds(bytes, "x264 - core") || rv_slice_holds(bytes, "x265 (build");
    return data->type == AV_FRAME_DATA_PANSCAN || data->type == AV_FRAME_DATA_GOP_TIMECODE ||
           data->type == AV_FRAME_DATA_STEREO3D || data->type == AV_FRAME_DATA_SPHERICAL;
}

void rv_video_list_frame(const AVFrame *frame, guint64 *seen, RvInventory *inventory)
{
    for (int i = 0; i < frame->nb_side_data; i++) {
        const AVFrameSideData *data = frame->side_data[i];
        const guint64 bit = G_GUINT64_CONSTANT(1) << MIN(data->type, 63);
        const char *name = av_frame_side_data_name(data->type);
        /* FFmpeg hands the stream's matrix on to its frames. */
        const gboolean is_repeated = data->type == AV_FRAME_DATA_DISPLAYMATRIX &&
                                     rv_inventory_has(inventory, "video/side:Display Matrix");
        if ((*seen & bit) || is_repeated || is_structural(data))
            continue;
        *seen |= bit;
        rv_inventory_add(inventory, "frames", name ? name : "?", _("data in the frames"), NULL);
    }
}

/* "a,b" as an expression. */
static char *any_of(const char *list)
{
    return g_strdelimit(g_strdup_printf("(%s)", list), ",", '|');
}

static const char *kept_flags(const RvContainer *container)
{
    if (g_str_equal(container->muxer, "matroska"))
        return "forced|comment|dub|original|hearing_impaired|visual_impaired|descriptions";
    return g_str_equal(container->muxer, "mov") ? "" : "forced";
}

static void mark_tracks(RvInventory *inventory, const RvContainer *container)
{
    enum { KIND = 2, CODEC, PARTS_OF_A_TRACK };
    g_autofree char *tags = any_of(kept_tags[RV_TAGS_OF_TRACK]);
    const GPtrArray *items = rv_inventory_items(inventory);
    for (guint i = 0; i < items->len; i++) {
        const char *id = ((const RvItem *)items->pdata[i])->id;
        g_auto(GStrv) parts = g_strsplit(id, "/", -1);
        if (g_str_has_prefix(id, "track/") && g_strv_length(parts) == PARTS_OF_A_TRACK &&
            carrying_of(parts[KIND], parts[CODEC], container) != RV_TRACK_LEFT_OUT)
            rv_inventory_mark(inventory, RV_KEPT, "%s(/tag:%s|/flag:(%s))?", id, tags, kept_flags(container));
    }
}

void rv_video_mark_carried(RvInventory *inventory, const RvContainer *container)
{
    const gboolean is_mp4 = av_match_name(container->muxer, "mp4,mov");
    g_autofree char *video_tags = any_of(kept_tags[RV_TAGS_OF_VIDEO]);
    mark_tracks(inventory, container);
    rv_inventory_mark(
        inventory, RV_KEPT,
        "tag:%s|tag:com.apple.quicktime.creationdate|video/tag:(title|language)|chapters|timecode|captions%s",
        video_tags, is_mp4 ? "|ambisonic/\\d+" : "");
    if (rv_inventory_has(inventory, "captions"))
        rv_inventory_mark(inventory, RV_KEPT, "frames:.*Closed Captions");
}
