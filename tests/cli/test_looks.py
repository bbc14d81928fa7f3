"""The network's extra passes, as cues, on rendered scenes with known depth."""
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, cli, ffmpeg, read, write_map

SMALL = "--set features.patches=150"
BOX = "-f lavfi -i color=blue:s=320x180,format=rgb24,drawbox=120:40:80:100:red:fill -frames:v 1 box.png"
LOOKS = ("turned", "closer")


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
    assert layers["fusion.turned-weight"].mean() > 0.2 and correlation(layers["turned.nearness"], truth) > 0.85
    assert correlation(layers["depth.nearness"], truth) > max(0.9, correlation(layers["network.nearness"], truth) - 0.01)


def test_each_look_is_a_cue_that_can_be_heard_alone() -> None:
    truth, layers = render(seed=12), layers_of("--effort best")
    for look in LOOKS:
        assert correlation(layers[f"{look}.nearness"], truth) > 0.85 and layers[f"{look}.variance"].min() > 0
    assert sum(layers[f"fusion.{look}-weight"] for look in (*LOOKS, "network")).mean() > 0.9
    alone = depth_of("--effort best --set calibration.network=0 --set edges.radius=0 --set fusion.turned=0 --set fusion.height=0 --set fusion.defocus=0")
    assert np.abs(alone - layers["closer.nearness"]).max() < 0.001 < np.abs(alone - layers["network.nearness"]).max()


def test_the_looks_go_with_the_network() -> None:
    render()
    assert np.array_equal(depth_of("--effort best --set fusion.network=0"), depth_of("--set network.model=none"))


def test_weak_cues_vote_only_without_a_network() -> None:
    render()
    beside, asked, without = (layers_of(options) for options in ("", "--set fusion.spare-cues=false", "--set network.model=none"))
    for cue in ("height", "defocus"):
        assert f"{cue}.nearness" in beside and f"fusion.{cue}-weight" not in beside
        assert asked[f"fusion.{cue}-weight"].max() > 0 and without[f"fusion.{cue}-weight"].max() > 0


def test_discord_feeds_the_uncertainty() -> None:
    render()
    without, feeding = (layers_of(f"--effort best --set calibration.discord={share}") for share in (0, 0.5))
    added, apart = feeding["fusion.variance"] / without["fusion.variance"], without["closer.nearness"] - without["network.nearness"]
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
    assert f"\nturned={weight}\n" in fusion and f"\nturned={error}\n" in calibration


def test_files_of_format_4_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-4.relievo", ".")
    ffmpeg(BOX)
    write_map("small.png", np.pad(np.ones((96, 76)), ((42, 42), (122, 122))))
    cli("depth version-4.relievo -o out.png")
    assert read("out.png")[90, [118, 120, 199, 201]] / 65535 == pytest.approx([0, 1, 1, 0], abs=0.1)
    cli("project version-4.relievo -o again.relievo")
    assert "effort=best" in Path("again.relievo").read_text()


def upgrade(stored: str) -> str:
    Path("old.relievo").write_text(f"[project]\nversion=5\nsource=scene.png\nmethod=auto\n{stored}\n")
    cli("project old.relievo -o new.relievo --overwrite")
    return Path("new.relievo").read_text()


def test_the_network_stands_in_for_the_looks_of_format_5() -> None:
    render()
    strokes = ("trust:mirrored 1 3 0 0.5,0.5", "distrust:dpt 1 3 0 0.2,0.2", "distrust:height 1 3 0 0.7,0.7")
    text = upgrade("[coarse]\npatches=0.3\n[brush]\n" + "".join(f"strokes.{i + 1}={stroke}\n" for i, stroke in enumerate(strokes)))
    assert "strokes.1=trust:network 1 3 0 0.5,0.5" in text and "strokes.2=distrust:height" in text and "strokes.3" not in text
    for weight, error in ((1, 1), (0, 0)):
        assert f"\nnetwork={error}\n" in upgrade(f"[calibration]\nnetwork=0\n[fusion]\nmirrored={weight}").split("[calibration]")[1].split("[fusion]")[0]
    assert "\nnetwork=0\n" in upgrade("[fusion]\nnetwork=0\nmirrored=1").split("[fusion]")[1]


def test_files_of_format_6_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-6.relievo", ".")
    ffmpeg(BOX)
    stored = depth_of("", "version-6.relievo")
    as_stored = "--effort best --set closer.patches=0.6 --set closer.side=55 --set closer.count=3"
    assert np.array_equal(stored, depth_of(f"{as_stored} --set closer.weight=2", "box.png"))
    assert not np.array_equal(stored, depth_of(f"{as_stored} --set closer.weight=1", "box.png"))
