"""Depth maps as renderers, sensors and other programs write them."""
import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from support import cli, ffmpeg, photo, read, tool, write_map

DISTANCE = np.tile(np.linspace(2, 10, 120), (80, 1))
NEARNESS = (1 / DISTANCE - 1 / 10) / (1 / 2 - 1 / 10)
PAINT = np.random.default_rng(1).random((3, 80, 120))


def write_exr(path: str, parts: dict[str, dict[str, np.ndarray]], corner: tuple[int, int] = (0, 0)) -> None:
    """Uncompressed, with the data window at the corner of a display window of 120 × 80."""
    def attribute(name: str, kind: str, value: bytes) -> bytes:
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    several = len(parts) > 1
    head, lines = struct.pack("<II", 20000630, 2 + 0x1000 * several), []
    for number, (name, channels) in enumerate(parts.items()):
        planes = np.array([channels[channel] for channel in sorted(channels)], "<f4")
        height, width = planes.shape[1:]
        head += attribute("channels", "chlist", b"".join(channel.encode() + struct.pack("<x4i", 2, 0, 1, 1) for channel in sorted(channels)) + b"\0")
        head += attribute("dataWindow", "box2i", struct.pack("<4i", *corner, corner[0] + width - 1, corner[1] + height - 1))
        head += attribute("displayWindow", "box2i", struct.pack("<4i", 0, 0, 119, 79)) + attribute("screenWindowCenter", "v2f", bytes(8))
        head += b"".join(attribute(field, "float", struct.pack("<f", 1)) for field in ("pixelAspectRatio", "screenWindowWidth"))
        head += b"".join(attribute(field, field, b"\0") for field in ("compression", "lineOrder"))
        if several:
            head += attribute("name", "string", name.encode()) + attribute("type", "string", b"scanlineimage") + attribute("chunkCount", "int", struct.pack("<i", height))
        head += b"\0"
        lines += [struct.pack("<i", number) * several + struct.pack("<ii", corner[1] + y, planes[:, y].nbytes) + planes[:, y].tobytes() for y in range(height)]
    head += b"\0" * several
    starts = len(head) + 8 * len(lines) + np.cumsum([0, *map(len, lines[:-1])])
    Path(path).write_bytes(head + starts.astype("<u8").tobytes() + b"".join(lines))


def depth_from(options: str) -> np.ndarray:
    photo()
    cli(f"depth photo.png -o out.npy --overwrite {options}")
    return np.load("out.npy")


@pytest.mark.parametrize(
    "parts",
    [
        {"": {"Z": DISTANCE, "R": PAINT[0], "G": PAINT[1]}},
        {"": {"ViewLayer.Normal.Z": PAINT[0], "ViewLayer.Depth.Z": DISTANCE, "ViewLayer.Combined.R": PAINT[1]}},
        {"rgba": dict(zip("RGB", PAINT)), "normal": dict(zip("XYZ", PAINT)), "z": {"Z": DISTANCE}},
        {"rgba": dict(zip("RGB", PAINT)), "Depth": {"R": DISTANCE, "G": DISTANCE, "B": DISTANCE, "A": 1 + 0 * DISTANCE}},
        {"": {"R": NEARNESS, "G": 0 * NEARNESS, "B": 0 * NEARNESS, "A": 1 + 0 * NEARNESS}},
    ],
)
def test_the_depth_in_an_exr_is_found(parts: dict[str, dict[str, np.ndarray]]) -> None:
    write_exr("a.exr", parts)
    assert np.abs(depth_from("--depth a.exr") - NEARNESS).max() < 1e-4


def test_an_exr_of_colours_is_refused() -> None:
    photo()
    write_exr("a.exr", {"": dict(zip("RGB", PAINT))})
    assert "in colour" in cli("depth photo.png -o out.png --depth a.exr", status=1).stderr


@pytest.mark.parametrize("sky", [1e10, np.inf, 0])
def test_the_sky_is_far(sky: float) -> None:
    distance = DISTANCE.copy()
    distance[10:30, 20:60] = sky
    write_exr("a.exr", {"": {"Z": distance}})
    assert np.abs(depth_from("--depth a.exr") - np.where(distance == sky, 0, 2 / DISTANCE)).max() < 1e-4


@pytest.mark.parametrize("corner", [(30, 20), (-15, -5), (100, 70)])
def test_the_data_window_is_placed(corner: tuple[int, int]) -> None:
    write_exr("a.exr", {"": {"Y": np.ones((20, 40))}}, corner)
    y, x = np.mgrid[:80, :120]
    assert np.array_equal(depth_from("--depth a.exr"), (x >= corner[0]) & (x < corner[0] + 40) & (y >= corner[1]) & (y < corner[1] + 20))


@pytest.mark.parametrize("compression", ["dwaa", "dwab", "piz"])
def test_any_compression_and_tiles(compression: str) -> None:
    write_exr("plain.exr", {"": {"Y": NEARNESS}})
    tool(f"exrmaketiled -z {compression} -t 32 32 plain.exr a.exr")
    assert np.abs(depth_from("--depth a.exr") - NEARNESS).max() < 0.03


@pytest.mark.parametrize("how", ["--depth a.png", "--set network.model=none --set imported.file=a.png"])
def test_distances_are_inverted_and_holes_filled(how: str) -> None:
    stored = DISTANCE / 10
    stored[40:44, 60:62] = 0
    write_map("a.png", stored)
    assert np.abs(depth_from(f"{how} --depth-is distance") - NEARNESS).max() < 0.03


def test_a_video_of_distances_has_one_range() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=120x80 -frames:v 3 in.mp4")
    os.mkdir("maps")
    for frame, nearest in enumerate((2, 1, 0.5)):
        write_exr(f"maps/{frame:05}.exr", {"": {"Z": np.where(np.arange(80)[:, None] < 20, nearest, DISTANCE)}})
    cli("depth in.mp4 -o out/ --depth maps --type npy")
    frames = np.array([np.load(f"out/{frame:05}.npy") for frame in range(3)])
    assert np.ptp(frames[:, 40:], axis=0).max() == 0 and frames[:, 0, 0] == pytest.approx((np.array([0.5, 1, 2]) - 0.1) / 1.9)


def test_each_picture_gets_its_own_map() -> None:
    os.mkdir("maps")
    for name, stored, value in (("a", "a", 0.2), ("b", "b_depth", 0.5), ("00000", "00000", 0.8)):
        photo(f"{name}.jpg")
        write_map(f"maps/{stored}.png", np.full((8, 12), value))
    photo("c.jpg")
    assert "no map called “c”" in cli("depth a.jpg b.jpg c.jpg 00000.jpg -o out/ --depth maps", status=1).stderr
    assert [read(f"out/{name}.png").mean() / 65535 for name in ("a", "b", "00000")] == pytest.approx([0.2, 0.5, 0.8], abs=1e-4)
    os.mkdir("other")
    photo("other/a.jpg")
    assert "earlier input" in cli("depth a.jpg other/a.jpg -o twice/ --depth maps", status=1).stderr


def test_each_video_gets_its_own_maps() -> None:
    for name in ("a", "b"):
        ffmpeg(f"-f lavfi -i {'testsrc2' if name == 'a' else 'smptebars'}=s=96x64 -frames:v 2 {name}.mp4")
    cli("depth a.mp4 b.mp4 -o maps/ --method colour")
    cli("depth a.mp4 b.mp4 -o out/ --depth maps")
    assert all(np.array_equal(read(f"out/{name}/00001.png"), read(f"maps/{name}/00001.png")) for name in "ab")
    assert "earlier input" in cli("depth a.mp4 b.mp4 -o mixed/ --depth maps/a", status=1).stderr


@pytest.mark.parametrize("stage", ["depth", "imported", "truth"])
def test_a_map_of_another_shape_is_refused(stage: str) -> None:
    photo()
    write_map("a.png", NEARNESS[:, :100])
    command = f"layers photo.png -o out --overwrite --method ramp --set {stage}.file=a.png --depth-is nearness"
    errors = cli(command, status=1).stderr
    assert "100×80" in errors and "120×80" in errors
    cli(f"{command} --set {stage}.stretch=true")


def test_rounded_and_anamorphic_shapes_are_taken() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=90x80 -vf setsar=4/3 -frames:v 1 in.mp4")
    for width, height in ((90, 80), (784, 518)):
        write_map("a.png", np.full((height, width), 0.25))
        cli("depth in.mp4 -o out.npy --overwrite --depth a.png")
        assert np.load("out.npy") == pytest.approx(np.full((80, 120), 0.25), abs=1e-4)


def test_the_grid_of_make3d_is_taken_for_its_own_pictures_alone() -> None:
    write_map("a.png", np.full((55, 305), 0.25))
    for size, status in (("60x80", 0), ("80x60", 1)):
        ffmpeg(f"-f lavfi -i testsrc2=s={size} -frames:v 1 in.png")
        cli("depth in.png -o out.png --overwrite --depth a.png", status=status)


def test_evaluate_takes_a_map_for_each_picture() -> None:
    cli("render -o scenes --count 2 --width 96 --height 72 --kind room")
    command = "evaluate scenes --depth-is distance --json --method ramp --set"
    assert "One map" in cli(f"{command} depth.file=scenes/room-1_depth.png", status=2).stderr
    assert json.loads(cli(f"{command} imported.file=scenes").stdout)[0]["c"] > 0.99


def test_strokes_work_on_a_finished_map() -> None:
    write_map("a.png", NEARNESS)
    painted = depth_from("--depth a.png --set 'brush.strokes=set 0.9 3 0 0.8,0.5'")
    assert painted[40, 96] == pytest.approx(0.9, abs=0.02) and np.abs(painted - NEARNESS)[:, :60].max() < 1e-4
    assert "takes no part" in cli("depth photo.png -o b.png --depth a.png --set 'brush.strokes=trust:height 1 3 0 0.8,0.5'").stderr


@pytest.mark.parametrize("tool_name, amount, place", [("nearer", 0.2, 0.3), ("nearer", 0.6, 0.75), ("farther", 0.9, 0.3)])
def test_a_push_keeps_relief(tool_name: str, amount: float, place: float) -> None:
    tool("convert -size 120x200 xc:gray PNG24:flat.png")
    cli("depth flat.png -o before.npy --method ramp")
    cli(f"depth flat.png -o after.npy --method ramp --set 'brush.strokes={tool_name} {amount} 4 0 0.5,{place - 0.1} 0.5,{place + 0.1}'")
    before, after = (np.load(f"{name}.npy")[int(200 * place) - 16:int(200 * place) + 16, 60] for name in ("before", "after"))
    moved = (after - before) * (1 if tool_name == "nearer" else -1)
    rest = np.diff(np.load("after.npy")[:, 0]).mean()
    assert np.diff(after) == pytest.approx(rest, rel=0.01) and rest > np.diff(before).mean() / (1 + amount) and moved.min() > 0.05
    assert amount > 0.2 or moved == pytest.approx(amount, abs=1e-3)
