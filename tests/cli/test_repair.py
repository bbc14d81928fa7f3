"""An artist's repairs, on mattes and maps that are files, so that every answer is known."""
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from support import ROOT, cli, ffmpeg, read, write_map

Y, X = np.mgrid[:200, :300]
SIZE = np.sqrt(200 * 300)
RADIUS = np.hypot(X + 0.5 - 150, Y + 0.5 - 100)
DISC = RADIUS < 60
GROUND = 0.1 + 0.3 * Y / 200
BRANCH = np.abs(Y - 100 - 0.2 * (X - 150)) < 4


@pytest.fixture(autouse=True)
def scene(own_folder: None) -> None:
    Image.fromarray(np.where(DISC[..., None], (200, 90, 40), (60, 110, 160)).astype(np.uint8)).save("photo.png")
    write_map("matte.png", DISC)
    write_map("map.png", np.where(DISC, 0.6, GROUND))


def edits(keys: str, strokes: str) -> str:
    return f"--matte matte.png --set 'shaping.keys={keys}' --set 'brush.strokes={strokes}'"


def matte(keys: str = "", strokes: str = "") -> np.ndarray:
    cli(f"matte photo.png -o out.png --overwrite {edits(keys, strokes)}")
    return read("out.png") / 65535


def depth(keys: str = "", strokes: str = "") -> np.ndarray:
    cli(f"depth photo.png -o out.npy --overwrite --depth map.png {edits(keys, strokes)}")
    return np.load("out.npy")


@pytest.mark.parametrize("growth", [2, 0.5, -1, -2])
def test_an_edge_grows_and_shrinks(growth: float) -> None:
    radius = 60 + growth / 100 * SIZE
    assert np.sqrt(matte(f"1 * grow={growth}").sum() / np.pi) == pytest.approx(radius, abs=0.5)
    grown = depth(f"1 * grow={growth}")
    assert np.abs(grown - 0.6)[RADIUS < radius - 2.5].max() < 0.02
    assert np.abs(grown - GROUND)[RADIUS > radius + 2.5].max() < 0.05


def test_a_feather_is_a_gaussian_in_the_matte_and_the_depth() -> None:
    expected = ndimage.gaussian_filter(DISC * 1.0, 0.01 * SIZE)
    assert np.abs(matte("1 * feather=1") - expected).max() < 0.005
    assert np.abs(depth("1 * feather=1") - (GROUND + expected * (0.6 - GROUND))).max() < 0.04


def test_a_matte_is_painted_and_erased() -> None:
    tail = np.hypot(X + 0.5 - np.clip(X + 0.5, 210, 240), Y + 0.5 - 100) < 0.03 * SIZE - 1
    hole = np.hypot(X + 0.5 - 120, Y + 0.5 - 100) < 0.05 * SIZE - 1
    strokes = "include 1 3 0 object=1 0.7,0.5 0.8,0.5; exclude 1 5 0 object=1 0.4,0.5; include 1 9 0 object=2 0.1,0.1"
    painted = matte(strokes=strokes)
    untouched = ndimage.distance_transform_edt(~(tail | hole)) > 3
    assert (painted[tail] == 1).all() and (painted[hole] == 0).all() and np.abs(painted - DISC)[untouched].max() < 1e-3
    shaped = depth(strokes=strokes)
    assert shaped[tail] == pytest.approx(0.6, abs=0.02) and shaped[hole] == pytest.approx(GROUND[hole], abs=0.05)
    assert np.abs(matte(strokes=f"{strokes}; erase 1 50 0 0.6,0.5") - DISC).max() < 1e-3
    assert "object=1" in cli(f"matte photo.png -o bad.png {edits('', 'include 1 3 0 0.5,0.5')}", status=2).stderr


def test_repairs_follow_the_shot() -> None:
    """The camera pans by three pixels a frame, and the matte's file misses a part of the subject."""
    texture = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(200, 300, 3)), (2, 2, 0))
    for folder in ("video", "mattes"):
        Path(folder).mkdir()
    for frame in range(9):
        Image.fromarray(np.roll(128 + 400 * texture, 3 * frame, 1).clip(0, 255).astype(np.uint8)).save(f"video/{frame:05}.png")
        write_map(f"mattes/{frame:05}.png", np.roll(DISC, 3 * frame, 1))
    ffmpeg("-i video/%05d.png -c:v ffv1 video.mkv")
    cli("matte video.mkv -o out/ --matte mattes --set 'brush.strokes=include 1 4 0 object=1 0.1,0.2' --set 'shaping.keys=1 0 linear; 1 8 grow=2'")
    for frame in (0, 4, 8):
        alpha = read(f"out/{frame:05}.png") / 65535
        dab = alpha * (X < 80) * (Y < 70)
        assert (dab * X).sum() / dab.sum() == pytest.approx(29.5 + 3 * frame, abs=1)
        assert np.sqrt((alpha - dab).sum() / np.pi) == pytest.approx(60 + frame / 400 * SIZE, abs=0.5)


@pytest.mark.parametrize("values", ["shift=0.2", "round=1", "shift=1 round=1", "behind=0.5", "turn=0.4"])
def test_what_covers_an_object_stays_in_front(values: str) -> None:
    write_map("matte.png", DISC & ~BRANCH)
    write_map("map.png", np.where(BRANCH, 0.68, np.where(DISC, 0.6, GROUND)))
    shaped = depth(f"1 * {values}")
    for x in range(100, 201, 5):
        y = round(100 + 0.2 * (x - 150))
        assert shaped[y, x] > max(shaped[y - 6, x], shaped[y + 6, x]) + 0.01
    along = shaped[np.rint(100 + 0.2 * (X[0] - 150)).astype(int), X[0]]
    assert np.abs(np.diff(along)).max() < 0.03
    clear = (RADIUS > 70) & ~ndimage.binary_dilation(BRANCH)
    assert shaped[clear] == pytest.approx((0.5 if "behind" in values else 1) * GROUND[clear], abs=1e-3)
    if values == "shift=0.2":
        assert shaped[70, 150] == pytest.approx(0.8, abs=0.01)
    if values == "round=1":
        assert shaped[93, 150] == pytest.approx(0.85, abs=0.03)


@pytest.mark.parametrize("values", ["", "shift=0.2"])
def test_a_cover_stays_whole_where_the_depth_misses_it(values: str) -> None:
    write_map("matte.png", DISC & ~BRANCH)
    write_map("map.png", np.where(BRANCH & (np.abs(X - 150) > 12), 0.68, np.where(DISC, 0.6, GROUND)))
    shaped = depth(values and f"1 * {values}")
    for x in range(130, 171, 2):
        y = round(100 + 0.2 * (x - 150))
        assert shaped[y, x] > max(shaped[y - 6, x], shaped[y + 6, x]) + 0.01


def test_sloping_ground_is_no_cover() -> None:
    ramp = Y / Y.max()
    write_map("matte.png", DISC)
    write_map("map.png", ramp)
    assert depth("1 * shift=0.15")[RADIUS > 70] == pytest.approx(ramp[RADIUS > 70], abs=2e-3)


def test_a_push_is_a_dome() -> None:
    pushed = depth(strokes="nearer 0.2 5 0 0.5,0.5")[100, 150:] - 0.6
    distance = np.arange(60) / (1 + 3 * 0.05 * SIZE)
    assert pushed[:55] == pytest.approx(0.2 * np.where(distance < 1, 1 - 3 * distance**2 + 2 * distance**3, 0)[:55], abs=0.01)
    assert depth(strokes="nearer 0.2 5 0 soft=0 0.5,0.5")[100, 150:163] == pytest.approx(0.8, abs=1e-3)


@pytest.mark.parametrize("tool, low, high", [("nearer", 0, 1.4), ("farther", -0.2, 1)])
def test_a_push_makes_room(tool: str, low: float, high: float) -> None:
    before, pushed = depth(), depth(strokes=f"{tool} 0.8 5 0 0.5,0.5")
    assert pushed[RADIUS > 45] == pytest.approx((before[RADIUS > 45] - low) / (high - low), abs=2e-3)
    assert ((pushed == 0) | (pushed == 1)).sum() < 10


def test_a_push_of_format_7_keeps_its_plateau() -> None:
    cli("project photo.png -o new.relievo --depth map.png --set 'brush.strokes=nearer 0.2 5 0 0.5,0.5'")
    Path("old.relievo").write_text(Path("new.relievo").read_text().replace("version=9", "version=7"))
    cli("depth old.relievo -o old.npy")
    assert np.load("old.npy")[100, 150:163] == pytest.approx(0.8, abs=1e-3)


def test_files_of_format_8_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-8.relievo", ".")
    cli("matte version-8.relievo -o out.png")
    alpha = read("out.png") / 65535
    assert alpha[100, 240] > 0.99 and alpha[100, 120] < 0.01 and 0.6 < alpha[38, 150] < 0.9 and 0.1 < alpha[37, 150] < 0.5
    cli("depth version-8.relievo -o out.npy")
    assert np.load("out.npy")[180, 30] - GROUND[180, 30] == pytest.approx(0.2, abs=0.01)


def test_a_dome_ignores_colour_and_ends_at_a_step() -> None:
    spotted = np.array(Image.open("photo.png"))
    spotted[95:105, 190:196] = 0
    Image.fromarray(spotted).save("photo.png")
    moved = depth(strokes="nearer 0.2 5 0 0.66,0.5") - depth()
    assert np.abs(np.diff(moved[100, 150:208])).max() < 0.012 and moved[100, 193] > 0.18
    assert np.abs(moved[RADIUS > 62]).max() < 1e-3
