#include "rv-exr-file.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiView.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>

#include <algorithm>
#include <mutex>
#include <vector>

struct RvExrFile {
    Imf::MultiPartInputFile parts;
    std::string path;
    std::vector<RvExrChannel> channels;
};

static RvExrWindow window_of(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x, box.max.y};
}

/* The first view is the one that programs show. */
static bool is_of_other_view(const RvExrFile *file, int part, const char *channel)
{
    const Imf::Header &header = file->parts.header(part), &first = file->parts.header(0);
    if (!Imf::hasMultiView(header))
        return header.hasView() && first.hasView() && header.view() != first.view();
    const Imf::StringVector &views = Imf::multiView(header);
    const std::string view = views.empty() ? "" : Imf::viewFromChannelName(channel, views);
    /* Nuke puts the view before the layer. */
    const std::string start(channel, strcspn(channel, "."));
    return (!view.empty() && view != views[0]) ||
           (!views.empty() && std::find(views.begin() + 1, views.end(), start) != views.end());
}

static void list_channels(RvExrFile *file, int part)
{
    const Imf::Header &header = file->parts.header(part);
    if (header.hasType() && Imf::isDeepData(header.type()))
        return;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        if (channel.channel().xSampling == 1 && channel.channel().ySampling == 1)
            file->channels.push_back({part, header.hasName() ? header.name().c_str() : "", channel.name(),
                                      window_of(header.dataWindow()), window_of(header.displayWindow()),
                                      channel.channel().type == Imf::HALF,
                                      is_of_other_view(file, part, channel.name())});
}

void rv_exr_use_threads(int threads)
{
    static std::once_flag once;
    std::call_once(once, Imf::setGlobalThreadCount, threads > 1 ? threads : 0);
}

RvExrFile *rv_exr_file_open(const char *path, char **cause)
{
    /* The library sizes its tables from the header before it has checked them against the file. */
    Imf::Header::setMaxImageSize(1 << 20, 1 << 20);
    try {
        auto *file = new RvExrFile{{path}, path, {}};
        for (int part = 0; part < file->parts.parts(); part++)
            list_channels(file, part);
        return file;
    } catch (const std::exception &failure) {
        *cause = g_utf8_make_valid(failure.what(), -1);
        return nullptr;
    }
}

RvExrAttributes rv_exr_file_attributes(const RvExrFile *file, int part)
{
    const Imf::Header &header = file->parts.header(part);
    RvExrAttributes attributes = {};
    attributes.pixel_aspect = header.pixelAspectRatio();
    if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities &said = Imf::chromaticities(header);
        const Imath::V2f points[] = {said.red, said.green, said.blue, said.white};
        for (int i = 0; i < 8; i++)
            attributes.chromaticities[i / 2][i % 2] = points[i / 2][i % 2];
    }
    if (Imf::hasFramesPerSecond(header))
        attributes.rate = Imf::framesPerSecond(header);
    if (Imf::hasTimeCode(header)) {
        const Imf::TimeCode &code = Imf::timeCode(header);
        g_snprintf(attributes.timecode, sizeof attributes.timecode, "%02d:%02d:%02d%c%02d", code.hours(),
                   code.minutes(), code.seconds(), code.dropFrame() ? ';' : ':',
                   attributes.rate > 30 ? 2 * code.frame() + code.fieldPhase() : code.frame());
    }
    return attributes;
}

/* Only the library's RGBA interface rebuilds colour from them. */
static void read_luminance_and_chroma(const RvExrFile *file, float *rgba)
{
    Imf::RgbaInputFile input(file->path.c_str());
    const Imath::Box2i &window = input.dataWindow();
    const size_t width = window.size().x + 1;
    std::vector<Imf::Rgba> pixels(width * (window.size().y + 1));
    const char *base = Imf::Slice::Make(Imf::HALF, pixels.data(), window, sizeof(Imf::Rgba)).base;
    input.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(const_cast<char *>(base)), 1, width);
    input.readPixels(window.min.y, window.max.y);
    for (const Imf::Rgba &pixel : pixels)
        for (const float value : {pixel.r, pixel.g, pixel.b, pixel.a})
            *rgba++ = value;
}

gboolean rv_exr_file_has_chroma(const RvExrFile *file, const RvExrChannel *luminance)
{
    return luminance->part == 0 && g_str_equal(luminance->name, "Y") &&
           file->parts.header(0).channels().findChannel("RY");
}

gboolean rv_exr_file_read(RvExrFile *file, const RvExrChannel *const *channels, int count, float *values,
                          char **cause)
{
    try {
        if (count == 4 && rv_exr_file_has_chroma(file, channels[0])) {
            read_luminance_and_chroma(file, values);
            return TRUE;
        }
        Imf::InputPart part(file->parts, channels[0]->part);
        const Imath::Box2i &window = part.header().dataWindow();
        const size_t step = count * sizeof(float), row = step * (window.size().x + 1);
        Imf::FrameBuffer buffer;
        for (int c = 0; c < count; c++)
            buffer.insert(channels[c] ? channels[c]->name : std::string("absent ") + "RGBA"[c % 4],
                          Imf::Slice::Make(Imf::FLOAT, values + c, window, step, row, 1, 1, 1));
        part.setFrameBuffer(buffer);
        part.readPixels(window.min.y, window.max.y);
        return TRUE;
    } catch (const std::exception &failure) {
        *cause = g_utf8_make_valid(failure.what(), -1);
        return FALSE;
    }
}

GStrv rv_exr_file_list_attributes(const RvExrFile *file)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int part = 0; part < file->parts.parts(); part++) {
        const Imf::Header &header = file->parts.header(part);
        for (auto attribute = header.begin(); attribute != header.end(); ++attribute)
            g_strv_builder_add(names, attribute.name());
    }
    return g_strv_builder_end(names);
}

const RvExrChannel *rv_exr_file_channels(const RvExrFile *file, gsize *count)
{
    *count = file->channels.size();
    return file->channels.data();
}

void rv_exr_file_free(RvExrFile *file)
{
    delete file;
}
