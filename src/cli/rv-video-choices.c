#include "rv-video-choices.h"

#include "rv-output-file.h"
#include "rv-picture-file.h"

void rv_video_choices_add_options(RvVideoChoices *choices, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"type", 0, 0, G_OPTION_ARG_STRING, &choices->type,
         N_("The kind of file to write into a folder, such as jpg or mp4"), N_("ENDING")},
        {"frames", 0, 0, G_OPTION_ARG_STRING, &choices->frames,
         N_("Only these frames of a video, counted from 0, both included"), "A-B"},
        {"codec", 0, 0, G_OPTION_ARG_STRING, &choices->codec, "h264, hevc, vp9, av1, prores, ffv1",
         N_("NAME")},
        {"quality", 0, 0, G_OPTION_ARG_INT, &choices->quality,
         N_("From 0 to 100; usually 70 for a video and 95 for a JPEG"), "N"},
        {"chroma", 0, 0, G_OPTION_ARG_STRING, &choices->chroma,
         N_("The colour resolution of a video or a JPEG; 444 spares an anaglyph ghosts, but few devices play "
            "such a video"),
         "420|444"},
        RV_NO_TAGS_OPTION(&choices->untagged),
        {0},
    };
    choices->quality = RV_QUALITY_UNSAID;
    g_option_context_add_main_entries(context, entries, NULL);
}

gboolean rv_read_frames(const char *text, int *first, int *last, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 from = 0, to = G_MAXINT;
    const char *second = ends[0] && ends[1] ? ends[1] : ends[0];
    if (!second || !g_ascii_string_to_unsigned(ends[0], 10, 0, G_MAXINT, &from, NULL) ||
        (*second && !g_ascii_string_to_unsigned(second, 10, from, G_MAXINT, &to, NULL)))
        return rv_fail(error, RV_ERROR_USAGE,
                       _("--frames takes the first and the last frame, as in 100-199"));
    *first = (int)from;
    *last = (int)to;
    return TRUE;
}

gboolean rv_video_choices_check_picture(const RvVideoChoices *choices, const char *path, GError **error)
{
    if (choices->codec || choices->untagged)
        return rv_fail(error, RV_ERROR_USAGE, _("--codec and --no-tags apply only to a video"));
    const gboolean is_jpeg =
        rv_is_jpeg_name(path) || rv_has_ending(path, "jps") || rv_has_ending(path, "mpo");
    if (rv_has_ending(path, "heic"))
        return !choices->chroma || rv_fail(error, RV_ERROR_USAGE, _("%s cannot apply here"), "--chroma");
    return is_jpeg || (!choices->chroma && choices->quality == RV_QUALITY_UNSAID) ||
           rv_fail(error, RV_ERROR_USAGE, _("--quality and --chroma apply only to a video or a JPEG"));
}

gboolean rv_video_choices_read(RvVideoChoices *choices, RvFrameRun *video, GError **error)
{
    g_autofree char *typical = g_strconcat(".", choices->type, NULL);
    choices->container = rv_container_for(typical);
    RvChroma chroma = RV_CHROMA_SUITED;
    if (!g_strcmp0(choices->chroma, "420"))
        chroma = RV_CHROMA_HALVED;
    else if (!g_strcmp0(choices->chroma, "444"))
        chroma = RV_CHROMA_FULL;
    *video = (RvFrameRun){.first = 0,
                          .last = G_MAXINT,
                          .options = {choices->codec, choices->quality, chroma, choices->untagged}};
    if (choices->chroma && chroma == RV_CHROMA_SUITED)
        return rv_fail(error, RV_ERROR_USAGE, _("--chroma takes 420 or 444"));
    if (choices->quality != RV_QUALITY_UNSAID && (choices->quality < 0 || choices->quality > 100))
        return rv_fail(error, RV_ERROR_USAGE, _("--quality takes 0 to 100"));
    return !choices->frames || rv_read_frames(choices->frames, &video->first, &video->last, error);
}

void rv_video_choices_clear(RvVideoChoices *choices)
{
    g_free(choices->frames);
    g_free(choices->codec);
    g_free(choices->chroma);
    g_free(choices->type);
}
