#include "rv-crop.h"

#include "rv-av-frame.h"
#include "rv-mp4.h"

enum { LONGEST_SIDE = 1 << 16 };

/* Matroska's ids. */
enum { SEGMENT = 0x18538067, TRACKS = 0x1654ae6b, TRACK_ENTRY = 0xae, VIDEO = 0xe0 };
enum { CROP_BOTTOM = 0x54aa, CROP_TOP = 0x54bb, CROP_LEFT = 0x54cc, CROP_RIGHT = 0x54dd };
enum { DISPLAY_WIDTH = 0x54b0, DISPLAY_HEIGHT = 0x54ba };

/* Its first byte has as many leading zeroes as more bytes follow. */
static guint64 take_ebml_number(RvSlice *rest, gboolean keeps_marker)
{
    const int length = 9 - (int)g_bit_storage(rv_slice_number(*rest, 0, 1));
    const guint64 number = rv_slice_number(*rest, 0, length);
    *rest = rv_slice_after(*rest, length);
    return keeps_marker ? number : number & ((G_GUINT64_CONSTANT(1) << (7 * length)) - 1);
}

/* The body of the next element of that id. One of unknown size reaches to the end. */
static RvSlice take_element(RvSlice *rest, guint64 id)
{
    while (rest->size > 0) {
        const guint64 found = take_ebml_number(rest, TRUE), size = take_ebml_number(rest, FALSE);
        const RvSlice body = {rest->bytes, MIN(size, rest->size)};
        *rest = rv_slice_after(*rest, body.size);
        if (found == id)
            return body;
    }
    return (RvSlice){0};
}

static int number_in(RvSlice parent, guint64 id)
{
    const RvSlice body = take_element(&parent, id);
    return (int)MIN(rv_slice_number(body, 0, (int)MIN(body.size, 8)), LONGEST_SIDE);
}

static RvCrop find_in_matroska(RvSlice file, const AVFormatContext *container, const AVStream *video)
{
    RvSlice segment = take_element(&file, SEGMENT), tracks = take_element(&segment, TRACKS), found = {0};
    int earlier = 0;
    for (int i = 0; i < video->index; i++)
        earlier += container->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
    while (earlier >= 0 && tracks.size > 0) {
        RvSlice entry = take_element(&tracks, TRACK_ENTRY);
        found = take_element(&entry, VIDEO);
        earlier -= found.bytes != NULL;
    }
    const int height = number_in(found, DISPLAY_HEIGHT);
    return (RvCrop){number_in(found, CROP_LEFT),
                    number_in(found, CROP_TOP),
                    number_in(found, CROP_RIGHT),
                    number_in(found, CROP_BOTTOM),
                    height > 0 ? (double)number_in(found, DISPLAY_WIDTH) / height : 0,
                    TRUE};
}

/* The aperture holds fractions: its width, its height, and how far its centre lies from the frame's. */
static void find_margins(RvSlice aperture, int axis, int length, int *before, int *after)
{
    double values[2];
    for (int i = 0; i < 2; i++) {
        const gsize at = (gsize)8 * (2 * i + axis);
        values[i] =
            (gint32)rv_slice_number(aperture, at, 4) / (double)MAX(rv_slice_number(aperture, at + 4, 4), 1);
    }
    const int shown = (int)lround(CLAMP(values[0], 0, length));
    const double start = floor((length - shown) / 2.0 + values[1]);
    *before = shown > 0 ? (int)CLAMP(start, 0, length - shown) : 0;
    *after = shown > 0 ? length - shown - *before : 0;
}

RvCrop rv_crop_find(RvSlice file, const AVFormatContext *container, const AVStream *video)
{
    if (av_match_name("matroska", container->iformat->name))
        return find_in_matroska(file, container, video);
    RvCrop crop = {0};
    const RvSlice aperture = rv_find_box(rv_mp4_entry_boxes(file, video->id), "clap").body;
    find_margins(aperture, 0, video->codecpar->width, &crop.left, &crop.right);
    find_margins(aperture, 1, video->codecpar->height, &crop.top, &crop.bottom);
    return crop;
}

void rv_crop_apply(const RvCrop *crop, AVFrame *frame)
{
    if (rv_crop_is_empty(crop) || crop->left + crop->right >= frame->width ||
        crop->top + crop->bottom >= frame->height)
        return;
    frame->crop_left = crop->left;
    frame->crop_top = crop->top;
    frame->crop_right = crop->right;
    frame->crop_bottom = crop->bottom;
    av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
    /* Later steps want aligned rows. */
    AVFrame *copy = rv_av_frame_new(frame->format, frame->width, frame->height);
    av_frame_copy(copy, frame);
    av_frame_copy_props(copy, frame);
    av_frame_unref(frame);
    av_frame_move_ref(frame, copy);
    av_frame_free(&copy);
}
