"""Whatever changes how a source looks is kept or applied."""
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SAMPLE, add_box, as_seen, cli, decode, ffmpeg, floats, listing, output_of, photo, probe, read, tags, tool

SAME = "--method ramp --format left --set stereo.parallax=0"
CUT_OUT = "-f lavfi -i \"color=s=64x48:d=0.12,format=rgba,geq=r=200:g=40:b=0:a='255*lt(X,32)'\""


@pytest.mark.parametrize("name, making", [("a.exr", "oiiotool photo.png --attrib:type=float PixelAspectRatio 1.5 -o a.exr"),
                                          ("a.dpx", "ffmpeg -v error -i photo.png -vf setsar=3/2 a.dpx"),
                                          ("a.tif", "convert photo.png -units PixelsPerInch -density 100x150 a.tif")])
def test_anamorphic_pixels_become_square(name: str, making: str) -> None:
    photo()
    tool(making)
    assert as_seen(name).shape == (1, 80, 180, 3)


@pytest.mark.parametrize("container", ["mkv", "mov"])
def test_a_containers_crop(container: str) -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=96x64:d=0.12 -pix_fmt yuv444p -qp 0 whole.{container}")
    whole = as_seen(f"whole.{container}")
    if container == "mkv":
        tool("mkvmerge -q -o in.mkv --cropping 0:10,4,6,12 whole.mkv")
    else:
        Path("whole.mov").rename("in.mov")
        add_box("in.mov", b"avc1", b"clap", struct.pack(">8i", 80, 1, 48, 1, 2, 1, -4, 1))
    assert np.abs(as_seen(f"in.{container}") - whole[:, 4:-12, 10:-6]).max() <= 1


@pytest.mark.parametrize("source, codec", [("in.mov", "prores_ks"), ("in.mov", "qtrle"), ("in.webm", "libvpx-vp9 -pix_fmt yuva420p"),
                                           ("in.apng", "apng -pix_fmt rgba64be")])
def test_a_videos_alpha(source: str, codec: str) -> None:
    ffmpeg(f"{CUT_OUT} -c:v {codec} {source}")
    seen = as_seen(source)
    assert (seen[:, :, :28, 3] > 250).all() and (seen[:, :, 36:, 3] < 5).all() and np.abs(seen[:, :, :28, 0] - 200).max() < 8
    assert "transparency" in cli(f"convert {source} {SAME} -o o.mp4").stderr


@pytest.mark.parametrize("out, decoder", [("o.mov --codec prores", "prores"), ("o.mkv --codec ffv1", "ffv1"), ("o.webm", "libvpx-vp9")])
def test_codecs_with_alpha_keep_it(out: str, decoder: str) -> None:
    ffmpeg(f"{CUT_OUT} -c:v qtrle in.mov")
    assert "transparency" not in cli(f"convert in.mov {SAME} -o {out}").stderr
    ffmpeg(f"-c:v {decoder} -i {out.split()[0]} -pix_fmt rgba o%d.png")
    assert read("o3.png")[9, 9, 3] > 250 and read("o3.png")[9, 50, 3] < 5


def test_a_deep_animated_png_is_composed_as_it_was_written() -> None:
    moving = "color=s=48x32:d=0.4,format=gbrap16le,geq=r=999*X:g=1777*Y:b=if(lt(abs(X-4*N)\\,4)\\,60000\\,0):a=if(lt(abs(Y-3*N)\\,3)\\,30000\\,65535)"
    ffmpeg(f"-f lavfi -i '{moving}' -pix_fmt rgba64be in.apng -pix_fmt rgba64be truth%d.png")
    cli(f"convert in.apng {SAME} -o o/")
    for frame in (1, 4, 9):
        assert np.abs(floats(f"o/{frame:05}.png", "R,G,B,A") - floats(f"truth{frame + 1}.png", "R,G,B,A")).max() < 1e-4


def test_alpha_that_starts_late() -> None:
    ffmpeg("-f lavfi -i \"color=s=64x48:d=0.12,format=rgba,geq=r=200:g=40:b=0:a='255*lt(X*N,32)'\" -c:v prores_ks in.mov")
    cli(f"convert in.mov {SAME} -o o/")
    assert np.asarray(Image.open("o/00001.png").convert("RGBA"))[9, 50, 3] == 0
    assert "transparency" not in cli(f"convert in.mov {SAME} -o o.mov --codec prores").stderr
    assert decode("o.mov", "rgba64le")[2, 9, 50, 3] == 0


@pytest.mark.parametrize("field, name, codec", [("top", "in.mpg", "mpeg2video -q:v 1"), ("bottom", "in.mkv", "libx264 -crf 4 -g 17")])
def test_hard_telecine_gives_the_videos_frames(field: str, name: str, codec: str) -> None:
    ffmpeg(f"-loop 1 -r 24000/1001 -i {SAMPLE} -vf scale=400:300,setsar=1,crop=128:96:4*n:90,format=yuv420p -frames:v 48 -c:v ffv1 video.mkv")
    ffmpeg(f"-i video.mkv -vf settb=1001/24000,setpts=N,fps=24000/1001,telecine=first_field={field},setfield={field[0]}ff -flags +ildct+ilme -c:v {codec} {name}")
    video, seen = as_seen("video.mkv"), as_seen(name)
    assert [int(np.abs(video - frame).mean(axis=(1, 2, 3)).argmin()) for frame in seen] == list(range(48))
    assert np.abs(video - seen).mean() < 3
    assert np.array_equal(as_seen(name, "--frames", "37-41"), seen[37:42])
    cli(f"convert {name} {SAME} -o o.mp4")
    assert probe("o.mp4")["streams"][0]["r_frame_rate"] == "24000/1001"


def test_interlaced_video_keeps_every_frame() -> None:
    ffmpeg(f"-loop 1 -framerate 60000/1001 -i {SAMPLE} -vf scale=400:300,crop=128:96:2*n:90,interlace "
           "-r 30000/1001 -frames:v 30 -flags +ildct+ilme -c:v mpeg2video -q:v 2 in.mpg")
    assert len(as_seen("in.mpg")) == 30


def test_a_sequence_has_the_bits_of_its_richest_frame() -> None:
    tool("convert -size 300x8 xc:black s.1.tif")
    tool("convert s.1.tif -depth 8 s.1.tif")
    tool("convert -size 8x300 gradient:black-gray10 -rotate 90 -depth 16 s.2.tif")
    cli(f"convert s.%d.tif {SAME} -o o/s.%d.tif")
    assert len(np.unique(floats("o/s.2.tif", "R"))) == 300


def test_overscan_comes_back_and_moves_with_the_picture() -> None:
    tool("oiiotool --pattern fill:left=0,0,0:right=1,1,1 221x60 3 --origin -10-5 --fullsize 200x50+0+0 -d float -o in.exr")
    cli(f"convert in.exr {SAME} -o same.exr")
    tool("oiiotool --fail 1e-6 in.exr same.exr --diff")
    Image.new("L", (200, 50), 255).save("near.png")
    cli("convert in.exr --depth near.png --for compositor --set stereo.parallax=4 -o views.exr")
    assert "221 x   60" in output_of("oiiotool --info views.exr")
    tool("oiiotool views.exr --origin +0+0 --fullpixels -o whole.exr")
    for channel in ("R", "right.R"):
        row = floats("whole.exr", channel)[2, 5:-5, 0]
        assert np.allclose(np.diff(row), 1 / 220, atol=1e-4) and abs(row[0] - 5 / 220) > 1 / 220
    assert "overscan" in cli(f"convert in.exr {SAME} -o o.png").stderr


def test_a_log_scan_keeps_its_label() -> None:
    photo()
    ffmpeg("-i photo.png -pix_fmt gbrp10le in.dpx")
    scan = bytearray(Path("in.dpx").read_bytes())
    scan[801] = 3
    Path("in.dpx").write_bytes(scan)
    cli(f"convert in.dpx {SAME} -o o.dpx")
    assert tags("o.dpx")["TransferCharacteristic"] == 3
    assert "logarithmic" in cli(f"convert in.dpx {SAME} -o o.png").stderr


def test_a_spheres_pose_and_its_projection_in_quicktime() -> None:
    photo("in.jpg", (128, 64))
    tool("exiftool -q -overwrite_original -XMP-GPano:ProjectionType=equirectangular -XMP-GPano:PoseRollDegrees=7.5 in.jpg")
    cli("convert in.jpg --method ramp -o o.jpg")
    assert tags("o.jpg")["PoseRollDegrees"] == 7.5
    ffmpeg("-f lavfi -i testsrc2=s=128x64:d=0.12 in.mp4")
    cli("convert in.mp4 --sphere --method ramp -o o.mov")
    side_data = probe("o.mov")["streams"][0]["side_data_list"]
    assert {data.get("projection", data.get("type")) for data in side_data} == {"equirectangular", "top and bottom"}
    assert len(decode("o.mov")) == 3


@pytest.mark.parametrize("near, far", [(0.5, 0.05), (2, 20)])
def test_nukes_depth_and_distances_under_its_name(near: float, far: float) -> None:
    photo()
    tool(f"oiiotool --pattern fill:left={near}:right={far} 120x80 1 --chnames depth.Z -d float -o z.exr")
    cli("depth photo.png --depth z.exr -o d.png")
    assert read("d.png")[40, 5] > read("d.png")[40, 115]


def test_an_exr_of_two_views_gives_the_first_ones_depth() -> None:
    photo()
    cli("convert photo.png --method ramp --for compositor -o views.exr")
    assert len(re.findall(r"\.left\.", output_of("oiiotool --info -v views.exr"))) == len(re.findall(r"\.right\.", output_of("oiiotool --info -v views.exr")))
    tool("oiiotool --pattern fill:left=2,9:right=9,2 120x80 2 --chnames Z,Depth.right.Z "
         "--attrib:type=string[2] multiView '\"left\",\"right\"' -d float -o z.exr")
    cli("depth photo.png --depth z.exr -o d.png")
    assert read("d.png")[40, 5] > read("d.png")[40, 115]


def test_defaults_that_play() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.12 -pix_fmt yuv420p10le -vf setparams=color_primaries=bt2020:color_trc=smpte2084 -c:v ffv1 in.mkv")
    cli("convert in.mkv --method ramp --format sbs -o hdr.mp4")
    assert probe("hdr.mp4")["streams"][0]["color_transfer"] == "smpte2084"
    for out, pixels in (("a.mp4", "yuv420p"), ("a.mov", "yuv420p"), ("a.webm", "yuv420p"), ("a.mkv", "yuv444p"), ("b.mp4 --chroma 444", "yuv444p")):
        cli(f"convert in.mkv --method ramp -o {out}")
        assert probe(out.split()[0])["streams"][0]["pix_fmt"] == pixels


def test_two_layers_are_stereo_already() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.12 in.mov")
    add_box("in.mov", b"avc1", b"vexu", b"\0\0\0\x15eyes\0\0\0\x0dstri\0\0\0\0\3")
    assert "stereo already" in cli(f"convert in.mov {SAME} -o o.mp4", status=1).stderr


def test_a_dpx_keeps_the_timecode() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=32x32:d=0.08 -timecode 10:20:30:14 in.mov")
    cli(f"convert in.mov {SAME} -o o/s.%d.dpx")
    assert probe("o/s.1.dpx", "-show_frames")["frames"][0]["tags"]["timecode"] == "10:20:30:15"
    assert np.array_equal(decode("o/s.1.dpx")[0], as_seen("in.mov")[1])


def test_a_timecode_above_30_frames_comes_back_from_exr() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=32x32:r=60:d=0.05 -timecode 10:00:00:57 in.mov")
    cli(f"convert in.mov {SAME} -o o/s.%d.exr")
    cli(f"convert o/s.%d.exr {SAME} -o o.mov")
    assert len(listing("o")) == 3 and probe("o.mov")["streams"][0]["tags"]["timecode"] == "10:00:00:57"


def test_tags_that_change_in_place_reach_the_cache() -> None:
    ffmpeg(f"-loop 1 -i {SAMPLE} -vf scale=96:64,setsar=1 -frames:v 2 in.mp4")
    tool("touch -d 2020-01-01 in.mp4")
    cli("depth in.mp4 --method cues -o before/")
    tool("exiftool -q -P -overwrite_original_in_place -Rotation=180 in.mp4")
    cli("depth in.mp4 --method cues -o cached/")
    cli("depth in.mp4 --method cues --no-cache -o fresh/")
    assert np.array_equal(read("cached/00001.png"), read("fresh/00001.png"))


def test_interleaved_rows_keep_the_pictures_shape() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=96x48:d=0.08 in.mp4")
    cli("convert in.mp4 --method ramp --format interleaved -o o.mkv")
    shown = re.search(r'"display_dimensions": "(\d+)x(\d+)"', output_of("mkvmerge -J o.mkv"))
    assert shown and int(shown[1]) == 2 * int(shown[2])


def test_an_encrypted_video_is_called_so() -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=64x48:d=0.12 -encryption_scheme cenc-aes-ctr -encryption_key {'1' * 32} -encryption_kid {'2' * 32} in.mp4")
    assert "encrypted" in cli(f"convert in.mp4 {SAME} -o o.mp4", status=1).stderr
