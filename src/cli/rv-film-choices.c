#include "rv-film-choices.h"

void rv_film_choices_add_options(RvFilmChoices *choices, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"type", 0, 0, G_OPTION_ARG_STRING, &choices->type,
         N_("The kind of file to write into a folder, such as jpg or mp4"), N_("ENDING")},
        {"frames", 0, 0, G_OPTION_ARG_STRING, &choices->frames,
         N_("Only these frames of a video, counted from 0, both included"), "A-B"},
        {"codec", 0, 0, G_OPTION_ARG_STRING, &choices->codec, "h264, hevc, vp9, av1, prores, ffv1",
         N_("NAME")},
        {"quality", 0, 0, G_OPTION_ARG_INT, &choices->quality,
         N_("A video's quality, from 0 to 100; usually 70"), "N"},
        {"chroma", 0, 0, G_OPTION_ARG_STRING, &choices->chroma,
         N_("A video's colour resolution; usually 444 for anaglyphs, else 420"), "420|444"},
        RV_NO_TAGS_OPTION(&choices->untagged),
        {"force", 0, 0, G_OPTION_ARG_NONE, &choices->force,
         N_("Go on with a video that is damaged or tagged as stereo"), NULL},
        {0},
    };
    choices->quality = RV_USUAL_QUALITY;
    g_option_context_add_main_entries(context, entries, NULL);
}

static gboolean read_frames(const char *text, RvFilm *film, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 first = 0, last = G_MAXINT;
    const char *second = ends[0] && ends[1] ? ends[1] : ends[0];
    if (!second || !g_ascii_string_to_unsigned(ends[0], 10, 0, G_MAXINT, &first, NULL) ||
        (*second && !g_ascii_string_to_unsigned(second, 10, first, G_MAXINT, &last, NULL)))
        return rv_fail(error, RV_ERROR_USAGE,
                       _("--frames takes the first and the last frame, as in 100-199"));
    film->first = (int)first;
    film->last = (int)last;
    return TRUE;
}

gboolean rv_film_choices_read(RvFilmChoices *choices, RvFilm *film, GError **error)
{
    g_autofree char *typical = g_strconcat(".", choices->type, NULL);
    choices->container = rv_container_for(typical);
    const RvChroma chroma = !g_strcmp0(choices->chroma, "420")   ? RV_CHROMA_HALVED
                            : !g_strcmp0(choices->chroma, "444") ? RV_CHROMA_FULL
                                                                 : RV_CHROMA_SUITED;
    *film = (RvFilm){0,
                     G_MAXINT,
                     {choices->codec, choices->quality, chroma, choices->untagged},
                     choices->type && !choices->container ? choices->type : "png",
                     choices->force};
    if (choices->chroma && chroma == RV_CHROMA_SUITED)
        return rv_fail(error, RV_ERROR_USAGE, _("--chroma takes 420 or 444"));
    if (choices->quality < 0 || choices->quality > 100)
        return rv_fail(error, RV_ERROR_USAGE, _("--quality takes 0 to 100"));
    return !choices->frames || read_frames(choices->frames, film, error);
}

void rv_film_choices_clear(RvFilmChoices *choices)
{
    g_free(choices->frames);
    g_free(choices->codec);
    g_free(choices->chroma);
    g_free(choices->type);
}
