"""Each measure of "evaluate" against a computation of its own."""
import glob
import json
import math
import os
import shutil
from statistics import NormalDist

import numpy as np
import pytest
from PIL import Image
from support import ROOT, cli, ffmpeg, photo, read, write_map

RUN = "evaluate set --depth-is distance --method none --json --predictions-are distance --predictions guess"
SHAPE = (80, 120)
MEASURES = ("c", "absrel", "delta1", "edges", "order", "skill", "ause", "ratio", "nll", "cover68", "cover95")


def make_set(seed: int = 1, unit: float = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """True metres, stored as millimetres, and a guess with its exact deviation, stored in that unit."""
    random = np.random.default_rng(seed)
    for folder in ("set", "guess", "doubt"):
        os.makedirs(folder, exist_ok=True)
    photo("set/a.png")
    truth = np.round(np.kron(random.uniform(1, 6, (8, 12)), np.ones((10, 10))), 3)
    deviation = truth * np.exp(random.uniform(-5.5, -2.5, SHAPE))
    guess = truth + deviation * random.normal(size=SHAPE)
    write_map("set/a_depth.png", 1000 * truth / 65535)
    np.save("guess/a.npy", np.float32(unit * guess))
    np.save("doubt/a.npy", np.float32(unit * deviation))
    return truth, guess, deviation


def row_of(options: str = "--uncertainty doubt --uncertainty-is deviation") -> dict:
    return json.loads(cli(f"{RUN} {options}").stdout)[0]


def sparsification(error: np.ndarray, distrust: np.ndarray) -> np.ndarray:
    return np.cumsum(error[np.argsort(distrust)]) / np.arange(1, error.size + 1) / error.mean()


def uncertainty_measures(error: np.ndarray, deviation: np.ndarray, spread: float) -> dict[str, float]:
    error, deviation = np.abs(error).ravel(), deviation.ravel()
    found, ideal = (sparsification(error, key)[error.size // 50:].mean() for key in (deviation, error))
    density = np.exp(-(error / deviation) ** 2 / 2) / (deviation / spread * math.sqrt(2 * math.pi))
    covers = {f"cover{share}": np.mean(error < NormalDist().inv_cdf(0.5 + share / 200) * deviation) for share in (68, 95)}
    return covers | {"ause": found - ideal, "skill": (1 - found) / (1 - ideal), "nll": -np.log(density).mean(),
                     "ratio": math.sqrt(np.mean(error ** 2) / np.mean(deviation ** 2))}


def test_a_metric_model_is_scored_as_it_is() -> None:
    truth, guess, deviation = make_set()
    expected = uncertainty_measures(guess - truth, deviation, truth.std()) | {"absrel": np.mean(np.abs(guess - truth) / truth)}
    row = row_of("--uncertainty doubt --uncertainty-is deviation --metric --depth-scale 1000")
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-3)
    assert row["cover68"] == pytest.approx(0.68, abs=0.02) and row["coverage"] == pytest.approx(np.arange(1, 101) / 100, abs=0.02)
    curve = sparsification(np.abs(guess - truth).ravel(), deviation.ravel())
    assert row["sparsification"] == pytest.approx(curve[curve.size // 100 - 1::curve.size // 100], abs=2e-3)

    make_set(unit=1.3)
    assert row_of("--metric --depth-scale 1000")["delta1"] == pytest.approx(np.mean(1.3 * guess / truth < 1.25), abs=1e-3)
    assert row_of("")["delta1"] > 0.99


def test_a_relative_model_is_fitted_in_nearness() -> None:
    truth, guess, deviation = make_set()
    real, near = 1 / truth, 1 / guess
    fitted = np.maximum(np.polyval(np.polyfit(near.ravel(), real.ravel(), 1), near), real.min())
    expected = uncertainty_measures(fitted - real, deviation * near ** 2 * real.std() / near.std(), real.std())
    row = row_of()
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=2e-3)


def test_order_counts_the_outlines_with_the_right_side_in_front() -> None:
    truth, _, _ = make_set()
    guess = truth * np.kron(np.random.default_rng(5).uniform(0.5, 2, (8, 12)), np.ones((10, 10)))
    np.save("guess/a.npy", np.float32(guess))
    real, steps = (np.concatenate([np.diff(1 / depth, axis=axis).ravel() for axis in (0, 1)]) for depth in (truth, guess))
    right = np.where(np.abs(steps) <= 0.01 * np.std(1 / guess), 0.5, real * steps > 0)
    assert 0.6 < row_of("")["order"] == pytest.approx(right[np.abs(real) > 0.25 * np.std(1 / truth)].mean())


@pytest.mark.parametrize("seed", range(4))
def test_no_score_depends_on_a_unit(seed: int) -> None:
    truth, _, _ = make_set(seed)
    plain, metric = row_of(), row_of("--uncertainty doubt --uncertainty-is deviation --metric --depth-scale 1000")
    unit, true_unit = 10 ** np.random.default_rng(seed).uniform(-6, 6, 2)
    make_set(seed, unit)
    os.remove("set/a_depth.png")
    np.save("set/a_depth.npy", np.float32(true_unit * truth))
    for before, options in ((plain, ""), (metric, f"--metric --depth-scale {true_unit / unit}")):
        after = row_of(f"--uncertainty doubt --uncertainty-is deviation {options}")
        assert [after[name] for name in MEASURES] == pytest.approx([before[name] for name in MEASURES], abs=1e-3)


def test_each_kind_of_uncertainty_says_the_same() -> None:
    _, _, deviation = make_set()
    metric = "--uncertainty doubt --metric --depth-scale 1000"
    plain = row_of(f"{metric} --uncertainty-is deviation")
    for option, values in (("", 2 * deviation), ("--uncertainty-is variance", deviation ** 2), ("--uncertainty-is log-variance", 2 * np.log(deviation))):
        np.save("doubt/a.npy", np.float32(values))
        row = row_of(f"{metric} {option}")
        assert [row[name] for name in MEASURES] == pytest.approx([plain[name] for name in MEASURES], abs=1e-3)
    np.save("doubt/a.npy", np.float32(np.exp(-deviation)))
    row = row_of(f"{metric} --uncertainty-is confidence")
    assert row["ause"] == pytest.approx(plain["ause"], abs=1e-3) and row["nll"] is None and row["coverage"] is None


def test_several_models_each_get_a_row() -> None:
    _, guess, _ = make_set()
    os.mkdir("other")
    np.save("other/a.npy", np.float32(1 / guess))
    first, second = json.loads(cli(f"{RUN} --predictions other --predictions-are nearness --uncertainty doubt --uncertainty ''").stdout)
    assert (first["method"], second["method"]) == ("guess", "other") and first["c"] == pytest.approx(second["c"], abs=1e-5)
    assert first["skill"] > 0.5 and second["skill"] is None
    assert "for each" in cli(f"{RUN} --predictions other --uncertainty doubt", status=2).stderr


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_holes_are_counted_and_named(kind: type) -> None:
    _, guess, _ = make_set()
    guess[:20] = np.nan
    np.save("guess/a.npy", kind(guess))
    done = cli(RUN)
    assert json.loads(done.stdout)[0]["missing"] == pytest.approx(0.25) and "a.npy" in done.stderr and "25 %" in done.stderr


def test_a_videos_truth_may_lie_in_another_folder() -> None:
    photo()
    ffmpeg("-loop 1 -i photo.png -frames:v 3 -c:v ffv1 video.mkv")
    os.mkdir("maps")
    for frame in (0, 2):
        write_map(f"maps/{frame:05}.png", np.tile(np.linspace(0.1, 1, 80)[:, None], 120))
    [row] = json.loads(cli("evaluate video.mkv --depth-folder maps --depth-is nearness --method ramp --json").stdout)
    assert row["pictures"] == 2 and row["c"] > 0.99


def make_pair() -> tuple[np.ndarray, np.ndarray]:
    """The two eyes, whose true disparity is the model in "guess"."""
    random = np.random.default_rng(2)
    right = np.asarray(Image.fromarray(random.integers(0, 255, (60, 80), np.uint8)).resize((320, 240), Image.BICUBIC), float)
    y, x = np.mgrid[:240, :320]
    disparity = 5 * np.sin(x / 50) * np.cos(y / 40) - 2
    left = np.array([np.interp(x[row] - disparity[row], x[row], right[row]) for row in range(240)])
    os.makedirs("guess", exist_ok=True)
    os.makedirs("set", exist_ok=True)
    np.save("guess/a.npy", np.float32(disparity))
    return np.uint8(left), np.uint8(0.8 * right + 10)


def stereo_c(name: str, options: str = "") -> float:
    shutil.copy("guess/a.npy", f"guess/{name}_depth.npy")
    [row] = json.loads(cli(f"evaluate set --method none --predictions guess --json {options}").stdout)
    assert row["pictures"] == 1 and row["absrel"] is None
    return row["c"]


@pytest.mark.parametrize("rise", [0, 5])
def test_two_files_are_a_truth_even_if_one_eye_is_higher(rise: int) -> None:
    left, right = make_pair()
    Image.fromarray(left).save("set/a_left.png")
    Image.fromarray(np.roll(right, rise, axis=0)).save("set/a_right.png")
    assert stereo_c("a_left") > 0.98


@pytest.mark.parametrize("name, is_crossed, options", [("a.jps", True, ""), ("a_SBS.jpg", False, ""), ("a_RL_SBS.jpg", True, ""), ("a.jpg", False, "--side-by-side")])
def test_a_side_by_side_pair_is_a_truth(name: str, is_crossed: bool, options: str) -> None:
    left, right = make_pair()
    Image.fromarray(np.hstack([right, left] if is_crossed else [left, right])).save(f"set/{name}", "JPEG", quality=95)
    assert stereo_c(name, options) > 0.98


def test_files_of_format_9_still_open() -> None:
    Image.fromarray(np.hstack(make_pair())).save("pair.png")
    np.save("log.npy", np.full((240, 320), np.log(0.25), np.float32))
    shutil.copy(ROOT / "tests" / "stored" / "version-9.relievo", ".")
    cli("layers version-9.relievo -o out --type npy")
    guess = np.load("guess/a.npy")
    [truth], [variance] = (glob.glob(f"out/*{name}.npy") for name in ("truth.nearness", "imported.variance"))
    assert np.load(truth).shape == guess.shape
    assert np.sqrt(np.load(variance)) == pytest.approx(255 * 0.5 / np.ptp(guess), rel=0.05)


def test_an_mpo_is_a_truth() -> None:
    left, right = (Image.fromarray(eye).convert("RGB") for eye in make_pair())
    left.save("set/a.mpo", "MPO", save_all=True, append_images=[right], quality=95)
    assert stereo_c("a") > 0.98


def test_a_spatial_photo_is_a_truth() -> None:
    left, _ = make_pair()
    Image.fromarray(left).save("left.png")
    write_map("map.png", (np.load("guess/a.npy") + 7) / 10)
    cli("convert left.png -o set/a.heic --set depth.file=map.png --set stereo.parallax=3")
    assert stereo_c("a") > 0.95


def test_eyes_that_show_different_things_are_refused() -> None:
    left, _ = make_pair()
    Image.fromarray(left).save("set/a_left.png")
    Image.fromarray(np.uint8(photo(size=(320, 240)))).save("set/a_right.png")
    assert "too few places" in cli("evaluate set --method ramp", status=1).stderr


def test_a_stereogram_holds_the_depth_and_no_picture() -> None:
    photo(size=(800, 800))
    write_map("map.png", np.pad(np.ones((100, 100)), 50))
    cli("layers photo.png -o out --method ramp --set depth.file=map.png --set stereogram.range=4")
    left, right = (read(next(os.path.join("out", name) for name in os.listdir("out") if f"stereogram.{eye}" in name))[1:800:4, 1:800:4, 0] for eye in ("left", "right"))
    assert np.array_equal(left[50:150, 50:150], right[50:150, 46:146]) and np.array_equal(left[:50, :196], right[:50, 4:])
    assert right[50:150, 50:150].mean() == pytest.approx(127.5, abs=5) and np.mean(left[50:150, 50:150] == right[50:150, 50:150]) < 0.55


def test_a_map_without_distances_is_not_taken_for_perfect() -> None:
    truth, _, _ = make_set()
    os.remove("set/a_depth.png")
    np.save("set/a_depth.npy", np.float32(1 / truth))
    np.save("guess/a.npy", np.float32(-1 / truth))
    [row] = json.loads(cli("evaluate set --depth-is nearness --method none --json --predictions guess --metric").stdout)
    assert row["delta1"] == 0 and row["absrel"] == pytest.approx(np.mean(10 * truth.max() / truth - 1), rel=1e-3)


def test_the_sky_has_no_relative_error() -> None:
    truth, _, _ = make_set()
    os.remove("set/a_depth.png")
    nearness = np.where(np.arange(SHAPE[0])[:, None] < 30, 0, 1 / truth)
    np.save("set/a_depth.npy", np.float32(nearness))
    np.save("guess/a.npy", np.float32(nearness + np.random.default_rng(1).normal(0, 1e-4, SHAPE)))
    [row] = json.loads(cli("evaluate set --depth-is nearness --method none --json --predictions guess").stdout)
    assert row["delta1"] == 1 and row["absrel"] < 1e-3


def test_only_the_order_of_confidences_counts() -> None:
    _, _, deviation = make_set()
    metric = "--uncertainty doubt --metric --depth-scale 1000 --uncertainty-is"
    plain = row_of(f"{metric} deviation")["skill"]
    for confidence in (deviation ** -4, np.where(deviation == deviation.min(), 1e9, 1 / deviation)):
        np.save("doubt/a.npy", np.float32(confidence))
        assert row_of(f"{metric} confidence")["skill"] == pytest.approx(plain, abs=2e-3)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_whole_numbers_of_uncertainty_count_the_distances_unit(kind: type) -> None:
    truth, _, _ = make_set()
    np.save("guess/a.npy", np.float32(1000 * truth + np.random.default_rng(1).normal(0, 100, SHAPE)))
    os.remove("doubt/a.npy")
    Image.fromarray(np.full(SHAPE, 100, kind)).save("doubt/a.png")
    assert row_of("--uncertainty doubt --uncertainty-is deviation --metric")["ratio"] == pytest.approx(1, abs=0.03)


def test_a_prediction_beside_the_truth_is_not_the_truth() -> None:
    truth, _, _ = make_set()
    beside = RUN.replace("guess", "set")
    assert "the truth itself: 1" in cli(beside).stderr
    np.save("set/a.npy", np.float32(1 / truth))
    assert json.loads(cli(beside).stdout)[0]["c"] < -0.8


def test_maps_that_cannot_be_what_they_are_called_are_refused() -> None:
    _, _, deviation = make_set()
    assert "its own uncertainty" in cli(f"{RUN} --uncertainty guess", status=1).stderr
    np.save("doubt/a.npy", np.float32(2 * np.log(deviation)))
    message = cli(f"{RUN} --uncertainty doubt", status=1).stderr
    assert "doubt/a.npy" in message and "log-variance" in message
    np.save("guess/a.npy", np.zeros(SHAPE, np.float32))
    assert "no number" in cli(RUN, status=1).stderr


def test_one_picture_of_a_set_finds_its_truth() -> None:
    make_set()
    photo("set/b.png")
    assert json.loads(cli(RUN.replace("set", "set/a.png")).stdout)[0]["c"] == row_of("")["c"]
