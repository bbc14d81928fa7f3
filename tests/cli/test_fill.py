"""The second eye against scenes whose layers are known, so that its true view can be composited."""
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from support import cli, ffmpeg, floats, read, tool, write_map

WIDTH, HEIGHT, SHIFT = 400, 240, 12
RIGHT = "--format right --set stereo.parallax=3 --set stereo.convergence=0 --set stereo.eyes=right --force --overwrite"
Y, X = np.mgrid[:HEIGHT, :WIDTH]
Layer = tuple[np.ndarray, np.ndarray, float]  # Colour, alpha and nearness.


def mottled(seed: int, mean: Sequence[float], contrast: float, scale: float = 1.5, width: int = WIDTH) -> np.ndarray:
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(HEIGHT, width)), scale)
    return np.clip(np.array(mean) + contrast * noise[..., None] / noise.std(), 0.02, 0.98)


def disc(x: float, radius: float = 60, softness: float = 3) -> np.ndarray:
    return np.clip(0.5 + (radius - np.hypot(X - x, Y - HEIGHT / 2)) / softness, 0, 1)


def view(ground: np.ndarray, layers: list[Layer], shift: int = 0) -> np.ndarray:
    light = ground ** 2.2
    for colour, alpha, nearness in layers:
        colour, alpha = (np.roll(values, -round(shift * nearness), 1) for values in (colour, alpha[..., None]))
        light = alpha * colour ** 2.2 + (1 - alpha) * light
    return np.rint(255 * light ** (1 / 2.2))


def save(path: str | Path, values: np.ndarray) -> None:
    Image.fromarray(values.astype(np.uint8)).save(path)


def write_scene(ground: np.ndarray, layers: list[Layer], picture: str = "left.png", depth: str = "near.png", grown: int = 0) -> None:
    save(picture, view(ground, layers))
    nearness = np.max([(alpha >= 0.5) * near for _, alpha, near in layers], 0)
    write_map(depth, np.roll(nearness, grown, 1))


def right_view(options: str = "") -> np.ndarray:
    cli(f"convert left.png --depth near.png -o right.png {RIGHT} {options}")
    return read("right.png")


def error(made: np.ndarray, truth: np.ndarray, where: np.ndarray) -> float:
    return float(np.sqrt(((made - truth)[where] ** 2).mean()))


def hole_of(alpha: np.ndarray) -> np.ndarray:
    return (alpha > 0.99) & (np.roll(alpha, -SHIFT, 1) < 0.01)


def roughness(values: np.ndarray, where: np.ndarray) -> float:
    return float(np.abs(np.diff(values, axis=1))[where[:, 1:] & where[:, :-1]].mean())


@pytest.mark.parametrize("misplaced", [0, 2, -2])
def test_a_soft_outline_leaves_no_fringe(misplaced: int) -> None:
    """The subject moves from a green ground onto a blue one, where any green that it dragged along would show."""
    ground = np.where(X[..., None] < 135, [0.2, 0.3, 0.9], [0.2, 0.8, 0.3])
    layers = [(mottled(1, [0.8, 0.3, 0.2], 0.02), disc(200), 1.0)]
    write_scene(ground, layers, grown=misplaced)
    outlines = (abs(np.hypot(X - 200 + SHIFT, Y - HEIGHT / 2) - 60) < 4) | (abs(np.hypot(X - 200, Y - HEIGHT / 2) - 60) < 4)
    layered, plain = (error(right_view(options), view(ground, layers, SHIFT), outlines) for options in ("", "--set stereo.fill=blend"))
    assert layered < 0.6 * plain and layered < (14 if misplaced else 8)


def test_overlapping_surfaces_and_a_thin_pole_keep_their_order() -> None:
    pole = (abs(X - 215) < 2) * 1.0
    layers = [(mottled(1, [0.8, 0.3, 0.2], 0.02), disc(200), 0.5), (mottled(2, [0.9, 0.9, 0.2], 0.02), disc(150, 35), 1.0),
              (mottled(3, [0.1, 0.1, 0.1], 0.01), pole, 1.0)]
    ground = mottled(4, [0.3, 0.5, 0.8], 0.01)
    write_scene(ground, layers)
    difference = abs(right_view() - view(ground, layers, SHIFT)).max(2)
    assert (difference > 60).mean() < 0.002 and np.median(difference[:, 200:220]) < 5


@pytest.mark.parametrize("seed", range(3))
def test_a_hole_gets_the_grounds_colour_and_grain(seed: int) -> None:
    ground = mottled(seed, [0.3, 0.5, 0.3], 0.08, 0.7 + 0.3 * seed)
    layers = [(mottled(9, [0.9, 0.2, 0.7], 0.05), disc(200), 1.0)]
    write_scene(ground, layers)
    made, truth, hole = right_view(), view(ground, layers, SHIFT), hole_of(disc(200))
    assert abs(made[hole].mean(0) - truth[hole].mean(0)).max() < 12
    assert 0.6 < roughness(made, hole) / roughness(truth, hole) < 1.4


def test_stripes_go_on_behind() -> None:
    ground = np.repeat(0.5 + 0.3 * np.sin((Y + 0.6 * X) / 3)[..., None], 3, 2)
    layers = [(mottled(9, [0.9, 0.2, 0.2], 0.02), disc(200), 1.0)]
    write_scene(ground, layers)
    hole = hole_of(disc(200))
    assert np.corrcoef(right_view()[hole][:, 1], view(ground, layers, SHIFT)[hole][:, 1])[0, 1] > 0.8


def test_every_strength_uncovers_the_same_plate() -> None:
    write_scene(mottled(1, [0.3, 0.5, 0.3], 0.08), [(mottled(9, [0.9, 0.2, 0.7], 0.05), disc(200), 1.0)])
    cli("layers left.png --depth near.png -o layers")
    plate, hole = read(next(Path("layers").glob("*plate.colour*"))), hole_of(disc(200, softness=8))
    for options in ("", "--set stereo.parallax=5"):
        assert abs(right_view(options) - plate[..., :3])[hole].max() <= 1


def test_a_clean_plate_is_used_with_its_exposure_matched() -> None:
    ground = mottled(1, [0.4, 0.5, 0.3], 0.1)
    layers = [(mottled(9, [0.9, 0.2, 0.7], 0.05), disc(200), 1.0)]
    write_scene(ground, layers)
    save("clean.png", np.rint(230 * ground))
    assert error(right_view("--set fill.clean-plate=clean.png"), view(ground, layers, SHIFT), hole_of(disc(200))) < 2.5
    save("square.png", np.zeros((100, 100, 3)))
    assert "square.png" in cli(f"convert left.png --depth near.png -o bad.png {RIGHT} --set fill.clean-plate=square.png", status=1).stderr


def write_video(grounds: list[np.ndarray], places: list[int]) -> list[np.ndarray]:
    """Returns the true right views."""
    Path("left").mkdir()
    Path("near").mkdir()
    truths = []
    for frame, (ground, x) in enumerate(zip(grounds, places)):
        layers = [(np.roll(mottled(9, [0.9, 0.2, 0.7], 0.05), x, 1), disc(x), 1.0)]
        write_scene(ground, layers, f"left/{frame:05}.png", f"near/{frame:05}.png")
        truths.append(view(ground, layers, SHIFT))
    ffmpeg("-i left/%05d.png -c:v ffv1 left.mkv")
    return truths


def test_a_video_borrows_through_parallax_and_a_change_of_exposure() -> None:
    wide = mottled(1, [0.4, 0.5, 0.3], 0.1, 2.5, WIDTH + 100)
    speeds = np.where(Y < HEIGHT / 2, 1, 3)
    places = [150 + 5 * frame for frame in range(17)]
    truths = write_video([wide[Y, X + speeds * frame] * (1 - 0.01 * frame) for frame in range(17)], places)
    hole = hole_of(disc(places[8])) & (abs(Y - HEIGHT / 2) > 16)
    errors = []
    for window in (8, 0):
        cli(f"convert left.mkv --depth near -o right{window}/ --frames 8-8 {RIGHT} --set fill.window={window}")
        errors.append(error(read(f"right{window}/00008.png"), truths[8], hole))
    assert errors[0] < 0.4 * errors[1]
    cli(f"convert left.mkv --depth near -o all/ {RIGHT}")
    assert np.array_equal(read("all/00008.png"), read("right8/00008.png"))


def test_a_videos_edge_comes_from_the_frames_that_show_it() -> None:
    wide = mottled(1, [0.4, 0.5, 0.3], 0.1, 2.5, WIDTH + 100)
    write_video([wide[:, 3 * frame:3 * frame + WIDTH] for frame in range(12)], [200] * 12)
    cli(f"convert left.mkv --depth near -o right/ --frames 2-2 {RIGHT} --set stereo.eyes=left --format left --set stereo.parallax=1 --set stereo.convergence=1")
    assert abs(read("right/00002.png")[:, -4:] - 255 * wide[:, WIDTH + 6:WIDTH + 10]).mean() < 3


def test_what_no_frame_shows_holds_still_and_nothing_crosses_a_cut() -> None:
    grounds = [mottled(1, [0.3, 0.6, 0.3], 0.1, 4)] * 6 + [mottled(2, [0.2, 0.2, 0.7], 0.1, 4)] * 6
    truths = write_video(grounds, [200] * 6 + [80] * 6)
    cli(f"convert left.mkv --depth near -o right/ {RIGHT}")
    frames, hole = [read(f"right/{frame:05}.png") for frame in range(6)], hole_of(disc(200))
    assert all(np.array_equal(frame, frames[0]) for frame in frames)
    assert abs(frames[5][hole].mean(0) - truths[5][hole].mean(0)).max() < 25


def test_a_half_pixel_shift_keeps_the_grain() -> None:
    ground = np.rint(255 * mottled(1, [0.5, 0.5, 0.5], 0.08, 0.6))
    save("left.png", ground)
    write_map("near.png", np.ones((HEIGHT, WIDTH)))
    inside = abs(X - 200) < 150
    assert roughness(right_view("--set stereo.parallax=0.125"), inside) > 0.93 * roughness(ground, inside)


def test_deep_colour_gets_the_same_plate() -> None:
    write_scene(mottled(1, [0.3, 0.5, 0.3], 0.01), [(mottled(9, [0.9, 0.2, 0.7], 0.02), disc(200), 1.0)])
    tool("oiiotool left.png --colorconvert sRGB linear -d float -o left.exr")
    cli(f"convert left.exr --depth near.png -o right.exr {RIGHT}")
    assert np.percentile(abs(255 * floats("right.exr").clip(0, 1) ** (1 / 2.2) - right_view()), 99) < 8
    cli("layers left.exr --depth near.png -o layers")
    assert read(next(Path("layers").glob("*plate.colour*"))).shape[:2] == (HEIGHT, WIDTH)


@pytest.mark.parametrize("blur, subject, wall", [(5, (140, 0, 40), 135), (3, (255, 250, 240), 40), (10, (10, 10, 10), 230)])
def test_a_large_photos_blur_moves_whole(blur: float, subject: tuple[int, int, int], wall: int) -> None:
    """Before a plain wall the true view is the photo, moved. The plate has half the size."""
    y, x = np.mgrid[:1600, :2400]
    alpha = 1 / (1 + np.exp(((np.hypot(x - 1200, y - 800) - 500) / blur).clip(-30, 30)))[..., None]
    left = np.rint((alpha * np.array(subject) ** 2.2 + (1 - alpha) * wall ** 2.2) ** (1 / 2.2))
    save("left.png", left)
    write_map("near.png", alpha[..., 0] > 0.5)
    assert abs(right_view() - np.roll(left, -72, 1)).max() <= 5


def test_a_hair_moves_whole_and_a_wire_stays_whole() -> None:
    y, x = np.mgrid[:800, :1000]
    head = np.hypot(x - 500, y - 400) < 200
    hair, wire = (abs(y - 300 - 0.8 * (660 - x)) < 1) & (x > 660) & (x < 700), (abs(y - 700 + 0.8 * (x - 200)) < 1) & (x < 400)
    left = np.where((head | hair | wire)[..., None], (70, 50, 40), (170, 200, 230))
    save("left.png", left)
    write_map("near.png", head)
    is_dark = right_view()[..., 1] < 125
    expected = np.roll(head | hair, -30, 1) | wire
    assert (is_dark != expected)[:, 500:].sum() < 5 and (is_dark != expected)[:, :500].sum() < 10


def test_no_seam_shows_at_the_border() -> None:
    save("left.png", np.rint(255 * mottled(1, [0.5, 0.5, 0.5], 0.15, 2)))
    write_map("near.png", np.ones((HEIGHT, WIDTH)))
    steps = np.abs(np.diff(right_view(), axis=1)).mean((0, 2))
    assert steps[-SHIFT - 1:].max() < 1.3 * steps[:-SHIFT - 1].max()


def test_a_line_is_bent_and_not_cut_where_a_step_is_unsure() -> None:
    """An imported map is a cue with a variance, which a finished one is not."""
    y, x = np.mgrid[:800, :1000]
    save("left.png", np.where((abs(x - 500) < 2)[..., None], 0, np.full(3, 255)))
    write_map("near.png", np.where(y < 50, 0, np.where(y > 750, 1, np.where(y < 400, 0.4, 0.6))))
    write_map("doubt.png", np.full((800, 1000), 0.3))
    inks = []
    for options in ("", "--set fill.stretch=0"):
        cli(f"convert left.png -o right.png {RIGHT} --set network.model=none --set grade.when=never --set imported.file=near.png "
            f"--set imported.uncertainty=doubt.png --set imported.snap=0 {options}")
        inks.append(255 - read("right.png")[300:500, 400:600, 1].astype(float))
    eased, torn = inks
    places = (eased * np.arange(200)).sum(1) / eased.sum(1)
    assert np.ptp(places) > 4 and np.abs(np.diff(places)).max() < 0.5
    assert eased.max(1).min() > 250 > torn.max(1).min()


def test_the_risk_is_where_the_errors_are() -> None:
    ground = np.where(X[..., None] < 200, 0.5, mottled(1, [0.5, 0.5, 0.5], 0.2, 2))
    layers = [(mottled(9, [0.9, 0.2, 0.7], 0.01), np.maximum(disc(100, 40), disc(300, 40)), 1.0)]
    write_scene(ground, layers)
    errors = ndimage.gaussian_filter(abs(right_view() - view(ground, layers, SHIFT)).mean(2), 4)[:, :360]
    cli("layers left.png --depth near.png -o layers --type npy")
    risk = np.load(next(Path("layers").glob("*risk.amount*")))[:, :360]
    assert risk[:, 200:].max() > 10 * risk[:, :180].max() and risk[errors > errors.max() / 2].mean() > 0.4 * risk.max()


def test_an_objects_outline_is_torn_however_small_its_step() -> None:
    write_scene(mottled(1, [0.3, 0.5, 0.3], 0.08), [(mottled(9, [0.9, 0.2, 0.7], 0.05), disc(200), 1.0)])
    cli("layers left.png -o layers --method ramp --set fill.stretch=75 --matte near.png --set 'shaping.keys=1 * shift=0.15'")
    matte = read(next(Path("layers").glob("*plate.matte*")))
    assert (matte[abs(np.hypot(X - 200, Y - HEIGHT / 2) - 56) < 1] > 0).mean() > 0.9
