"""Files as people really have them give the same picture as clean ones; broken ones name their cause."""
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, ffmpeg, listing, photo, read, tool, write_map

AS_SEEN = "--format left --set stereo.parallax=0 --method colour --tone-map"
PATCHES = np.array([[200, 30, 30], [30, 200, 30], [30, 30, 200], [128, 128, 128]], np.uint8)


def seen(name: str) -> np.ndarray:
    cli(f"convert {AS_SEEN} -o seen/ --", name)
    return read(f"seen/{listing('seen')[0]}")


@pytest.mark.parametrize("extension, orientation", [("jpg", n) for n in range(1, 9)] + [("png", 6), ("webp", 8), ("tif", 6)])
def test_orientation(extension: str, orientation: int) -> None:
    upright = photo()
    stored = ["", "-flop", "-rotate 180", "-flip", "-transpose", "-rotate 270", "-transverse", "-rotate 90"][orientation - 1]
    tool(f"convert photo.png {stored} -quality 98 turned.{extension}")
    tool(f"exiftool -q -q -n -overwrite_original -EXIF:Orientation={orientation} turned.{extension}")
    assert np.abs(seen(f"turned.{extension}") - upright).mean() < 4


@pytest.mark.parametrize("name", ["100%done.jpg", "trip:day1.jpg", "-dash.jpg", "Été à Zürich (1).JPG", "no-extension", os.fsdecode(b"caf\xe9.png")])
def test_any_name_and_a_wrong_extension(name: str) -> None:
    expected = photo()
    os.rename("photo.png", name)
    assert np.array_equal(seen(name), expected)


def test_transparency_is_kept() -> None:
    pixels = np.dstack([photo(), np.tile(np.arange(120) * 2, (80, 1))]).astype(np.uint8)
    Image.fromarray(pixels).save("alpha.png")
    assert np.array_equal(seen("alpha.png"), pixels)


@pytest.mark.parametrize("name, profile", [("a.jpg", "a98"), ("a.png", "a98"), ("a.tif", "rommrgb"), ("a.webp", "a98"), ("a.heic", "a98"), ("a.avif", "a98"), ("ink.jpg", "default_cmyk"), ("grey.png", "ps_gray")])
def test_colour_profiles(name: str, profile: str) -> None:
    photo()
    profiles = "/usr/share/color/icc/ghostscript"
    made = "coded.png" if name.endswith(("heic", "avif")) else name
    tool(f"convert photo.png -strip -profile {profiles}/srgb.icc -profile {profiles}/{profile}.icc -sampling-factor 1x1 -quality 100 -define png:exclude-chunk=gAMA,cHRM {made}")
    if made != name:
        tool(f"heif-enc -q 95 -p chroma=444 {'--avif' if name.endswith('avif') else ''} -o {name} {made}")
    tool(f"convert {made} -black-point-compensation -profile {profiles}/srgb.icc -strip -depth 8 expected.ppm")
    assert np.abs(seen(name) - read("expected.ppm")).mean() < 2.5


@pytest.mark.parametrize("name", ["a.webp", "a.tif", "a.bmp", "a.heic", "a.avif", "a.gif", "a.ppm", "a.tga"])
def test_other_truncated_pictures_are_refused(name: str) -> None:
    photo()
    tool(f"heif-enc {'--avif' if name.endswith('avif') else ''} -o {name} photo.png" if name.endswith(("heic", "avif")) else f"convert photo.png {name}")
    os.truncate(name, os.path.getsize(name) * 2 // 3)
    assert "truncated" in cli(f"depth {name} -o out.png --method colour", status=1).stderr


def test_limits_on_frames_and_files() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48 -frames:v 2 -c:v mjpeg huge.avi")
    Path("huge.avi").write_bytes(Path("huge.avi").read_bytes().replace(struct.pack("<ii", 64, 48), struct.pack("<ii", 12000, 9000)))
    assert "108 megapixels" in cli("depth huge.avi -o out/", status=1).stderr
    photo()
    os.truncate("photo.png", 5 * 10**9)
    assert "limit of 4.0" in cli("depth photo.png -o out.png", status=1).stderr


def test_location_does_not_leak() -> None:
    photo("photo.jpg")
    tool("exiftool -q -overwrite_original -GPSLatitude=48.8 -GPSLatitudeRef=N photo.jpg")
    cli("convert photo.jpg -o out.jpg --method colour")
    assert Image.open("photo.jpg").getexif() and not Image.open("out.jpg").getexif()


@pytest.mark.parametrize(
    "filters, options",
    [
        ("scale=out_color_matrix=bt709,format=yuv420p", "-colorspace bt709"),
        ("scale=out_color_matrix=bt601,format=yuv420p", "-colorspace smpte170m"),
        ("scale=out_color_matrix=bt709:out_range=pc,format=yuv420p", "-colorspace bt709 -color_range pc"),
        ("scale=out_color_matrix=bt709,format=yuv420p10le", "-colorspace bt709"),
        ("scale=1280:720:out_color_matrix=bt709,format=yuv420p", ""),
    ],
)
def test_video_colours(filters: str, options: str) -> None:
    Image.fromarray(PATCHES[None]).resize((128, 32), Image.NEAREST).save("patches.png")
    ffmpeg(f"-i patches.png -vf {filters} {options} -crf 5 clip.mkv")
    picture = seen("clip.mkv")
    eighth = picture.shape[1] // 8
    assert np.abs(picture[16, eighth :: 2 * eighth] - PATCHES).max() <= 3


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_is_tone_mapped(transfer: str) -> None:
    expected = photo()
    ffmpeg(f"-i photo.png -vf format=gbrp,zscale=pin=bt709:tin=bt709:p=bt2020:t={transfer}:m=bt2020nc:r=tv:npl=203,format=yuv420p10le "
           f"-colorspace bt2020nc -color_primaries bt2020 -color_trc {transfer} -crf 5 clip.mkv")
    assert np.abs(seen("clip.mkv") - expected).mean() < 9


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_video_rotation_and_pixel_aspect(degrees: int) -> None:
    expected = np.rot90(photo(), -degrees // 90)
    ffmpeg("-i photo.png -vf scale=90:80,setsar=4/3,format=yuv444p -crf 5 clip.mp4")
    tool(f"exiftool -q -q -n -overwrite_original -Rotation={degrees} clip.mp4")
    assert np.abs(seen("clip.mp4") - expected).mean() < 4


@pytest.mark.parametrize("name, options", [("a.jpg", ""), ("a.png", ""), ("a.mp4", ""), ("indexed.mp4", "-movflags +faststart"), ("a.mkv", ""), ("a.gif", "")])
def test_truncated_files_are_refused(name: str, options: str) -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=160x120 -frames:v {1 if name[-1] == 'g' else 50} {options} {name}")
    os.truncate(name, os.path.getsize(name) * 2 // 3)
    errors = cli(f"depth {name} -o out/ --method colour", status=1).stderr
    assert name in errors and "truncated" in errors and listing() == [name]


def test_files_without_a_picture() -> None:
    Path("empty.jpg").touch()
    Path("notes.txt").write_text("Plain words.\n" * 50)
    os.mkfifo("pipe.png")
    os.mkdir("bare")
    ffmpeg("-f lavfi -i sine=d=0.1 sound.mp4")
    ffmpeg("-f lavfi -i sine=d=0.1 sound.mp3")
    causes = {"empty.jpg": "empty", "notes.txt": "not a picture", "pipe.png": "regular", "sound.mp4": "no video", "sound.mp3": "no video", "bare": "no photos or videos"}
    for name, cause in causes.items():
        assert cause in cli(f"depth {name} -o out/", status=1).stderr


def test_a_file_cannot_open_another() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48 -frames:v 2 private.ts")
    Path("list.mp4").write_text("ffconcat version 1.0\nfile private.ts\n")
    Path("playlist.mp4").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{Path('private.ts').resolve()}\n#EXT-X-ENDLIST\n")
    assert cli("depth list.mp4 playlist.mp4 -o out/", status=1).stderr.count("not a picture or a video") == 2


def test_a_huge_picture_is_refused_from_its_header() -> None:
    photo("huge.bmp")
    data = bytearray(Path("huge.bmp").read_bytes())
    data[18:26] = struct.pack("<ii", 20000, 20000)
    Path("huge.bmp").write_bytes(data)
    assert "400 megapixels" in cli("depth huge.bmp -o out.png", status=1).stderr


@pytest.mark.parametrize("name", ["map.png", "map.pfm", "big-endian.pfm", "map.exr"])
def test_depth_maps_keep_their_precision(name: str) -> None:
    photo()
    values = np.linspace(0.2, 0.21, 120 * 80, dtype=np.float32).reshape(80, 120)
    write_map("map.png", values)
    Path("map.pfm").write_bytes(b"Pf\n120 80\n-1.0\n" + values[::-1].astype("<f4").tobytes())
    Path("big-endian.pfm").write_bytes(b"Pf\n120 80\n1.0\n" + values[::-1].astype(">f4").tobytes())
    values.tofile("raw")
    ffmpeg("-f rawvideo -pix_fmt grayf32le -s 120x80 -i raw -compression zip16 map.exr")
    cli(f"depth photo.png -o out.png --set depth.file={name}")
    assert np.abs(read("out.png") - values * 65535).max() <= 0.51

    shutil.copy(name, "cut")
    os.truncate("cut", os.path.getsize(name) // 2)
    assert "truncated" in cli("convert photo.png -o stereo.png --depth cut", status=1).stderr


def test_a_coloured_depth_map_is_refused() -> None:
    photo()
    photo("rainbow.png")
    assert "must be grey" in cli("convert photo.png -o out.png --depth rainbow.png", status=1).stderr
