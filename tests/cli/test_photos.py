"""Photos whose colours or frames are described in less usual ways."""
import io
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin
from support import as_seen, cli, ffmpeg, floats, output_of, photo, probe, read, tool

PROFILES = "/usr/share/color/icc/ghostscript"
# From linear sRGB, as in ITU-R BT.2087 and SMPTE EG 432-1.
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])


def linear(encoded: np.ndarray) -> np.ndarray:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def srgb(light: np.ndarray) -> np.ndarray:
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def pq(light: np.ndarray) -> np.ndarray:
    power = (light * 203 / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def patches() -> np.ndarray:
    return np.random.default_rng(3).integers(20, 140, (5, 7, 3)).repeat(16, 0).repeat(16, 1).astype(float)


def write_png(path: str, values: np.ndarray, **chunks: bytes) -> None:
    rows = b"".join(b"\0" + row.tobytes() for row in np.round(values * 65535).astype(">u2"))
    parts = {"IHDR": struct.pack(">IIBBBBB", *values.shape[1::-1], 16, 2, 0, 0, 0), **chunks, "IDAT": zlib.compress(rows), "IEND": b""}
    packed = (struct.pack(">I", len(body)) + name.encode() + body + struct.pack(">I", zlib.crc32(name.encode() + body)) for name, body in parts.items())
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(packed))


@pytest.mark.parametrize("primaries, transfer", [(12, 13), (9, 13), (1, 8), (9, 16)])
@pytest.mark.parametrize("kind", ["png", "avif"])
def test_code_points(kind: str, primaries: int, transfer: int) -> None:
    light = linear(patches() / 255) @ {12: TO_P3, 9: TO_BT2020, 1: np.eye(3)}[primaries].T
    coded = {13: srgb, 8: np.asarray, 16: pq}[transfer](light)
    write_png("a.png", coded, cICP=bytes([primaries, transfer, 0, 1]))
    if kind == "avif":
        write_png("plain.png", coded)
        ffmpeg(f"-i plain.png -vf scale=out_color_matrix=bt709:out_range=pc,format=yuv444p12le,setparams=color_primaries={primaries}:color_trc={transfer} "
               "-colorspace bt709 -color_range pc -c:v libaom-av1 -crf 0 -cpu-used 8 a.avif")
    assert np.abs(as_seen(f"a.{kind}")[0] - patches()).mean() < 1
    assert ("tone-mapped" in cli(f"convert a.{kind} -o out.jpg --method ramp").stderr) == (transfer == 16)
    cli(f"convert a.{kind} -o kept.png --method ramp --format left --set stereo.parallax=0")
    assert b"cICP" + bytes([primaries, transfer]) in Path("kept.png").read_bytes() and np.abs(read("kept.png") - 255 * coded).mean() < 1


@pytest.mark.parametrize("primaries, matrix", [("bt2020", TO_BT2020), ("smpte432", TO_P3)])
def test_wide_gamut_video(primaries: str, matrix: np.ndarray) -> None:
    write_png("wide.png", ((patches() / 255) ** 2.4 @ matrix.T) ** (1 / 2.4))
    ffmpeg(f"-i wide.png -vf scale=out_color_matrix=bt709,format=yuv444p10le,setparams=color_primaries={primaries}:color_trc=bt709:colorspace=bt709 "
           f"-color_primaries {primaries} -color_trc bt709 -colorspace bt709 -c:v ffv1 a.mkv")
    assert np.abs(as_seen("a.mkv")[0] - patches()).mean() < 1.5


@pytest.mark.parametrize(
    "making",
    ["-depth 16", "-depth 32 -define quantum:format=floating-point -compress zip", "-depth 32", "-interlace plane", "-define tiff:tile-geometry=32x32",
     "-colorspace CMYK", "-colorspace CMYK -depth 16"],
)
def test_kinds_of_tiff(making: str) -> None:
    expected = photo()
    tool(f"convert photo.png -strip {making} a.tif")
    assert np.abs(as_seen("a.tif")[0] - expected).max() <= 1


@pytest.mark.parametrize("alpha", ["associated", "unassociated"])
def test_tiff_with_alpha(alpha: str) -> None:
    tool(f"convert -size 16x12 xc:rgba({'100,50,25' if alpha == 'associated' else '200,100,50'},0.5) -depth 8 -define tiff:alpha=unassociated a.tif")
    if alpha == "associated":
        Path("a.tif").write_bytes(Path("a.tif").read_bytes().replace(struct.pack("<HHII", 338, 3, 1, 2), struct.pack("<HHII", 338, 3, 1, 1)))
    assert np.abs(as_seen("a.tif")[0, 5, 5] - [200, 100, 50, 128]).max() <= 2


def test_cmyk_tiff_with_a_profile() -> None:
    photo()
    tool(f"convert photo.png -strip -profile {PROFILES}/srgb.icc -profile {PROFILES}/default_cmyk.icc a.tif")
    tool(f"convert a.tif -black-point-compensation -profile {PROFILES}/srgb.icc -strip -depth 8 expected.ppm")
    assert np.abs(as_seen("a.tif")[0] - read("expected.ppm")).mean() < 2.5


@pytest.mark.parametrize("name", ["a.bmp", "a.tga", "a.ppm", "a.jp2"])
def test_plain_formats(name: str) -> None:
    expected = photo()
    Image.open("photo.png").save(name)
    assert np.array_equal(as_seen(name)[0], expected)


def test_documents_are_not_pictures() -> None:
    photo()
    Path("a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="photo.png"/></svg>')
    Image.open("photo.png").save("a.pdf")
    assert cli("depth a.svg a.pdf -o out/", status=1).stderr.count("not a picture") == 2


def test_a_jpeg_is_refused_only_if_pixels_are_missing() -> None:
    photo("a.jpg")
    whole, expected = Path("a.jpg").read_bytes(), read("a.jpg")
    for name, data in {"open.jpg": whole[:-2], "stray.jpg": whole[:-2] + bytes(9) + whole[-2:], "tail.jpg": whole + b"more"}.items():
        Path(name).write_bytes(data)
        assert np.abs(as_seen(name)[0] - expected).max() <= 2
    Path("gap.jpg").write_bytes(whole[: len(whole) * 2 // 3] + whole[-2:])
    assert "truncated" in cli("depth gap.jpg -o out.png", status=1).stderr


def write_raw(path: str, sensor: np.ndarray, is_dng: bool) -> None:
    """A grey thumbnail in the first directory, and a Bayer mosaic in one below it."""
    def directory(fields: dict[int, tuple[int, int, int]]) -> bytes:
        return struct.pack("<H", len(fields)) + b"".join(struct.pack("<HHII", tag, *field) for tag, field in sorted(fields.items())) + bytes(4)

    height, width = sensor.shape
    first = {254: (4, 1, 1), 256: (4, 1, 8), 257: (4, 1, 8), 258: (3, 1, 8), 259: (3, 1, 1), 262: (3, 1, 1), 273: (4, 1, 512), 277: (3, 1, 1),
             278: (4, 1, 8), 279: (4, 1, 64), 330: (4, 1, 256)} | ({50706: (1, 4, 0x401)} if is_dng else {})
    second = {254: (4, 1, 0), 256: (4, 1, width), 257: (4, 1, height), 258: (3, 1, 16), 259: (3, 1, 1), 262: (3, 1, 32803), 273: (4, 1, 576),
              277: (3, 1, 1), 278: (4, 1, height), 279: (4, 1, 2 * sensor.size), 33421: (3, 2, 0x20002), 33422: (1, 4, 0x2010100)}
    head = ((b"II*\0\x08\0\0\0" + directory(first)).ljust(256, b"\0") + directory(second)).ljust(512, b"\0")
    Path(path).write_bytes(head + b"\x80" * 64 + sensor.astype("<u2").tobytes())


def test_a_raw_is_developed_and_never_taken_for_its_thumbnail() -> None:
    ramp = np.tile(np.linspace(0, 60000, 320), (240, 1))
    for name in ("a.dng", "renamed.tif"):
        write_raw(name, ramp, is_dng=True)
        developed = as_seen(name)[0]
        assert developed.shape == (240, 320, 3) and np.corrcoef(linear(developed[100, :, 1] / 255), ramp[0])[0, 1] > 0.995
    write_raw("unknown.tif", ramp, is_dng=False)
    Path("cut.dng").write_bytes(Path("a.dng").read_bytes()[:50000])
    assert cli("depth unknown.tif cut.dng -o out/", status=1).stderr.count("camera raw") == 2


def test_a_raw_keeps_its_exposure() -> None:
    for level in (3000, 12000):
        write_raw(f"{level}.dng", np.full((240, 320), level), is_dng=True)
        assert abs(linear(as_seen(f"{level}.dng")[0, 100, 100, 1] / 255) / (level / 65535) - 1) < 0.05


def own_samples(name: str) -> np.ndarray:
    cli(f"convert {name} --method ramp --format left --set stereo.parallax=0 --overwrite -o own.png")
    return floats("own.png")


def add_avif_property(kind: bytes, body: bytes) -> None:
    """Gives the one picture of FFmpeg's in.avif a property, which comes first among its links."""
    data, box = bytearray(Path("in.avif").read_bytes()), struct.pack(">I", 8 + len(body)) + kind + body
    links, properties = data.index(b"ipma") - 4, data.index(b"ipco") - 4
    data[links + 18:links + 19] = bytes([data[links + 18] + 1, 0x80 + data[links + 18] + 1])
    first_offset = data.index(b"iloc") + 18
    growths = {links: 1, properties: len(box)} | dict.fromkeys((data.index(b"iprp") - 4, data.index(b"meta") - 4, first_offset), len(box) + 1)
    for place, growth in growths.items():
        struct.pack_into(">I", data, place, struct.unpack_from(">I", data, place)[0] + growth)
    Path("in.avif").write_bytes(data[:links] + box + data[links:])


@pytest.mark.parametrize("pixels", ["yuv444p", "yuv444p10le"])
def test_an_avif_is_mirrored_and_turned(pixels: str) -> None:
    photo()
    ffmpeg(f"-i photo.png -c:v libaom-av1 -still-picture 1 -cpu-used 8 -pix_fmt {pixels} plain.avif")
    plain = own_samples("plain.avif")
    for kind, value, expected in ((b"imir", 0, plain[::-1]), (b"imir", 1, plain[:, ::-1]), (b"irot", 1, np.rot90(plain))):
        Path("in.avif").write_bytes(Path("plain.avif").read_bytes())
        add_avif_property(kind, bytes([value]))
        assert np.array_equal(own_samples("in.avif"), expected)


def test_luminance_with_chroma() -> None:
    Path("write.cpp").write_text("#include <ImfRgbaFile.h>\nint main() { Imf::Rgba orange(0.6f, 0.2f, 0.1f); "
                                 'Imf::RgbaOutputFile file("a.exr", 40, 30, Imf::WRITE_YC); file.setFrameBuffer(&orange, 0, 0); file.writePixels(30); }')
    tool(f"c++ write.cpp -o write {output_of('pkg-config --cflags --libs OpenEXR')}")
    tool("./write")
    assert np.abs(as_seen("a.exr")[0] - 255 * srgb(np.array([0.6, 0.2, 0.1]))).max() < 3


def test_half_a_qoi_is_refused() -> None:
    photo()
    ffmpeg("-i photo.png a.qoi")
    Path("a.qoi").write_bytes(Path("a.qoi").read_bytes()[:9000])
    assert "truncated" in cli("depth a.qoi --method ramp -o d.png", status=1).stderr


@pytest.mark.parametrize("name", ["a.png", "a.webp", "a.gif"])
def test_an_animation_is_a_video(name: str) -> None:
    colours, lengths = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (90, 90, 90)], [100, 300, 50, 200]
    first, *rest = (Image.new("RGB", (64, 48), colour) for colour in colours)
    first.save(name, save_all=True, append_images=rest, duration=lengths, lossless=True)
    assert np.array_equal(as_seen(name)[:, 9, 9], colours)
    cli(f"convert {name} -o out.mp4 --set network.model=none")
    times = [float(frame["pts_time"]) for frame in probe("out.mp4", "-show_entries", "frame=pts_time")["frames"]]
    assert times == pytest.approx([0, 0.1, 0.4, 0.45], abs=0.002)
    Path(name).write_bytes(Path(name).read_bytes()[:-30])
    assert "truncated" in cli(f"convert {name} -o cut.mp4 --method ramp", status=1).stderr


def test_jpeg_options_apply() -> None:
    photo()
    written = {}
    for options in ("", "--chroma 420", "--quality 30"):
        cli(f"convert photo.png -o out.jpg --overwrite --method ramp {options}")
        written[options] = Image.open(io.BytesIO(Path("out.jpg").read_bytes()))
    assert [JpegImagePlugin.get_sampling(picture) for picture in written.values()] == [0, 2, 0]
    assert written["--quality 30"].quantization[0][0] > 10 * written[""].quantization[0][0]


def test_an_mpo_is_valid() -> None:
    photo()
    cli("convert photo.png -o out.mpo --method ramp")
    Path("second.jpg").write_bytes(subprocess.check_output(["exiftool", "-b", "-MPImage2", "out.mpo"]))
    for name in ("out.mpo", "second.jpg"):
        assert subprocess.check_output(["exiftool", "-s3", "-validate", name], text=True).strip() == "OK"


def test_colour_in_an_exr_is_linear() -> None:
    expected = photo()
    cli("convert photo.png -o out.exr --format left --set stereo.parallax=0 --method ramp")
    ffmpeg("-i out.exr -f rawvideo -pix_fmt gbrpf32le raw")
    green, blue, red = np.fromfile("raw", "<f4").reshape(3, 80, 120)
    assert np.allclose(np.dstack([red, green, blue]), linear(expected / 255), atol=1e-5)
