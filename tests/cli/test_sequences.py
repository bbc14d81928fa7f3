"""Numbered pictures in and out, maps as other programs write them, and the compositor's EXR."""
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, decode, ffmpeg, floats, listing, output_of, photo, probe, read, tool, write_map

SAME = "--method ramp --format left --set stereo.parallax=0"


def plate(ending: str = "png", kind: str = "uint8", numbers: range = range(1001, 1005)) -> None:
    os.makedirs("plate", exist_ok=True)
    for number in numbers:
        tool(f"oiiotool --pattern noise:type=uniform:min=0:max=1:seed={number} 32x24 3 -d {kind} -o plate/shot_010.{number:04}.{ending}")


@pytest.mark.parametrize("ending, kind, name", [("dpx", "uint10", "plate/shot_010.%04d.dpx"), ("exr", "half", "plate/shot_010.####.exr"), ("tif", "uint16", "plate")])
def test_a_sequence_keeps_its_numbers(ending: str, kind: str, name: str) -> None:
    plate(ending, kind)
    cli(f"convert {SAME} -o out/eye.%04d.{ending}", name)
    assert listing("out") == [f"eye.{number}.{ending}" for number in range(1001, 1005)]
    assert np.array_equal(floats(f"out/eye.1003.{ending}"), floats(f"plate/shot_010.1003.{ending}"))
    cli("depth --method ramp --frames 1002-1003 -o maps/", name)
    assert listing("maps") == ["01002.png", "01003.png"]


def test_a_sequence_becomes_a_video_at_its_rate() -> None:
    plate()
    cli(f"convert plate {SAME} --rate 23.976 --codec ffv1 -o out.mkv")
    assert np.array_equal(decode("out.mkv")[3], read("plate/shot_010.1004.png"))
    cli("project plate/shot_010.%04d.png --rate 30000/1001 --method ramp -o a.relievo")
    cli("convert a.relievo -o out.mp4")
    assert [probe(name)["streams"][0]["r_frame_rate"] for name in ("out.mkv", "out.mp4")] == ["24000/1001", "30000/1001"]
    cli("convert out.mp4 --rate 25 -o again.mp4", status=2)


def test_what_is_wrong_with_a_sequence_is_named() -> None:
    plate()
    assert "never replaced" in cli(f"convert plate/shot_010.%04d.png {SAME} --overwrite -o plate/shot_010.####.png", status=1).stderr
    photo("plate/shot_010.1004.png")
    assert "shot_010.1004.png: This frame is 120×80" in cli(f"convert plate {SAME} -o out.mkv", status=1).stderr
    os.remove("plate/shot_010.1002.png")
    assert "Frame 1002 is missing" in cli(f"convert plate {SAME} -o out.mkv", status=1).stderr
    plate("tif")
    assert "several sequences" in cli(f"convert plate {SAME} -o out.mkv", status=1).stderr
    assert "no numbered pictures" in cli(f"convert plate/other.%04d.png {SAME} -o out.mkv", status=1).stderr


def test_a_name_with_a_percent_sign_is_still_that_file() -> None:
    expected = photo("a%04d.png")
    photo("a0001.png", (30, 20))
    cli(f"convert a%04d.png {SAME} -o b%04d.png")
    assert np.array_equal(read("b%04d.png"), expected)


def save_map(path: str, value: float) -> None:
    values = np.full((24, 32), value, "f4")
    if path.endswith("npy"):
        np.save(path, np.asfortranarray(values.astype("f2"))[None])
    elif path.endswith("exr"):
        tool(f"oiiotool --pattern constant:color={value} 32x24 1 -d half -o {path}")
    else:
        Image.fromarray(values if path.endswith("tif") else np.round(values * 255).astype("u1")).save(path)


@pytest.mark.parametrize("name, first", [("{:05}.png", 1), ("z_{:04}.exr", 0), ("{}.tif", 8), ("frame{:03}_v2.jpg", 1001), ("{:06}_depth.npy", 1)])
def test_maps_as_other_programs_write_them(name: str, first: int) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=32x24 -frames:v 4 in.mkv")
    os.mkdir("maps")
    for frame in range(4):
        save_map("maps/" + name.format(first + frame), frame / 4)
    cli("depth in.mkv --depth maps -o out/")
    assert [read(f"out/{frame:05}.png").mean() / 65535 for frame in range(4)] == pytest.approx([0, 0.25, 0.5, 0.75], abs=0.005)


@pytest.mark.parametrize("numbers", [range(1, 4), range(0, 5)])
def test_an_ambiguous_count_gets_a_message(numbers: range) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=32x24 -frames:v 4 in.mkv")
    os.mkdir("maps")
    for number in numbers:
        save_map(f"maps/z{number}.png", 0.5)
    assert "not clear which" in cli("depth in.mkv --depth maps -o out/", status=1).stderr


def test_one_exr_for_a_compositor() -> None:
    photo(size=(100, 40))
    square = np.zeros((40, 100))
    square[10:30, 40:60] = 1
    write_map("square.png", square)
    stereo = "photo.png --depth square.png --matte square.png --set stereo.parallax=8 --set stereo.convergence=0"
    cli(f"convert {stereo} --for compositor -o both.exr")
    cli(f"convert {stereo} --format right -o right.exr")
    assert 'multiView: "left", "right"' in output_of("oiiotool --info -v both.exr")
    assert np.array_equal(floats("both.exr", "right.R,right.G,right.B"), floats("right.exr"))
    left = floats("both.exr", "depth.left.Z,matte1.left.A,disparityL.left.x,ViewLayer.Depth.left.Z,holes.left.A,uncertainty.left.Y")[20]
    right = floats("both.exr", "depth.right.Z,matte1.right.A,disparityR.right.x,ViewLayer.Depth.right.Z,holes.right.A")[20]
    assert left[62] == pytest.approx([1, 1, -8, 1, 0, 0]) and left[20] == pytest.approx([0, 0, 0, 100, 0, 0])
    assert right[37] == pytest.approx([1, 1, 8, 1, 0]) and left[41, 4] == right[58, 4] == 1
    cli("depth photo.png --depth both.exr -o again.png")
    assert read("again.png")[20, 50] > 65000 > 500 > read("again.png")[20, 20]


def test_timecode_is_kept() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=32x24:r=25 -frames:v 8 -timecode 10:20:30:22 in.mov")
    for out in ("out.mov", "out.mp4", "out.mkv"):
        assert not cli(f"convert in.mov {SAME} --frames 5-7 -o {out}").stderr
        assert "10:20:31:02" in str(probe(out))
    cli("convert in.mov --method ramp --for compositor -o views/")
    assert "10:20:31:02" in output_of("oiiotool --info -v views/00005.exr")
    cli(f"convert views {SAME} -o back.mov")
    assert "10:20:30:22" in str(probe("back.mov")) and probe("back.mov")["streams"][0]["r_frame_rate"] == "25/1"


@pytest.mark.parametrize("name", ["a.exr", "a.dpx", "a.npy"])
def test_damaged_files_get_a_clear_error(name: str) -> None:
    photo(size=(32, 24))
    if name == "a.npy":
        save_map(name, 0.5)
    else:
        tool(f"oiiotool photo.png -o {name}")
    Path(name).write_bytes(Path(name).read_bytes()[:-500])
    assert "truncated" in cli(f"depth {'photo.png --depth' if name == 'a.npy' else ''} {name} -o out.png", status=1).stderr
