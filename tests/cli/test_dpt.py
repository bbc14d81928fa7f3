"""The path of a leading model, with a real one."""
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, ffmpeg, read
from test_looks import correlation, depth_of, layers_of, render

LEADS = "--set network.model=dpt"


@pytest.fixture(autouse=True)
def dpt(own_folder: None, dinov2: Path) -> None:
    Path(os.environ["RELIEVO_MODELS"], "dpt-large").symlink_to(dinov2.with_name("dpt-large"))


def test_it_passes_its_trial_and_agrees_with_floats() -> None:
    truth = render()
    cli("models fetch dpt")
    cli(f"depth scene.png -o exact.png {LEADS}", RELIEVO_ARITHMETIC="f32")
    quick = depth_of(LEADS)
    assert correlation(quick, truth) > 0.85 and correlation(quick, read("exact.png")) > 0.999


def test_it_takes_the_turned_and_the_closer_look() -> None:
    truth, box = render(kind="street"), (38, 38, 218, 218)
    Image.open("scene.png").rotate(-90).crop(box).save("scene.png")
    truth = np.asarray(Image.fromarray(truth.astype(np.float32)).rotate(-90).crop(box))
    layers = layers_of(f"--effort best {LEADS}")
    assert correlation(layers["turned.nearness"], truth) > max(0.8, correlation(layers["network.nearness"], truth))
    assert np.abs(layers["closer.nearness"] - layers["network.nearness"]).max() > 0.02


def test_it_leads_a_video() -> None:
    cli("render -o frames --kind room --seed 11 --width 256 --height 192 --frames 14 --travel 0.01")
    ffmpeg("-pattern_type glob -i frames/*[0-9].png -c:v ffv1 video.mkv")
    cli(f"depth video.mkv -o out/ {LEADS}")
    assert correlation(read("out/00006.png"), 1 / read(str(sorted(Path("frames").glob("*_depth.png"))[6]))) > 0.85
