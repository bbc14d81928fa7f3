"""Picking and following objects with the real network, on scenes whose masks are known."""
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SAMPLE, cli, decode, ffmpeg, photo, read

WIDTH, HEIGHT = 320, 180
Y, X = np.mgrid[:HEIGHT, :WIDTH]
BACKDROP = np.stack([70 + 25 * np.sin(X / 17) * np.cos(Y / 11), 120 + Y / 4 + 20 * np.sin((X + Y) / 13), 150 + 30 * np.cos(X / 23)], 2)


def ball(centre: float, row: float = 100) -> np.ndarray:
    return np.hypot(X - centre, Y - row) < 30


def scene(centre: float, wall: np.ndarray | None = None) -> np.ndarray:
    skin = np.stack([235 + 0 * X, 110 + 35 * np.sin((X - centre) / 4) * np.sin(Y / 4), 40 + 0 * X], 2)
    picture = np.where(ball(centre)[..., None], skin, BACKDROP)
    return (picture if wall is None else np.where(wall[..., None], 60 + 12 * np.sin(Y / 3)[..., None], picture)).astype(np.uint8)


def write_video(frames: list[np.ndarray]) -> None:
    np.array(frames).tofile("frames.raw")
    ffmpeg(f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -i frames.raw -c:v ffv1 video.mkv")


def box(frame: int, centre: float) -> str:
    return f"{frame}:{(centre - 31) / WIDTH:.3f},{69 / HEIGHT:.3f},{(centre + 31) / WIDTH:.3f},{131 / HEIGHT:.3f}"


def mattes(options: str) -> np.ndarray:
    cli(f"matte video.mkv -o out.mkv --overwrite {options}")
    return decode("out.mkv", "gray16le")[..., 0] / 65535


def overlap(matte: np.ndarray, mask: np.ndarray) -> float:
    return ((matte > 0.5) & mask).sum() / ((matte > 0.5) | mask).sum()


def test_it_is_followed_both_ways_to_the_ends_of_its_shot() -> None:
    other_shot = np.asarray(Image.open(SAMPLE).resize((WIDTH, HEIGHT)))
    write_video([other_shot] * 3 + [scene(60 + 7 * step) for step in range(27)] + [other_shot] * 3)
    found = mattes(f"--object {box(12, 123)}")
    assert min(overlap(found[3 + step], ball(60 + 7 * step)) for step in range(27)) > 0.88
    assert not found[:3].any() and not found[30:].any()
    cli(f"matte video.mkv -o sought.png --frames 25-25 --object {box(12, 123)}")
    assert np.array_equal(read("sought.png") / 65535, found[25])


def test_it_is_found_again_behind_a_wall_and_from_outside_the_frame() -> None:
    wall = np.abs(X - 170) < 45
    centres = [*range(60, 380, 16), *range(380, 260, -16)]
    write_video([scene(centre, wall) for centre in centres])
    found = mattes(f"--object {box(0, 60)}")
    assert found[centres.index(172)].mean() < 0.002 and found[centres.index(380)].mean() < 0.002
    assert overlap(found[centres.index(252)], ball(252)) > 0.85 and overlap(found[-1], ball(centres[-1])) > 0.85


def test_a_correction_changes_only_the_frames_that_are_nearer_to_it() -> None:
    second = ball(260, 60)
    write_video([np.where(second[..., None], np.uint8([250, 240, 90]), scene(60 + 3 * step)) for step in range(12)])
    plain = mattes(f"--object {box(0, 60)}")
    added = mattes(f"--set 'objects.list=1 box:{box(0, 60)} add:10:{260 / WIDTH},{60 / HEIGHT:.3f}'")
    assert np.array_equal(added[:6], plain[:6]) and plain[10][second].mean() < 0.01
    assert overlap(added[10], ball(90) | second) > 0.85 and overlap(added[8], ball(84) | second) > 0.8


def test_boxes_and_clicks_on_a_photo() -> None:
    second = ball(250, 60)
    Image.fromarray(np.where(second[..., None], np.uint8([250, 240, 90]), scene(90))).save("photo.png")
    clicks = "3 add:0:0.28,0.55 add:0:0.78,0.33; 4 box:0:0.18,0.15,0.88,0.73 add:0:0.78,0.33 remove:0:0.28,0.55"
    cli(f"layers photo.png -o out --type npy --method ramp --set 'objects.list={clicks}' --object {box(0, 90)}")
    masks = [np.load(path) for path in sorted(Path("out").glob("*matting.mattes*"))]
    assert min(overlap(matte, mask) for matte, mask in zip(masks, (ball(90) | second, second, ball(90)), strict=True)) > 0.85


def test_the_sliders_of_the_track_and_the_matte() -> None:
    write_video([scene(60 + 2 * step + 25 * (step % 4 == 2)) for step in range(5)])
    scores = [overlap(mattes(f"--object {box(0, 60)} {options}")[2], ball(89))
              for options in ("--set objects.agreement=1", "--set objects.closest=16 --set matting.belief=0 --set matting.reach=8")]
    assert scores[0] > 0.9 and scores[0] > scores[1]


@pytest.mark.parametrize("text", ["0:0.2,0.2,1.2,0.8", "0:-0.1,0.2,0.5,0.8", "0:0.6,0.2,0.4,0.8", "1:0.2,0.2,0.6,0.8", "0:0.2,0.2,0.6", "0:20,10,90,70"])
@pytest.mark.parametrize("command", ["convert -o a.png", "matte -o a.png", "layers -o a", "project -o a.relievo"])
def test_a_wrong_box_is_a_usage_error(command: str, text: str) -> None:
    photo()
    cli(f"{command} photo.png --object {text}", status=2)
    assert os.listdir() == ["photo.png"]


def test_without_the_model_nothing_is_exported() -> None:
    photo()
    cli("project photo.png -o a.relievo --method ramp --object 0:0.2,0.2,0.6,0.8")
    assert "models fetch sam" in cli("convert a.relievo -o out.png", status=1, RELIEVO_MODELS="none").stderr
    assert "needs an object" in cli("matte photo.png -o out.png", status=2).stderr and not os.path.exists("out.png")
