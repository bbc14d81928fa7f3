"""Scoring other programs' maps, and taking them as cues."""
import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest
from support import cli, photo, read, write_map

RUN = "evaluate set --depth-is distance --method ramp --predictions guess"
NAMES = ("0001", "=1+1", "b,\"c\"", "d")


@pytest.fixture
def correlations() -> list[float]:
    """Makes a set, and guesses whose uncertainty is their own error."""
    for folder in ("set", "guess", "doubt"):
        os.mkdir(folder)
    found = []
    for seed, name in enumerate(NAMES):
        random = np.random.default_rng(seed)
        photo(f"set/{name}.png")
        write_map(f"set/{name}_depth.png", random.uniform(0.2, 1, (80, 120)))
        nearness, error = 65535 / read(f"set/{name}_depth.png"), random.normal(0, 0.1 + 0.1 * seed, (80, 120))
        np.save(f"guess/{name}.npy", np.float32(nearness + error + 3))
        np.save(f"doubt/{name}.npy", np.float32(1e-7 * np.abs(error)))
        found.append(np.corrcoef(nearness.ravel(), (nearness + error).ravel())[0, 1])
    return found


def test_predictions_are_one_more_row(correlations: list[float]) -> None:
    ramp, row = json.loads(cli(f"{RUN} --uncertainty doubt --json").stdout)
    assert row["c"] == pytest.approx(np.mean(correlations), abs=1e-4) and row["median_c"] == pytest.approx(np.median(correlations), abs=1e-4)
    assert row["skill"] > 0.6
    gap = row["difference"]["c"]
    assert gap["mean"] == pytest.approx(row["c"] - ramp["c"]) and min(correlations) - 0.03 < gap["low"] < gap["mean"] < gap["high"] < max(correlations) + 0.03
    assert json.loads(cli(f"{RUN} --json").stdout)[1]["skill"] is None
    assert "predictions - ramp" in cli(f"{RUN} --intervals").stdout


def test_distances_are_turned_when_told(correlations: list[float]) -> None:
    for name in NAMES:
        np.save(f"guess/{name}.npy", 7 / np.load(f"guess/{name}.npy"))
    assert json.loads(cli(f"{RUN} --json").stdout)[1]["c"] < 0
    assert json.loads(cli(f"{RUN} --predictions-are distance --json").stdout)[1]["c"] == pytest.approx(np.mean(correlations), abs=1e-4)


def test_bad_files_are_named_and_the_rest_is_scored(correlations: list[float]) -> None:
    os.remove("guess/0001.npy")
    np.save("guess/=1+1.npy", np.ones((120, 80), np.float32))
    Path("set/d.png").write_bytes(Path("set/d.png").read_bytes()[:900])
    done = cli(f"{RUN} --json", status=1)
    assert all(name in done.stderr for name in ("0001", "=1+1.npy", "d.png", "left out: 3"))
    ramp, row = json.loads(done.stdout)
    assert (ramp["pictures"], row["pictures"], row["skipped"]) == (3, 1, 3) and row["c"] == pytest.approx(correlations[2], abs=1e-4)


def test_each_picture_gets_a_line(correlations: list[float]) -> None:
    cli(f"{RUN} --per-picture each.csv")
    rows = [row for row in csv.DictReader(Path("each.csv").read_text().splitlines()) if row["method"] == "predictions"]
    assert [row["picture"] for row in rows] == ["0001.png", "'=1+1.png", "b,\"c\".png", "d.png"]
    assert [float(row["c"]) for row in rows] == pytest.approx(correlations, abs=1e-4)
    cli(f"{RUN} --per-picture each.csv", status=1)
    cli(f"{RUN} --per-picture each.json")
    assert json.loads(Path("each.json").read_text())[3]["picture"] == "=1+1.png"


def test_the_truth_may_lie_in_another_folder(correlations: list[float]) -> None:
    os.mkdir("elsewhere")
    for name in NAMES:
        os.rename(f"set/{name}_depth.png", f"elsewhere/{name}.png")
    assert json.loads(cli(f"{RUN} --depth-folder elsewhere --json").stdout)[1]["c"] == pytest.approx(np.mean(correlations), abs=1e-4)


def test_named_maps_count_by_their_own_uncertainty() -> None:
    photo()
    slope = np.tile(np.linspace(0.05, 0.5, 120), (80, 1))
    for name, values in (("near", np.full((80, 120), 0.8)), ("far", np.full((80, 120), 0.2)), ("left", slope), ("right", slope[:, ::-1])):
        write_map(f"{name}.png", values)
    settings = "fusion.height=0 fusion.rule=reliability imported.file=near.png imported.uncertainty=left.png imported-64.file=far.png imported-64.uncertainty=right.png"
    cli("depth photo.png -o out.png --method ramp --set imported-64.name=Mine --set " + " --set ".join(settings.split()))
    near, far = (1 / ((127.5 * doubt) ** 2 + 1.25) for doubt in (slope, slope[:, ::-1]))
    assert read("out.png") / 65535 == pytest.approx((0.8 * near + 0.2 * far) / (near + far), abs=0.01)


def test_sixty_four_maps_are_fused_and_stored() -> None:
    photo()
    levels = np.random.default_rng(1).uniform(0.1, 0.9, 64)
    settings = "--method ramp --set fusion.height=0 --set fusion.rule=reliability"
    for number, level in enumerate(levels, 1):
        write_map(f"{number}.png", np.full((80, 120), level))
        settings += f" --set imported{f'-{number}' if number > 1 else ''}.file={number}.png"
    cli(f"project photo.png -o many.relievo {settings}")
    cli("depth --project many.relievo -o out.png")
    assert read("out.png") / 65535 == pytest.approx(levels.mean(), abs=0.005)
    cli("project photo.png -o none.relievo")
    assert "imported-2" not in Path("none.relievo").read_text()
