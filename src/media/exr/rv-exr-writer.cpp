#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "rv-exr-writer.h"

static void add_timing(Imf::Header &header, const RvExrTiming &timing)
{
    if (timing.seconds > 0)
        Imf::addFramesPerSecond(header, Imf::Rational(timing.frames, timing.seconds));
    g_auto(GStrv) words = g_strsplit_set(timing.timecode, ":;", 4);
    int parts[4] = {0};
    for (int i = 0; words[i]; i++)
        parts[i] = static_cast<int>(g_ascii_strtoll(words[i], nullptr, 10));
    /* Above 30 a second, SMPTE ST 12 counts pairs of frames, and a flag marks the second. */
    const int group = timing.frames > 30 * timing.seconds ? 2 : 1, frame = parts[3] / group;
    if (g_strv_length(words) == 4 && parts[0] < 24 && parts[1] < 60 && parts[2] < 60 && frame < 30)
        Imf::addTimeCode(header,
                         Imf::TimeCode(parts[0], parts[1], parts[2], frame,
                                       strchr(timing.timecode, ';') != nullptr, false, parts[3] % group));
}

static Imf::Header make_header(const RvExrContents &contents)
{
    Imf::Header header(contents.width, contents.height);
    const RvExrMargins &overscan = contents.overscan;
    header.dataWindow().min -= Imath::V2i(overscan.left, overscan.top);
    header.dataWindow().max += Imath::V2i(overscan.right, overscan.bottom);
    header.compression() = Imf::ZIPS_COMPRESSION;
    header.zipCompressionLevel() = 1;
    if (contents.has_views)
        Imf::addMultiView(header, {"left", "right"});
    const auto &points = contents.chromaticities.points;
    if (points[3][1] > 0)
        Imf::addChromaticities(header, {{points[0][0], points[0][1]},
                                        {points[1][0], points[1][1]},
                                        {points[2][0], points[2][1]},
                                        {points[3][0], points[3][1]}});
    add_timing(header, contents.timing);
    return header;
}

static void write_planes(Imf::OStream &stream, const RvExrContents &contents)
{
    Imf::Header header = make_header(contents);
    const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
    const size_t area = static_cast<size_t>(size.x) * size.y;
    Imf::FrameBuffer buffer;
    std::vector<std::vector<Imath::half>> halves(contents.planes->len);
    for (guint i = 0; i < contents.planes->len; i++) {
        const RvExrPlane &plane = g_array_index(contents.planes, RvExrPlane, i);
        const size_t step = plane.step * sizeof(float);
        halves[i].resize(plane.is_half ? area : 0);
        for (size_t pixel = 0; pixel < halves[i].size(); pixel++)
            halves[i][pixel] = plane.values[pixel * plane.step];
        header.channels().insert(plane.name, Imf::Channel(plane.is_half ? Imf::HALF : Imf::FLOAT));
        buffer.insert(plane.name, plane.is_half
                                      ? Imf::Slice::Make(Imf::HALF, halves[i].data(), header.dataWindow())
                                      : Imf::Slice::Make(Imf::FLOAT, plane.values, header.dataWindow(), step,
                                                         step * size.x));
    }
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(size.y);
}

gboolean rv_exr_writer_write(const char *path, const RvExrContents *contents, char **cause)
{
    try {
        /* With a stream of its own the library would not report a failure to close it. */
        std::ofstream output(path, std::ios::binary);
        Imf::StdOFStream stream(output, path);
        write_planes(stream, *contents);
        output.close();
        if (!output)
            *cause = g_strdup(g_strerror(errno));
    } catch (const std::exception &failure) {
        *cause = g_utf8_make_valid(failure.what(), -1);
    }
    return *cause == nullptr;
}
