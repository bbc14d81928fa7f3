"""The networks on ONNX Runtime's WebGPU plug-in, with lavapipe for a graphics card."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, cli, photo, read
from test_leading import LEADS, write_red_model

SMALL = "--set features.patches=48 --no-cache"


@pytest.fixture(autouse=True)
def lavapipe(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("VK_ICD_FILENAMES", str(next(ROOT.glob(".deps/lavapipe/share/vulkan/icd.d/*.json"))))
    # It needs newer X and C++ libraries than the system's, which the program would load first.
    monkeypatch.setenv("LD_LIBRARY_PATH", str(ROOT / ".deps/lavapipe/lib"))
    monkeypatch.setenv("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1")
    monkeypatch.setenv("RELIEVO_DEVICE", "card")


def runs_of(command: str, **environment: str) -> dict[str, int]:
    rows = [line.split() for line in cli(f"{command} --timings --overwrite", **environment).stderr.splitlines()]
    return {row[0]: int(row[1]) for row in rows if row and row[0] in ("(card)", "(networks)")}


@pytest.mark.parametrize("command", [f"depth photo.png {SMALL}", f"depth photo.png {SMALL} {LEADS}"])
def test_the_card_gives_the_processors_answer(command: str) -> None:
    photo()
    write_red_model()
    cli(f"{command} -o exact.png", RELIEVO_DEVICE="cpu", RELIEVO_ARITHMETIC="f32")
    cli(f"{command} -o trial.png")
    assert list(runs_of(f"{command} -o card.png")) == ["(card)"]
    assert np.abs(read("card.png") - read("exact.png")).mean() < 0.002 * read("exact.png").max()
    assert np.array_equal(read("card.png"), read("trial.png"))


def test_a_matte_is_right_whichever_of_its_networks_the_card_keeps() -> None:
    """On a photo's 1024 × 1024 pixels, lavapipe gives a wrong answer for the encoder, and no error."""
    photo()
    command = "matte photo.png --no-cache --object 0:0.3,0.2,0.7,0.8"
    cli(f"{command} -o exact.png", RELIEVO_DEVICE="cpu", RELIEVO_ARITHMETIC="f32")
    cli(f"{command} -o trial.png", RELIEVO_ARITHMETIC="f32")
    assert "(card)" in runs_of(f"{command} -o card.png", RELIEVO_ARITHMETIC="f32")
    assert np.abs(read("card.png") - read("exact.png")).mean() < 0.002 * read("exact.png").max()


def test_a_larger_input_has_its_own_trial() -> None:
    photo()
    cli(f"depth photo.png {SMALL} -o out.png")
    larger = "depth photo.png --set features.patches=100 --no-cache -o out.png"
    assert "(networks)" in runs_of(larger)
    assert list(runs_of(larger)) == ["(card)"]


def test_without_a_driver_the_processor_works() -> None:
    photo()
    assert list(runs_of(f"depth photo.png {SMALL} -o out.png", VK_ICD_FILENAMES="none.json")) == ["(networks)"]
    assert "runs on: CPU" in cli("models", VK_ICD_FILENAMES="none.json").stdout


def test_the_runtime_opens_no_connection() -> None:
    photo()
    command = [os.environ["RELIEVO_CLI"], *f"depth photo.png {SMALL} -o out.png".split()]
    subprocess.run(["strace", "-f", "-o", "calls", "-e", "trace=%network,openat", *command], check=True, env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"})
    calls = Path("calls").read_text()
    assert "libonnxruntime_providers_webgpu.so" in calls and "runs on: the graphics card" in cli("models").stdout
    assert "AF_INET" not in calls and "resolv.conf" not in calls
