#include "rv-exr-file.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>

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
                                      window_of(header.dataWindow()), window_of(header.displayWindow())});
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

gboolean rv_exr_file_read(RvExrFile *file, const RvExrChannel *channel, float *values, char **cause)
{
    try {
        Imf::InputPart part(file->parts, channel->part);
        Imf::FrameBuffer buffer;
        buffer.insert(channel->name, Imf::Slice::Make(Imf::FLOAT, values, part.header().dataWindow()));
        part.setFrameBuffer(buffer);
        part.readPixels(channel->data.top, channel->data.bottom);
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
