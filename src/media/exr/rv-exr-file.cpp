#include "rv-exr-file.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>

#include <mutex>
#include <vector>

struct RvExrFile {
    Imf::MultiPartInputFile parts;
    std::vector<RvExrChannel> channels;
};

static RvExrWindow window_of(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x, box.max.y};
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
                                      channel.channel().type == Imf::HALF});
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
        auto *file = new RvExrFile{{path}, {}};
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
                   code.minutes(), code.seconds(), code.dropFrame() ? ';' : ':', code.frame());
    }
    return attributes;
}

gboolean rv_exr_file_read(RvExrFile *file, const RvExrChannel *const *channels, int count, float *values,
                          char **cause)
{
    try {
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

const RvExrChannel *rv_exr_file_channels(const RvExrFile *file, gsize *count)
{
    *count = file->channels.size();
    return file->channels.data();
}

void rv_exr_file_free(RvExrFile *file)
{
    delete file;
}
