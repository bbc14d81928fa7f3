"""Importing, keeping and scoring RGB-D examples."""
import io
import json
import os
import sqlite3
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
from support import cli, listing, photo, read, write_map

DISTANCE = np.tile(np.linspace(0.9, 0.2, 80)[:, None], (1, 120)) + np.linspace(0, 0.1, 120)


@pytest.fixture
def no_model(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("RELIEVO_MODELS", "none")


def stored() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Reads the library as docs/formats.md describes it."""
    rows = sqlite3.connect("lib/library.sqlite").execute("SELECT name, picture, nearness FROM examples JOIN pixels USING (id)")
    return {name: (read(io.BytesIO(picture)), read(io.BytesIO(nearness)) / 65535) for name, picture, nearness in rows}


def pair(picture: str, depth: str, distance: np.ndarray = DISTANCE) -> None:
    for path in (picture, depth):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    photo(picture)
    write_map(depth, distance)


@pytest.mark.parametrize("picture, depth", [("a.jpg", "a_depth.png"), ("A.JPG", "A_depth.PNG"), ("rgb/a.png", "depth/a.png")])
def test_layouts(picture: str, depth: str, no_model: None) -> None:
    pair(f"set/{picture}", f"set/{depth}")
    assert "--depth-is" in cli("library add lib set", status=2).stderr and not os.path.exists("lib")
    assert "Added: 1" in cli("library add lib set --depth-is distance").stderr
    assert "Already there: 1" in cli("library add lib set --depth-is distance").stderr
    [(_, nearness)] = stored().values()
    assert np.allclose(nearness, DISTANCE.min() / DISTANCE, atol=1e-3)


def name_class(dataset: h5py.Dataset, name: bytes) -> None:
    """As MATLAB does: a C string with no room for its terminator."""
    kind = h5py.h5t.C_S1.copy()
    kind.set_size(len(name))
    h5py.h5a.create(dataset.id, b"MATLAB_class", kind, h5py.h5s.create(h5py.h5s.SCALAR)).write(np.array(name), mtype=kind)


def test_nyu_file(no_model: None) -> None:
    pictures = np.stack([photo(), photo()[::-1]]).astype(np.uint8)
    with h5py.File("nyu.mat", "w", userblock_size=512) as file:
        name_class(file.create_dataset("images", data=pictures.transpose(0, 3, 2, 1), compression="gzip"), b"uint8")
        name_class(file.create_dataset("depths", data=np.float32([DISTANCE.T, DISTANCE[::-1].T])), b"single")
    with open("nyu.mat", "r+b") as header:
        header.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    cli("library add lib nyu.mat")
    _, (picture, nearness) = sorted(stored().items())[1]
    assert np.abs(picture - pictures[1]).mean() < 5
    assert np.allclose(nearness, DISTANCE.min() / DISTANCE[::-1], atol=1e-3)
    os.truncate("nyu.mat", 3000)
    assert "nyu.mat" in cli("library add lib nyu.mat", status=1).stderr and len(stored()) == 2


def test_make3d_files(no_model: None) -> None:
    os.mkdir("set")
    photo("set/img-op1-p-0.jpg")
    scipy.io.savemat("set/depth_sph_corr-op1-p-0.mat", {"Position3DGrid": np.dstack([0 * DISTANCE] * 3 + [80 * DISTANCE])})
    cli("library add lib set")
    assert np.allclose(stored()["img-op1-p-0"][1], DISTANCE.min() / DISTANCE, atol=1e-3)


def test_unknown_depth_never_votes(no_model: None) -> None:
    holed = DISTANCE.copy()
    holed[20:60, 30:90] = 0
    pair("set/whole.png", "set/whole_depth.png")
    pair("set/holed.png", "set/holed_depth.png", holed)
    cli("library add lib set --depth-is distance")
    cli("depth set/whole.png -o out.png --method examples --library lib --set retrieval.descriptor=hog --set examples.radius=0")
    assert np.corrcoef(read("out.png").ravel(), 1 / DISTANCE.ravel())[0, 1] > 0.99


def test_list_remove_and_a_bad_file(no_model: None) -> None:
    pair("set/a.png", "set/a_depth.png")
    pair("set/b.png", "set/b_depth.png", DISTANCE[::-1])
    pair("set/c.png", "set/c_depth.png")
    os.truncate("set/c.png", 900)
    assert "c.png" in cli("library add lib set --depth-is nearness", status=1).stderr
    assert [line.split("\t")[1:] for line in cli("library list lib").stdout.splitlines()] == [["measured", "a"], ["measured", "b"]]
    assert "no example" in cli("library remove lib a nothing", status=1).stderr and len(stored()) == 2
    cli("library remove lib a")
    assert list(stored()) == ["b"]


def test_the_network_labels_plain_photos() -> None:
    os.mkdir("set")
    photo("set/a.png")
    assert "--label" in cli("library add lib set", status=1).stderr
    cli("library add lib set --label")
    cli("depth set/a.png -o network.png --method network")
    assert "model-labelled" in cli("library list lib").stdout
    assert np.abs(stored()["a"][1] - read("network.png") / 65535).max() < 0.02


def test_a_killed_import_goes_on(no_model: None) -> None:
    for index in range(40):
        pair(f"set/{index}.png", f"set/{index}_depth.png", DISTANCE - index / 400)
    command = "library add lib set --depth-is distance"
    with subprocess.Popen([os.environ["RELIEVO_CLI"], *command.split()]) as running:
        while running.poll() is None and sum(path.stat().st_size for path in Path("lib").glob("*.sqlite")) < 400_000:
            time.sleep(0.001)
        running.kill()
    cli(command)
    assert len(stored()) == 40


def test_damaged_and_newer_libraries_are_named(no_model: None) -> None:
    pair("set/a.png", "set/a_depth.png")
    cli("library add lib set --depth-is distance")
    sqlite3.connect("lib/library.sqlite").execute("PRAGMA user_version = 99")
    assert "newer" in cli("library list lib", status=1).stderr
    Path("lib/library.sqlite").write_bytes(b"scribble" * 999)
    assert "damaged" in cli("depth set/a.png -o out.png --method median --library lib", status=1).stderr
    assert "no library" in cli("depth set/a.png -o out.png --method median --library typo", status=1).stderr
    assert "out.png" not in listing()


def test_evaluate_agrees_with_numpy() -> None:
    cli("render -o set --count 3 --width 200 --height 150")
    [row] = json.loads(cli("evaluate set --depth-is distance --method cues --json").stdout)
    figures = []
    for truth_path in Path("set").glob("*_depth.png"):
        cli("depth --method cues --overwrite -o out.png --uncertainty sigma.npy", str(truth_path).replace("_depth", ""))
        truth, guess = 1 / read(truth_path), read("out.png")
        slope, offset = np.polyfit(guess.ravel(), truth.ravel(), 1)
        fitted = np.maximum(slope * guess + offset if slope > 0 else 0 * guess + truth.mean(), truth.min())
        steps = [np.r_[(m[2:] - m[:-2]).ravel(), (m[:, 2:] - m[:, :-2]).ravel()] for m in (truth, guess)]
        error = np.abs(fitted - truth).ravel()
        # A third of these pixels lie at the variance's floor but for rounding, so it matters what counts as a tie.
        sigma = np.load("sigma.npy").ravel()
        untied = np.round(512 * np.log2(sigma / sigma.mean())) + np.random.default_rng(1).uniform(0, 0.5, error.size)
        kept = [(np.cumsum(error[np.argsort(key)]) / np.arange(1, error.size + 1))[600:].mean() for key in (untied, error)]
        figures.append([np.corrcoef(guess.ravel(), truth.ravel())[0, 1], np.abs(truth / fitted - 1).mean(),
                        (np.maximum(truth / fitted, fitted / truth) < 1.25).mean(), np.corrcoef(*steps)[0, 1],
                        (error.mean() - kept[0]) / (error.mean() - kept[1])])
    assert np.allclose([row[name] for name in ("c", "absrel", "delta1", "edges", "skill")], np.mean(figures, 0), atol=0.01)
    assert row["median_c"] == pytest.approx(np.median(figures, 0)[0], abs=1e-3)


def test_depth_transfer_takes_a_library() -> None:
    photo()
    cli("depth photo.png --method transfer --library starter -o named.png")
    cli("depth photo.png --method transfer -o usual.png")
    assert np.array_equal(read("named.png"), read("usual.png"))


def test_stereo_files_are_no_examples() -> None:
    os.mkdir("mixed")
    photo("mixed/a.png")
    write_map("mixed/a_depth.png", np.tile(np.linspace(0.1, 1, 80)[:, None], 120))
    cli("convert mixed/a.png -o mixed/b.jps --method ramp")
    cli("library add mixed.library mixed --depth-is nearness")
    assert len(cli("library list mixed.library").stdout.splitlines()) == 1
