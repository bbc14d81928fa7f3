"""A television's frame, swapped eyes, and Apple's spatial photos."""
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, decode, ffmpeg, listing, photo, probe, read, tags, tool

FLAT = "--method ramp --effort draft --set stereo.parallax=0"
LENS, PLACE, DISPARITY = (bytes.fromhex(uuid) for uuid in (
    "22cc04c7d6d94e079d904eb6ecbaf3a3", "4363e9145b7d4aab97aebea69803b434", "de22508536cb436587432f8705e7c78a"))


def bright_box(view: np.ndarray) -> tuple[int, ...]:
    rows, columns = np.nonzero(view[..., 1] > 100)
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


@pytest.mark.parametrize("source, options, frame, across, down, shown", [
    ("1440x1080", "", (1920, 1080), 2, 1, (720, 1080)), ("1920x800", "", (1920, 1080), 2, 1, (960, 800)),
    ("1080x1920", "", (1920, 1080), 2, 1, (304, 1080)), ("321x241", "", (1280, 720), 2, 1, (479, 720)),
    ("640x480", "--format half-tb", (1280, 720), 1, 2, (960, 360)), ("640x360", "--format sbs", (1280, 720), 2, 1, (640, 360)),
    ("640x480", "--format left --codec ffv1", (1280, 720), 1, 1, (960, 720)), ("640x480", "--format interleaved", (1280, 720), 1, 1, (640, 480))])
def test_each_eye_has_its_own_bars(source: str, options: str, frame: tuple[int, int], across: int, down: int, shown: tuple[int, int]) -> None:
    ffmpeg(f"-f lavfi -i color=0xc0c0c0:s={source},format=yuv444p,scale={source} -frames:v 1 -c:v ffv1 in.mkv")
    cli(f"convert in.mkv {FLAT} --for television {options} -o out.mkv")
    (picture,) = decode("out.mkv")
    assert picture.shape[1::-1] == frame
    width, height = frame[0] // across, frame[1] // down
    expected = (width - shown[0]) / 2, (width + shown[0]) / 2, (height - shown[1]) / 2, (height + shown[1]) / 2
    boxes = {bright_box(view) for rows in np.vsplit(picture, down) for view in np.hsplit(rows, across)}
    assert len(boxes) == 1 and boxes.pop() == pytest.approx(expected, abs=2.5)
    assert picture[0, 0].max() <= 2


@pytest.mark.parametrize("size, rate, height, written", [
    ("1920x1080", "30000/1001", 1080, "30000/1001"), ("1920x1080", "50", 1080, "25/1"), ("1920x1080", "60000/1001", 1080, "30000/1001"),
    ("1920x1080", "40", 720, "40/1"), ("640x360", "60", 720, "60/1"), ("640x360", "240", 720, "60/1")])
def test_a_television_gets_a_rate_within_its_level(size: str, rate: str, height: int, written: str) -> None:
    ffmpeg(f"-f lavfi -i color=gray:s={size}:r={rate} -frames:v 12 -preset ultrafast in.mp4")
    said = cli(f"convert in.mp4 {FLAT} --for television -o out.mp4").stderr
    video = probe("out.mp4")["streams"][0]
    assert (video["height"], video["r_frame_rate"], video["level"]) == (height, written, 40)
    assert ("reduced" in said) == (video["nb_read_frames"] != "12")


def test_a_reduced_rate_keeps_time_across_pieces_and_parts() -> None:
    ffmpeg("-f lavfi -i color=s=64x36:r=180,format=gray,geq=20+4*(N-51*floor(N/51)) -f lavfi -i sine -t 1.75 -c:v ffv1 -c:a aac in.mkv")
    command = f"convert in.mkv {FLAT} --for television"
    for number, frames in enumerate(("0-100", "101-298", "299-")):
        cli(f"{command} --frames {frames} -o {number}.mp4")
    cli("join in.mkv 0.mp4 1.mp4 2.mp4 -o joined.mp4")
    cli(f"{command} -o whole.mp4")
    for name in ("joined.mp4", "whole.mp4"):
        ffmpeg(f"-i {name} -c:v copy plain.h264")
        ffmpeg("-i plain.h264 -vf scale=8:8 -fps_mode passthrough -c:v ffv1 small.mkv")
        assert decode("small.mkv")[:, 4, 2, 1] == pytest.approx(20 + 4 * (np.arange(0, 315, 3) % 51), abs=3)
        packets = probe(name, "-show_packets", "-select_streams", "v")["packets"]
        times = np.sort([float(packet["pts_time"]) for packet in packets])
        assert times - times[0] == pytest.approx(np.arange(105) / 60, abs=0.002)
    cli(f"{command} --frames 1-2 -o between.mp4")
    assert probe("between.mp4")["streams"][0]["nb_read_frames"] == "2"


@pytest.mark.parametrize("packing, axis", [("sbs", 1), ("half-sbs", 1), ("cross", 1), ("tb", 0), ("half-tb", 0)])
def test_swapped_views_change_places(packing: str, axis: int) -> None:
    photo()
    cli(f"convert photo.png --method ramp --set stereo.parallax=6 --format {packing} -o plain.png")
    cli(f"convert photo.png --method ramp --set stereo.parallax=6 --format {packing} --swap-eyes -o swapped.png")
    plain = read("plain.png")
    assert np.array_equal(read("swapped.png"), np.roll(plain, plain.shape[axis] // 2, axis)) and not np.array_equal(read("swapped.png"), plain)


def test_rows_glasses_and_pairs_can_be_swapped() -> None:
    photo()
    made = {}
    outputs = {"left.png": "--format left", "right.png": "--format right", "rows.png": "--format interleaved", "grey.png": "--format grey", "pair.mpo": ""}
    for name, options in outputs.items():
        cli(f"convert photo.png --method ramp --set stereo.parallax=6 --swap-eyes {options} -o {name}")
        made[name[:-4]] = read(name)
    assert np.array_equal(made["rows"][::2], made["right"][::2]) and np.array_equal(made["rows"][1::2], made["left"][1::2])
    for first in (made["grey"][..., 0], made["pair"][..., 1]):
        likeness = {eye: np.corrcoef(first.ravel(), made[eye][..., 1].ravel())[0, 1] for eye in ("left", "right")}
        assert likeness["right"] > likeness["left"] + 0.02


@pytest.mark.parametrize("packing, name, mode", [("half-sbs", "RL_HSBS", "right_left"), ("half-tb", "BT_HTAB", "bottom_top")])
def test_a_swapped_video_says_so(packing: str, name: str, mode: str) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=128x64 -frames:v 2 in.mp4")
    cli(f"convert in.mp4 --method ramp --format {packing} --swap-eyes --type mkv -o out/")
    assert listing("out") == [f"in_3D_{name}.mkv"]
    cli(f"join in.mp4 out/in_3D_{name}.mkv -o joined.mkv")
    cli(f"join in.mp4 out/in_3D_{name}.mkv -o joined.mp4")
    assert probe("joined.mkv")["streams"][0]["tags"]["stereo_mode"] == mode
    assert "side_data_list" not in probe("joined.mp4")["streams"][0]


def boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    while data:
        size, kind = struct.unpack_from(">I4s", data)
        yield kind, data[8:size]
        data = data[size:]


def properties_by_item(container: bytes) -> dict[int, list[tuple[bytes, bytes, bool]]]:
    parts = dict(boxes(container))
    properties, links, found = list(boxes(parts[b"ipco"])), parts[b"ipma"][8:], {}
    while links:
        item, count = struct.unpack_from(">HB", links)
        found[item] = [(*properties[(link & 127) - 1], link > 127) for link in links[3:3 + count]]
        links = links[3 + count:]
    return found


@pytest.mark.parametrize("size", [(120, 80), (1101, 601)])
def test_a_spatial_photo_holds_both_eyes(size: tuple[int, int]) -> None:
    photo(size=size)
    for name in ("out.heic", "left.png --format left", "right.png --format right"):
        cli(f"convert photo.png --method ramp --set stereo.parallax=5 -o {name}")
    tool("heif-convert out.heic eye.png")
    for number, eye in enumerate(("left", "right"), 1):
        decoded = read(f"eye-{number}.png")
        assert decoded.shape[1::-1] == (size[0] + size[0] % 2, size[1] + size[1] % 2)
        errors = decoded[:size[1], :size[0], :3] - read(f"{eye}.png")
        assert np.abs(errors).mean() < 4 and np.abs(errors.mean((0, 1))).max() < 1
    assert "stereo already" in cli("convert out.heic --method ramp -o again.png").stderr


def test_a_spatial_photo_has_apples_boxes() -> None:
    photo("a.jpg", (600, 450))
    tool("exiftool -q -overwrite_original -FocalLengthIn35mmFormat=35 a.jpg")
    cli("convert a.jpg --method ramp --for vision-pro -o out/")
    top = dict(boxes(Path("out/a.heic").read_bytes()))
    meta = dict(boxes(top[b"meta"][4:]))
    assert list(top) == [b"ftyp", b"meta", b"mdat"] and list(meta) == b"hdlr dinf pitm iinf iref iprp grpl idat iloc".split()
    zero, group, count, left, right = struct.unpack(">5I", dict(boxes(meta[b"grpl"]))[b"ster"])
    items = {struct.unpack_from(">H", entry, 4)[0]: entry[3] for _, entry in boxes(meta[b"iinf"][6:])}
    assert (zero, count, left) == (0, 2, int.from_bytes(meta[b"pitm"], "big")) and group not in items
    assert [item for item, is_hidden in items.items() if not is_hidden] == [left, right]
    properties = properties_by_item(meta[b"iprp"])
    for item, place in ((left, struct.pack(">I", 0)), (right, struct.pack(">Ii", 1, 64000))):
        apples = {body[:16]: body[16:] for kind, body, is_essential in properties[item] if kind == b"uuid" and not is_essential}
        assert (apples[PLACE], apples[DISPARITY]) == (place, bytes(4))
        # A frame of 4:3 is 34.6 mm wide.
        assert struct.unpack(">4I", apples[LENS]) == (0x1e00, pytest.approx(35 / 34.6 * 2**30, rel=0.01), 2**29, 2**29)
    (codec,) = (body for kind, body, _ in properties[1] if kind == b"hvcC")
    assert codec[1] in (1, 3), "Main, or Main Still Picture"


def test_a_spatial_photo_keeps_its_profile() -> None:
    profile = Path("/usr/share/color/icc/ghostscript/a98.icc").read_bytes()
    Image.new("RGB", (64, 48), (30, 200, 90)).save("a.png", icc_profile=profile)
    cli("convert a.png --method ramp -o out.heic")
    tool("heif-convert out.heic eye.png")
    assert profile in Path("out.heic").read_bytes() and read("eye-2.png")[24, 32, :3] == pytest.approx([30, 200, 90], abs=3)


def test_a_vision_pro_is_told_what_it_does_not_get() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=128x64 -frames:v 2 in.mp4")
    photo("ball.png", (128, 64))
    assert "no spatial video" in cli("convert in.mp4 --method ramp --for vision-pro -o out/").stderr
    cli("convert ball.png --sphere --method ramp --for vision-pro -o out/")
    assert listing("out") == ["ball_360_3D_TBF_Full_TAB.jpg", "in_3D_LRF_Full_SBS.mp4"]
    assert tags("out/ball_360_3D_TBF_Full_TAB.jpg")["ProjectionType"] == "equirectangular"
