"""Deep colour, profiles and HDR from end to end, against FFmpeg, OpenImageIO and exiftool."""
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import cli, ffmpeg, floats, output_of, photo, probe, read, tags, tool, write_map

SAME = "--method ramp --format left --set stereo.parallax=0"
PROFILES = "/usr/share/color/icc/ghostscript"
MASTERING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=900,300"


def noise(path: str, pixels: str, size: str = "64x48", options: str = "-c:v ffv1") -> None:
    """Every code is as likely, so most pixels lie outside the cube of RGB."""
    bits = int(pixels.split("p")[-1].removesuffix("le"))
    np.random.default_rng(1).integers(0, 1 << bits, 64 * 64 * 3 * 3).astype("<u2").tofile("noise.raw")
    ffmpeg(f"-f rawvideo -pix_fmt {pixels} -s {size} -i noise.raw -frames:v 2 {options} {path}")


def samples(path: str) -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-"], check=True, capture_output=True).stdout


def hdr_video(path: str, transfer: str) -> None:
    photo(size=(128, 96))
    ffmpeg(f"-loop 1 -i photo.png -frames:v 3 -vf format=gbrp,zscale=pin=bt709:tin=bt709:p=bt2020:t={transfer}:m=bt2020nc:r=tv:npl=203,format=yuv420p10le "
           f"-c:v libx265 -crf 8 -x265-params log-level=none:{MASTERING} -colorspace bt2020nc -color_primaries bt2020 -color_trc {transfer} {path}")


@pytest.mark.parametrize("pixels, size, more", [
    ("yuv420p10le", "64x48", ""), ("yuv420p10le", "63x47", "-color_range pc"), ("yuv422p10le", "64x48", "-colorspace bt709"),
    ("yuv444p12le", "64x48", "-color_trc smpte2084"), ("yuv420p16le", "64x48", ""), ("gbrp10le", "64x48", ""), ("gbrp16le", "64x48", "")])
def test_a_deep_video_comes_back_exactly(pixels: str, size: str, more: str) -> None:
    noise("in.mkv", pixels, size, f"-c:v ffv1 {more}")
    cli(f"convert in.mkv {SAME} --codec ffv1 -o out.mkv")
    assert probe("out.mkv")["streams"][0]["pix_fmt"] == pixels
    assert samples("out.mkv") == samples("in.mkv")


@pytest.mark.parametrize("name, kind, highest", [("a.png", "uint16", 1), ("a.tif", "uint16", 1), ("a.dpx", "uint10", 1), ("a.dpx", "uint16", 1),
                                                 ("a.tif", "float", 1), ("a.tif", "float", 40), ("a.exr", "float", 900), ("a.exr", "half", 900)])
def test_a_deep_photo_comes_back_exactly(name: str, kind: str, highest: int) -> None:
    tool(f"oiiotool --pattern noise:type=uniform:min=0:max={highest} 40x30 3 -d {kind} -o {name}")
    # OpenImageIO always signs, dates and places its files. Nothing else may be left out.
    signature = r"[\w ]+\(((Software|DateTime|capDate|Exif:ImageHistory|37395|oFFs)(, )?)+\)"
    assert re.fullmatch(rf"(\S+ \S+ The following is left out: ({signature}[;.])+\n)?", cli(f"convert {name} {SAME} -o out-{name}").stderr)
    assert np.array_equal(floats(f"out-{name}"), floats(name))
    assert output_of(f"oiiotool --info out-{name}").split(",")[-1] == output_of(f"oiiotool --info {name}").split(",")[-1]


def test_light_above_white_is_moved_whole() -> None:
    tool("oiiotool --pattern noise:type=uniform:min=0:max=50 100x8 3 -d float --attrib:type=float[8] chromaticities "
         "0.713,0.293,0.165,0.83,0.128,0.044,0.32168,0.33767 -o a.exr")
    write_map("near.png", np.ones((8, 100)))
    cli("convert a.exr --depth near.png --format right --set stereo.eyes=right --set stereo.parallax=3 --set stereo.convergence=0 -o b.exr")
    assert np.allclose(floats("b.exr")[:, :97], floats("a.exr")[:, 3:])
    assert "chromaticities: 0.713, 0.293" in output_of("oiiotool --info -v b.exr")
    assert "tone-mapped" in cli(f"convert a.exr {SAME} -o b.jpg").stderr


@pytest.mark.parametrize("out", ["b.png", "b.jpg", "b.tif"])
def test_a_photo_keeps_its_profile(out: str) -> None:
    photo()
    tool(f"convert photo.png -strip -profile {PROFILES}/srgb.icc -profile {PROFILES}/a98.icc -quality 100 a.jpg")
    cli(f"convert a.jpg {SAME} -o {out}")
    assert tags(out)["ProfileDescription"] == tags("a.jpg")["ProfileDescription"]
    assert np.abs(read(out) - read("a.jpg")).mean() < (3 if out == "b.jpg" else 1)
    cli(f"convert a.jpg {SAME} --tone-map -o plain-{out}")
    assert "ProfileDescription" not in tags(f"plain-{out}")
    assert np.abs(read(f"plain-{out}") - read("photo.png")).mean() < 2.5


@pytest.mark.parametrize("codec, out, transfer", [("hevc", "o.mp4", "smpte2084"), ("hevc", "o.mov", "arib-std-b67"), ("av1", "o.mkv", "smpte2084"),
                                                  ("vp9", "o.webm", "arib-std-b67"), ("prores", "o.mov", "smpte2084"), ("ffv1", "o.mkv", "smpte2084")])
def test_hdr_stays_hdr(codec: str, out: str, transfer: str) -> None:
    hdr_video("in.mp4", transfer)
    assert not cli(f"convert in.mp4 {SAME} --codec {codec} --set stereo.format=left -o {out}").stderr
    video = probe(out)["streams"][0]
    assert [video[f"color_{tag}"] for tag in ("transfer", "primaries", "space")] == [transfer, "bt2020", "bt2020nc"]
    side = {key: value for data in video["side_data_list"] for key, value in data.items()}
    assert (side["max_content"], side["max_average"]) == (900, 300)
    assert np.divide(*map(int, side["max_luminance"].split("/"))) == 1000
    lumas = [np.frombuffer(samples(path), "<u2")[:128 * 96].astype(float) for path in ("in.mp4", out)]
    assert np.abs(lumas[0] - lumas[1]).mean() < 9


@pytest.mark.parametrize("options", ["--format sbs --codec h264 -o o.mp4", "--codec hevc -o o.mp4", "--format sbs --codec hevc --tone-map -o o.mp4",
                                     "--format sbs --type jpg -o o/"])
def test_tone_mapping_says_so(options: str) -> None:
    hdr_video("in.mp4", "arib-std-b67")
    assert cli(f"convert in.mp4 --method ramp {options}").stderr.count("tone-mapped") == 1
    assert not Path("o.mp4").exists() or probe("o.mp4")["streams"][0]["color_transfer"] == "bt709"


def test_a_turned_hdr_video_is_upright() -> None:
    noise("in.mov", "yuv420p10le", options="-c:v libx265 -x265-params log-level=none -color_trc arib-std-b67")
    tool("exiftool -q -overwrite_original -Rotation=90 in.mov")
    cli(f"convert in.mov {SAME} --codec ffv1 -o out.mkv")
    assert samples("out.mkv") == samples("in.mov")
