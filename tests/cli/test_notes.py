"""What matters is said, and no option is ignored."""
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, ffmpeg, listing, photo, tool, write_map


def test_a_part_of_a_sphere_is_taken_as_flat() -> None:
    photo("a.jpg")
    tool("exiftool -q -overwrite_original -XMP-GPano:ProjectionType=equirectangular -XMP-GPano:FullPanoWidthPixels=480 -XMP-GPano:CroppedAreaImageWidthPixels=120 a.jpg")
    assert cli("convert a.jpg -o out.png --method ramp").stderr.count("as if it were flat") == 1


def add_stereo_group(path: str) -> None:
    """The meta box moves to the end of the file, where it can grow without shifting the pixels."""
    data = Path(path).read_bytes()
    start = data.index(b"meta") - 4
    (size,) = struct.unpack_from(">I", data, start)
    group = struct.pack(">I4sI4s5I", 36, b"grpl", 28, b"ster", 0, 99, 2, 1, 1)
    meta = struct.pack(">I", size + len(group)) + data[start + 4:start + size] + group
    Path(path).write_bytes(data[: start + 4] + b"free" + data[start + 8:] + meta)


def test_a_photo_that_is_stereo_already() -> None:
    photo()
    for name in ("pair.mpo", "pair.jps"):
        cli(f"convert photo.png -o {name} --method ramp")
    Path("pair.mpo").rename("two.jpg")
    Path("pair.jps").rename("beside.jpg")
    Image.open("photo.png").save("preview.jpg", "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    tool("heif-enc -o spatial.heic photo.png")
    assert cli("convert preview.jpg spatial.heic -o flat/ --method ramp").stderr.endswith("left out: further pictures (MPF).\n")
    add_stereo_group("spatial.heic")
    assert cli("depth two.jpg spatial.heic -o out/ --method ramp").stderr.count("stereo already") == 2
    assert "stereo already" in cli("convert beside.jpg -o out.png --method ramp", status=1).stderr
    cli("convert beside.jpg -o out.png --method ramp --force")


@pytest.mark.parametrize(
    "options, said",
    [("", False), ("--set stereo.parallax=3", True), ("--set stereo.parallax=3 --set comfort.screen=phone", False),
     ("--set comfort.screen=cinema", True), ("--set 'stereo.shots=1-1 9 0.5'", True), ("--set 'stereo.shots=1-1 9 0.5' --frames 2-3", False),
     ("--set stereo.parallax=9 --format rgbd", False), ("--set stereo.parallax=9 --depth shallow.png --frames 0-0", False)],
)
def test_parallax_past_the_limits(options: str, said: bool) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=96x64 -frames:v 4 in.mp4")
    write_map("shallow.png", np.full((2, 3), 0.55))
    assert ("limits of comfort" in cli(f"convert in.mp4 -o out/ --method ramp {options}").stderr) == said


@pytest.mark.parametrize(
    "command, option",
    [
        ("convert photo.png -o a.png", "--quality 50"),
        ("convert photo.png -o a.tif", "--chroma 420"),
        ("convert photo.png -o a.jpg", "--codec hevc"),
        ("convert photo.png -o a.jpg", "--no-tags"),
        ("convert photo.png -o a.jpg", "--frames 0-9"),
        ("convert photo.png -o a.jpg", "--type png"),
        ("convert photo.png -o a.mpo", "--format anaglyph"),
        ("convert photo.png -o a.gif", "--format sbs"),
        ("convert photo.png -o a.png", "--depth-is distance"),
        ("convert photo.png -o a.png --method cues", "--library starter"),
        ("convert in.mp4 -o out/", "--codec hevc"),
        ("depth in.mp4 -o a.mkv", "--quality 50"),
        ("render -o out", "--turn 2"),
        ("models list", "--overwrite"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(command: str, option: str) -> None:
    photo()
    ffmpeg("-f lavfi -i testsrc2=s=96x64 -frames:v 2 in.mp4")
    assert option.split()[0] in cli(f"{command} {option}", status=2).stderr and listing() == ["in.mp4", "photo.png"]
