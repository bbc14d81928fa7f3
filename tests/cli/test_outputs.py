"""The further kinds of picture, and the tools for finishing, each against another reader or a closed form."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from scipy.interpolate import PchipInterpolator
from support import cli, ffmpeg, listing, photo, read, write_map

STRONG = "--method ramp --set stereo.parallax=10"
RAMP = np.tile(np.linspace(0, 1, 120), (80, 1))


def exiftool(arguments: str) -> str:
    return subprocess.run(["exiftool", *arguments.split()], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def views() -> list[np.ndarray]:
    photo()
    cli(f"convert photo.png -o sbs.png --format sbs {STRONG}")
    return np.hsplit(read("sbs.png"), 2)


def test_jps_has_the_right_eye_first(views: list[np.ndarray]) -> None:
    cli(f"convert photo.png -o out.jps {STRONG}")
    assert np.abs(read("out.jps") - np.hstack(views[::-1])).mean() < 4
    assert "Side By Side" in exiftool("-JPS:all out.jps")


def test_mpo_has_the_left_eye_first(views: list[np.ndarray]) -> None:
    cli(f"convert photo.png -o out.mpo {STRONG}")
    for frame, view in zip(ImageSequence.Iterator(Image.open("out.mpo")), views, strict=True):
        assert np.abs(np.asarray(frame) - view).mean() < 4
    assert exiftool("-a -MPImageType out.mpo").count("Multi-frame Disparity") == 2


def test_a_wiggle_swings_there_and_back(views: list[np.ndarray]) -> None:
    cli(f"convert photo.png -o out.gif {STRONG}")
    frames = [np.asarray(frame.convert("RGB")).astype(float) for frame in ImageSequence.Iterator(Image.open("out.gif"))]
    assert len(frames) == 20 and np.array_equal(frames[1], frames[19]) and Image.open("out.gif").info["loop"] == 0
    assert np.abs(frames[8] - views[0]).mean() < 0.5 * np.abs(frames[8] - views[1]).mean()


def test_a_quilt_runs_from_the_bottom_left() -> None:
    source = photo()
    write_map("near.png", np.ones((2, 2)))
    cli("convert photo.png -o out/ --format quilt --depth near.png --set stereo.parallax=5 --set stereo.quilt-columns=2 --set stereo.quilt-rows=2")
    assert listing("out") == ["photo_qs2x2a1.5.png"]
    (third, fourth), (first, second) = (np.hsplit(row, 2) for row in np.vsplit(read("out/photo_qs2x2a1.5.png"), 2))
    for view, shift in zip((first, second, third, fourth), (9, 3, -3, -9)):
        assert np.array_equal(view[:, 10:110], source[:, 10 - shift : 110 - shift])


def test_numbers_are_exported_as_they_are() -> None:
    photo()
    for name in ("out.png", "out.npy", "out.exr"):
        cli(f"depth photo.png -o {name} --method cues")
    ffmpeg("-i out.exr -f rawvideo -pix_fmt grayf32le raw")
    assert np.array_equal(np.fromfile("raw", "<f4").reshape(80, 120), np.load("out.npy"))
    assert np.abs(np.load("out.npy") * 65535 - read("out.png")).max() <= 0.51

    cli("layers photo.png -o layers --type npy --method cues")
    layers = {name[3:-4]: np.load(f"layers/{name}") for name in listing("layers")}
    assert np.allclose(layers["source.picture"] * 255, read("photo.png"), atol=1e-3)
    assert np.allclose(layers["height.variance"] + layers["reliability.height-sv"], layers["reliability.height-rv"])


def test_the_curve_is_a_monotone_cubic() -> None:
    photo()
    write_map("ramp.png", RAMP)
    cli("depth photo.png -o out.npy --set depth.file=ramp.png --set 'depth.curve=0,0 0.25,0.1 0.5,0.7 0.75,0.8 1,1'")
    reference = PchipInterpolator(np.linspace(0, 1, 5), [0, 0.1, 0.7, 0.8, 1])(RAMP)
    assert np.abs(np.load("out.npy") - reference)[:, 30:90].max() < 1e-4 and (np.diff(np.load("out.npy")) >= 0).all()


def test_comfort_and_the_floating_window() -> None:
    photo()
    write_map("ramp.png", RAMP)
    settings = "--set depth.file=ramp.png --set stereo.parallax=6 --set stereo.format=sbs"
    parallax = 6 * (RAMP[0] - 0.5)
    for folder, window in (("cut", 0), ("floated", 5)):
        cli(f"layers photo.png -o {folder} --type npy {settings} --set stereo.window-right={window}")
        verdict = np.load(next(f"{folder}/{name}" for name in os.listdir(folder) if "verdict" in name))[0]
        assert np.array_equal(verdict[:110], np.select([parallax < -2, parallax > 1], [1, 2])[:110])
        assert verdict[-1] == (2 if window else 3)
    cli(f"convert photo.png -o out.png {settings} --set stereo.window-right=5")
    assert np.array_equal(np.flatnonzero(read("out.png").max((0, 2)) == 0), np.arange(234, 240))


def test_errors_against_the_truth() -> None:
    photo()
    truth = np.tile((np.arange(80)[:, None] + 0.5) / 80, 120)
    truth[30:40, 50:60] += 0.2
    write_map("truth.png", truth)
    cli("layers photo.png -o out --type npy --method ramp --set truth.file=truth.png --set truth.holds=nearness")
    errors = {name.split(".")[1]: np.load(f"out/{name}") for name in listing("out") if "errors" in name}
    assert errors.keys() == {"result", "overconfidence", "height", "height-overconfidence"}
    assert errors["result"][35, 55] == pytest.approx(-0.2 * 255, abs=2) and np.abs(errors["result"][60:]).max() < 2
    deviation = np.sqrt(np.load(next(Path("out").glob("*fusion.variance.npy"))))
    assert errors["overconfidence"][35, 55] == pytest.approx(0.2 * 255 / deviation[35, 55], rel=0.05)
