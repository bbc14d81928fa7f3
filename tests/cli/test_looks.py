"""The network's further looks and the other models, as cues, on rendered scenes with known depth."""
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, cli, ffmpeg, read, write_map
from toy_models import write_constant_model

SMALL = "--set features.patches=150"
LOOKS = ("mirrored", "turned", "coarse", "closer")


def render(seed: int = 11, kind: str = "room") -> np.ndarray:
    cli(f"render -o scenes --kind {kind} --seed {seed} --width 256 --height 256")
    shutil.copy(f"scenes/{kind}-{seed}.png", "scene.png")
    return 1 / read(f"scenes/{kind}-{seed}_depth.png")


def correlation(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.corrcoef(a.ravel(), b.ravel())[0, 1])


def depth_of(options: str, source: str = "scene.png") -> np.ndarray:
    cli(f"depth {source} -o out.png --overwrite {SMALL} {options}")
    return read("out.png") / 65535


def layers_of(options: str) -> dict[str, np.ndarray]:
    shutil.rmtree("layers", ignore_errors=True)
    cli(f"layers scene.png -o layers --type npy {SMALL} {options}")
    return {path.stem.split("-", 1)[1]: np.load(path).squeeze() for path in Path("layers").glob("*.npy")}


@pytest.mark.parametrize("degrees", [60, -90])
def test_a_rolled_picture_is_looked_at_level(degrees: int) -> None:
    truth, box = render(kind="street"), (38, 38, 218, 218)
    assert layers_of("")["fusion.turned-weight"].max() < 0.01
    Image.open("scene.png").rotate(degrees, Image.BICUBIC).crop(box).save("scene.png")
    layers = layers_of("")
    truth = np.asarray(Image.fromarray(truth.astype(np.float32)).rotate(degrees).crop(box))
    assert layers["fusion.turned-weight"].mean() > 0.1 and correlation(layers["turned.nearness"], truth) > 0.8
    assert correlation(layers["depth.nearness"], truth) > max(0.9, correlation(layers["network.nearness"], truth) - 0.01)


def test_each_look_is_a_cue_that_can_be_heard_alone() -> None:
    truth, layers = render(seed=12), layers_of("--effort best")
    for look in LOOKS:
        assert correlation(layers[f"{look}.nearness"], truth) > 0.85 and layers[f"{look}.variance"].min() > 0
    assert sum(layers[f"fusion.{look}-weight"] for look in (*LOOKS, "network")).mean() > 0.9
    others = " ".join(f"--set fusion.{cue}=0" for cue in ("turned", "coarse", "closer", "height", "defocus"))
    alone = depth_of(f"--effort best --set calibration.network=0 --set edges.radius=0 {others}")
    assert np.abs(alone - layers["mirrored.nearness"]).max() < 0.001 < np.abs(alone - layers["network.nearness"]).max()


def test_the_looks_go_with_the_network() -> None:
    render()
    assert np.array_equal(depth_of("--effort best --set fusion.network=0"), depth_of("--set network.model=none"))


def test_the_coarse_look_is_spent_on_doubt() -> None:
    render()
    sure, unsure = (layers_of(f"--set coarse.least-error={error}")["fusion.coarse-weight"].mean() for error in (1, 0))
    assert sure < 0.01 < unsure


@pytest.fixture
def large_models(dinov2: Path) -> None:
    for name in ("dinov2-base", "dpt-large"):
        Path(os.environ["RELIEVO_MODELS"], name).symlink_to(dinov2.with_name(name))


@pytest.mark.usefixtures("large_models")
def test_the_best_effort_asks_every_model() -> None:
    truth, layers = render(), layers_of("--effort best")
    for model in ("dinov2-base", "dpt"):
        assert correlation(layers[f"{model}.nearness"], truth) > 0.8 and layers[f"fusion.{model}-weight"].mean() > 0.05
    assert correlation(layers["depth.nearness"], truth) > correlation(layers["network.nearness"], truth)
    assert "dpt.nearness" not in layers_of("")


@pytest.mark.usefixtures("large_models")
def test_weaker_models_do_not_spoil_a_strong_one() -> None:
    truth = render()
    write_constant_model("true.onnx", truth / truth.max())
    layers = layers_of("--effort best --set network.model=true.onnx")
    assert correlation(layers["depth.nearness"], truth) > 0.995 > correlation(layers["head.nearness"], truth) and "dpt.nearness" in layers


def test_discord_feeds_the_uncertainty() -> None:
    render()
    without, feeding = (layers_of(f"--set calibration.discord={share}") for share in (0, 0.5))
    added, apart = feeding["fusion.variance"] / without["fusion.variance"], without["mirrored.nearness"] - without["network.nearness"]
    assert correlation(added, np.abs(apart)) > 0.4


def test_effort_is_checked_and_stored() -> None:
    render()
    assert "standard, best" in cli("depth scene.png -o out.png --effort most", status=2).stderr
    cli(f"project scene.png -o a.relievo --effort best {SMALL}")
    assert np.array_equal(depth_of("", "a.relievo"), depth_of("--effort best"))
    assert np.array_equal(depth_of("--effort standard", "a.relievo"), depth_of(""))


@pytest.mark.parametrize("stored, weight, error", [("[fusion]\nnetwork=0.25", 0.25, 1), ("[calibration]\nnetwork=0", 1, 0), ("[fusion]\nrule=equal", 0, 1)])
def test_format_3_weighs_the_looks_as_it_did_the_network(stored: str, weight: float, error: float) -> None:
    render()
    Path("old.relievo").write_text(f"[project]\nversion=3\nsource=scene.png\nmethod=auto\n{stored}\n")
    cli("project old.relievo -o new.relievo")
    calibration, fusion = Path("new.relievo").read_text().split("[calibration]")[1].split("[fusion]")
    assert f"\nmirrored={weight}\n" in fusion and f"\nmirrored={error}\n" in calibration


def test_files_of_format_4_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-4.relievo", ".")
    ffmpeg("-f lavfi -i color=blue:s=320x180,format=rgb24,drawbox=120:40:80:100:red:fill -frames:v 1 box.png")
    write_map("small.png", np.pad(np.ones((96, 76)), ((42, 42), (122, 122))))
    cli("depth version-4.relievo -o out.png")
    assert read("out.png")[90, [118, 120, 199, 201]] / 65535 == pytest.approx([0, 1, 1, 0], abs=0.1)
    cli("project version-4.relievo -o again.relievo")
    assert "effort=best" in Path("again.relievo").read_text()
