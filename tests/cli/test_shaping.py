"""What objects and strokes do to depth. The mattes and the maps are files, so every answer is known."""
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from support import ROOT, cli, ffmpeg, photo, read, write_map

Y, X = np.mgrid[:200, :300]
RADIUS = np.hypot(X - 150, Y - 100)
DISC, CORE, FAR = RADIUS < 60, RADIUS < 50, RADIUS > 75
GROUND = 0.1 + 0.3 * Y / 200
BUMPY = 0.6 + 0.0005 * (X - 150) + 0.03 * np.cos(X / 4) * np.cos(Y / 4)


@pytest.fixture(autouse=True)
def scene(own_folder: None) -> None:
    Image.fromarray(np.where(DISC[..., None], (200, 90, 40), (60, 110, 160)).astype(np.uint8)).save("photo.png")
    write_map("matte.png", DISC)
    write_map("map.png", np.where(DISC, BUMPY, GROUND))


def depth(keys: str = "", strokes: str = "", matte: str = "--matte matte.png") -> np.ndarray:
    cli(f"depth photo.png -o out.npy --overwrite --depth map.png {matte} --set 'shaping.keys={keys}' --set 'brush.strokes={strokes}'")
    return np.load("out.npy")


def video(frames: int) -> None:
    ffmpeg(f"-loop 1 -i photo.png -frames:v {frames} -c:v ffv1 video.mkv")


def video_depth(options: str) -> np.ndarray:
    cli(f"depth video.mkv -o out/ --type npy --overwrite --depth map.png {options}")
    return np.array([np.load(path) for path in sorted(Path("out").iterdir())])


def test_depth_snaps_to_the_outline_on_both_sides() -> None:
    true = np.where(DISC, 0.7, GROUND)
    write_map("map.png", ndimage.gaussian_filter(np.roll(true, 1, 1), 1.5))
    band = np.abs(RADIUS - 60) < 4
    assert np.abs(read("map.png") / 65535 - true)[band].mean() > 0.07 and np.abs(depth() - true)[band].mean() < 0.015


def test_what_crosses_in_front_stays_there() -> None:
    pole = np.abs(X - 150) < 3
    write_map("matte.png", DISC & ~pole)
    write_map("map.png", np.where(pole, 0.9, np.where(DISC, 0.6, GROUND)))
    assert depth()[pole] == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize("values, expected", [
    ("shift=0.2", BUMPY + 0.2), ("shift=-0.3", BUMPY - 0.3), ("depth=0.8", BUMPY + 0.2), ("depth=0.8 fix=0.5", BUMPY + 0.1),
    ("relief=2", 2 * BUMPY - 0.6), ("relief=0", 0.6 + 0 * X), ("flatten=1", 0.6 + 0.0005 * (X - 150)), ("attach=1", GROUND),
    ("relief=0 turn=0.24", 0.6 + 0.002 * (X - 150)), ("relief=0 lean=-0.12", 0.6 - 0.001 * (Y - 100)),
    ("relief=0 round=0.8", 0.6 + 0.2 * np.sqrt(np.maximum(1 - RADIUS**2 / 3600, 0))), ("relief=0 ground=1", GROUND[162, 0] + 0 * X),
])
def test_shapes(values: str, expected: np.ndarray) -> None:
    shaped = depth(f"1 * {values}")
    assert np.abs(shaped - expected)[CORE].max() < 0.015 and np.abs(shaped - GROUND)[FAR].max() < 1e-4


def test_the_rest_goes_back() -> None:
    shaped = depth("1 * behind=0.5")
    assert np.abs(shaped - BUMPY)[CORE].max() < 1e-3 and np.abs(shaped - GROUND / 2)[FAR].max() < 1e-4


def test_an_object_at_the_front_keeps_its_relief() -> None:
    shaped = depth("1 * shift=1")[CORE]
    assert shaped.mean() > 0.94 and shaped.std() > 0.65 * BUMPY[CORE].std()


@pytest.mark.parametrize("easing, share", [("smooth", 0.15625), ("linear", 0.25), ("hold", 0)])
def test_keys_are_eased(easing: str, share: float) -> None:
    video(8)
    moved = (video_depth(f"--matte matte.png --set 'shaping.keys=1 2 {easing}; 1 6 shift=0.2'") - BUMPY)[:, CORE].mean(1)
    assert moved[[0, 2, 3, 6, 7]] == pytest.approx([0, 0, 0.2 * share, 0.2, 0.2], abs=1e-3)


def test_the_convergence_stays_on_it_even_while_it_is_hidden() -> None:
    video(5)
    for frame in range(5):
        os.makedirs("mattes", exist_ok=True)
        write_map(f"mattes/shot_{1001 + frame}.png", DISC * (frame != 2))
    options = "--depth map.png --matte mattes --set 'shaping.keys=1 0 linear depth=0.5 converge=1; 1 4 depth=0.9 converge=1'"
    for frame in (1, 2, 4):
        cli(f"layers video.mkv -o {frame} --frame {frame} --type npy --method ramp {options}")
        parallax = np.load(next(Path(str(frame)).glob("*stereo.parallax.npy")))
        assert parallax[5, 5] == pytest.approx(2 * (GROUND[5, 5] - 0.5 - 0.1 * frame), abs=0.02)


def test_hiding_and_limiting() -> None:
    video(4)
    options = "--set 'objects.list=1 frames=1-2 file=matte.png; 2 hidden file=matte.png' --set 'shaping.keys=1 * shift=0.2; 2 * shift=-0.5'"
    moved = video_depth(f"{options} --set 'brush.strokes=paint 1 5 0 frames=3- 0.1,0.5; paint 0 5 0 hidden 0.1,0.5'") - read("map.png") / 65535
    assert moved[:, 100, 150] == pytest.approx([0, 0.2, 0.2, 0], abs=1e-3) and moved[:, 100, 30] == pytest.approx([0, 0, 0, 0.75], abs=1e-3)


def test_paint_is_exact_and_soft() -> None:
    radius = 0.08 * np.sqrt(200 * 300)
    distance = np.hypot(X + 0.5 - np.clip(X + 0.5, 30, 270), Y + 0.5 - 100)
    before, hard, soft = (depth(strokes=stroke, matte="") for stroke in ("", "paint 1 8 0 0.1,0.5 0.9,0.5", "paint 1 8 0 soft=1 0.1,0.5 0.9,0.5"))
    assert (hard[distance < radius - 1] == 1).all() and (hard == before)[distance > radius + 1].all()
    assert ((soft - before) / (1 - before))[np.abs(distance - radius / 2) < 0.5] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("stroke", ["paint 1 40 0", "set 1 50 0 spread=30"])
@pytest.mark.parametrize("side, allowed", [("inside", DISC), ("outside", ~DISC)])
def test_a_confined_stroke(stroke: str, side: str, allowed: np.ndarray) -> None:
    painted, near = depth(strokes=f"{stroke} {side}=1 0.5,0.5 0.5,0.9"), (RADIUS < 90) & (np.abs(RADIUS - 60) > 1.5)
    assert (painted[near & allowed] > 0.99).all() and np.array_equal(painted[~allowed], depth()[~allowed])


def test_smoothing_and_erasing() -> None:
    assert (depth(strokes="smooth 1 15 0 inside=1 0.5,0.5") - 0.6 - 0.0005 * (X - 150))[RADIUS < 20] == pytest.approx(0, abs=0.003)
    erased = depth("1 * shift=0.1", "set 0.1 20 0 0.5,0.5; erase 1 10 0 0.5,0.5")
    assert np.array_equal(erased[RADIUS < 20], depth("1 * shift=0.1")[RADIUS < 20]) and erased[100, 190] == pytest.approx(0.1, abs=0.01)


def test_each_stroke_has_its_own_spread() -> None:
    areas = [(depth(strokes=f"set 1 2 0 {spread} 0.5,0.5", matte="") > 0.9).sum() for spread in ("", "spread=3", "spread=9")]
    assert areas[0] == areas[1] and areas[2] > 6 * areas[1]


@pytest.mark.parametrize("name, how", [
    ("a.png", "-i photo.png -i matte.png -lavfi alphamerge -pix_fmt rgba"), ("a.tif", "-i matte.png -pix_fmt gray"),
    ("a.exr", "-i photo.png -i matte.png -lavfi alphamerge -pix_fmt gbrapf32le"), ("a.jpg", "-i matte.png -q:v 1"),
    ("a.mp4", "-loop 1 -i matte.png -frames:v 3 -pix_fmt yuv420p -crf 8"),
    ("a.mov", "-loop 1 -i photo.png -loop 1 -i matte.png -lavfi alphamerge -frames:v 3 -c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le"),
])
def test_mattes_as_other_programs_write_them(name: str, how: str) -> None:
    video(3)
    ffmpeg(f"{how} {name}")
    cli(f"matte video.mkv --matte {name} -o out/", RELIEVO_MODELS="none")
    assert np.abs(read("out/00002.png") / 65535 - DISC).mean() < 0.003


def test_a_wrong_matte_is_named() -> None:
    write_map("square.png", np.ones((50, 50)))
    for name, cause in (("photo.png", "in colour"), ("square.png", "another shape"), ("gone.png", "gone.png")):
        assert cause in cli(f"depth photo.png -o out.png --method ramp --matte {name}", status=1).stderr
    assert "never replaced" in cli("matte photo.png --matte matte.png -o matte.png --overwrite", status=1).stderr


def test_a_matte_moves_with_its_project() -> None:
    os.mkdir("work")
    name = "work/a b;%c.png"
    shutil.move("photo.png", "work")
    shutil.move("matte.png", name)
    cli("project work/photo.png -o work/a.relievo --matte", name)
    os.rename("work", "moved")
    cli("matte moved/a.relievo -o out.png")
    assert np.array_equal(read("out.png") > 0, DISC)


def test_files_of_format_3_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-3.relievo", ".")
    ffmpeg("-f lavfi -i smptebars=s=300x200 -frames:v 3 -c:v ffv1 film.mkv")
    cli("depth version-3.relievo -o out/ --type npy")
    first, last = np.load("out/00000.npy"), np.load("out/00002.npy")
    assert (first[100, 150], last[100, 150], first[180, 20]) == pytest.approx((0.5, 0.9, 1), abs=0.01)
    cli("matte version-3.relievo -o mattes/ --set matte.object=2")
    assert read("mattes/00001.png")[30, [60, 150]] / 65535 == pytest.approx([1, 0], abs=0.01)


def test_objects_stay_with_their_own_picture() -> None:
    photo("other.png", (300, 200))
    cli("project photo.png -o a.relievo --method ramp --matte matte.png --set 'shaping.keys=1 * shift=0.3'")
    assert "left out" in cli("depth other.png --project a.relievo -o out.png").stderr
