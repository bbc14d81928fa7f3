"""A model that leads in place of the head: what it is shown, how often it runs, its precision, its looks and its trial."""
import os
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper
from PIL import Image
from support import cli, ffmpeg, photo, read
from test_looks import correlation, depth_of, layers_of, render
from test_stream import count_work
from toy_models import write_constant_model, write_model, write_model_with_two_outputs

RED = helper.make_node("Gather", ["pixel_values", "first"], ["red"], axis=1)
FIRST = {"first": np.array(0)}
LEADS = "--set network.model=toy.onnx --set network.gives=nearness"
DEPTH_ANYTHING_BYTES = 99060839


def write_red_model(shape: tuple[int, ...] = (0, 0, 0)) -> None:
    """It gives the picture's red, and fails on any other shape than the one that it is given."""
    write_model("toy.onnx", [RED, helper.make_node("Reshape", ["red", "shape"], ["predicted_depth"])], FIRST | {"shape": np.array(shape)})


def write_video(filters: str = "null") -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=320x180:r=24,{filters} -frames:v 26 -qp 0 video.mp4")


def work_of(options: str) -> Counter[str]:
    return count_work(f"{LEADS} {options}")


@pytest.mark.parametrize("effort, sides", [("draft", (154, 280)), ("standard", (252, 448)), ("best", (518, 924))])
def test_the_effort_sets_the_size_of_a_key_frame(effort: str, sides: tuple[int, int]) -> None:
    """The first two have about 220 and 588 patches of 14 pixels."""
    write_video()
    write_red_model((1, *sides))
    cli(f"depth video.mp4 -o out/ --frames 0-0 --effort {effort} --set fusion.closer=0 {LEADS}")
    write_red_model((1, sides[0], sides[1] + 14))
    assert "failed on a picture" in cli(f"depth video.mp4 -o other/ --frames 0-0 --effort {effort} {LEADS}", status=1).stderr


def test_the_model_sees_more_than_the_working_picture() -> None:
    """It measures contrast. The left half has stripes that the working picture is too small to hold."""
    stripes = np.where((np.arange(1036) // 6 % 2 == 1) & (np.arange(1036) < 518), 228, np.where(np.arange(1036) < 518, 28, 128))
    Image.fromarray(np.tile(stripes.astype(np.uint8), (1036, 1))).save("stripes.png")
    write_model("toy.onnx", [RED, helper.make_node("Abs", ["red"], ["predicted_depth"])], FIRST)
    depth = depth_of(f"--method network {LEADS} --set network.input=centred --set working.megapixels=0.01", "stripes.png")
    assert depth[:, :450].min() > 0.7 and depth[:, 600:].max() < 0.1


def test_in_a_video_it_runs_alone_and_once() -> None:
    write_video()
    write_red_model()
    work = work_of("")
    assert work["features"] == 0 and work["turned"] == 0 and work["(networks)"] >= work["network"] > 0
    again = work_of("--set network.doubt=0.4")
    assert again["network"] > 0 and again["(networks)"] == 0


def test_a_videos_uncertainty_is_where_its_key_frames_disagree() -> None:
    """A still video, whose left half slowly gets redder at the same luma."""
    write_video("format=yuv444p,geq=lum='120+50*sin(X/3)*sin(Y/4)':cb=128:cr=128+Y/6+N*(1-sgn(X-100))/2")
    write_red_model()
    cli(f"depth video.mp4 -o d/ --uncertainty u/ --frames 12-12 {LEADS}")
    doubt = read("u/00012.png")
    assert doubt[:, :80].mean() > 1.1 * doubt[:, 140:].mean()


def test_a_video_may_be_led_by_distances() -> None:
    write_video()
    write_constant_model("far.onnx", np.tile(np.linspace(9, 1, 36)[:, None], 64))
    cli("depth video.mp4 -o d/ --frames 0-0 --set network.model=far.onnx")
    assert correlation(read("d/00000.png"), np.tile(1 / np.linspace(9, 1, 180)[:, None], 320)) > 0.99


def test_a_model_that_needs_floats_keeps_them() -> None:
    """Between its two convolutions, the picture is a ripple on 1000. In bfloat16, nothing would be left of it."""
    red = photo()[..., 0]
    nodes = [helper.make_node("Conv", ["pixel_values", "pick", "lift"], ["high"]), helper.make_node("Relu", ["high"], ["positive"]),
             helper.make_node("Conv", ["positive", "mean", "drop"], ["predicted_depth"])]
    write_model("toy.onnx", nodes, {"pick": np.float32([[1, 0, 0]] * 4).reshape(4, 3, 1, 1), "lift": np.full(4, 1000, np.float32),
                                    "mean": np.full((1, 4, 1, 1), 0.25, np.float32), "drop": np.float32([-1000])})
    assert correlation(depth_of(f"--method network {LEADS}", "photo.png"), red) > 0.99


def test_the_looks_are_the_leaders() -> None:
    render(kind="street")
    Image.open("scene.png").rotate(60, Image.BICUBIC).crop((38, 38, 218, 218)).save("scene.png")
    write_red_model()
    layers = layers_of(f"--effort best {LEADS}")
    assert layers["fusion.turned-weight"].mean() > 0.1 and layers["fusion.closer-weight"].mean() > 0.01
    for look in ("turned", "closer"):
        assert correlation(layers[f"{look}.nearness"], read("scene.png")[..., 0]) > 0.95
    assert not np.array_equal(depth_of(f"--effort best {LEADS}"), depth_of(LEADS))


@pytest.mark.parametrize("name, option, is_used",
                         [("log_var", "named", True), ("output_2", "log-variance", True), ("features", "named", False), ("log_var", "none", False)])
def test_a_models_own_uncertainty_is_its_variance(name: str, option: str, is_used: bool) -> None:
    photo()
    nearness = np.tile(np.linspace(0.1, 0.5, 80)[:, None], 120)
    deviation = np.tile(np.linspace(0.004, 0.04, 120), (80, 1))
    write_model_with_two_outputs("toy.onnx", 1 / nearness, name, 2 * np.log(deviation / nearness ** 2))
    cli(f"depth photo.png -o out.png --uncertainty doubt.png --method network {LEADS} --set network.gives=distance --set network.uncertainty-is={option}")
    assert np.allclose(read("doubt.png") / 65535, 2 * deviation / 0.4, atol=0.01) == is_used


def test_nothing_spoils_a_strong_model() -> None:
    truth = render()
    write_constant_model("toy.onnx", truth / truth.max())
    layers = layers_of(LEADS)
    assert correlation(layers["depth.nearness"], truth) > 0.995 > correlation(layers["network.head"], truth)


def write_model_that_knows_the_trial(path: str) -> None:
    """It has the trial's pictures by heart, and gives the true nearness of the one that is most like its own."""
    pictures, truths = [], []
    for kind in ("room", "objects"):
        cli(f"render -o trial --kind {kind} --seed 1 --width 336 --height 252")
        for way in (1, -1):
            red = np.asarray(Image.open(f"trial/{kind}-1.png").resize((8, 6), Image.BOX), np.float32)[:, ::way, 0].ravel()
            pictures.append((red - red.mean()) / red.std())
            truths.append(1 / read(f"trial/{kind}-1_depth.png")[::4, ::4 * way])
    nodes = [helper.make_node("Resize", ["pixel_values", "", "", "size"], ["sized"]),
             helper.make_node("AveragePool", ["sized"], ["cells"], kernel_shape=[16, 16], strides=[16, 16]),
             helper.make_node("Gather", ["cells", "first"], ["red"], axis=1), helper.make_node("Flatten", ["red"], ["row"]),
             helper.make_node("MatMul", ["row", "pictures"], ["likeness"]), helper.make_node("ArgMax", ["likeness"], ["best"], axis=1, keepdims=0),
             helper.make_node("Gather", ["truths", "best"], ["predicted_depth"])]
    write_model(path, nodes, FIRST | {"size": np.array([1, 3, 96, 128]), "pictures": np.float32(pictures).T, "truths": np.float32(truths)})


def install_as_depth_anything(path: str) -> None:
    model = onnx.load(path)
    model.doc_string = " " * (DEPTH_ANYTHING_BYTES - model.ByteSize() - 5)
    place = Path(os.environ["RELIEVO_MODELS"], "depth-anything-v2-small", "model.onnx")
    place.parent.mkdir()
    onnx.save(model, str(place))


@pytest.mark.parametrize("kind, fault", [("reads", ""), ("ramp", "failed its trial"), ("upside-down", "correlation")])
def test_only_a_model_that_reads_the_picture_passes_its_trial(kind: str, fault: str) -> None:
    photo()
    if kind == "reads":
        write_model_that_knows_the_trial("toy.onnx")
    else:
        write_constant_model("toy.onnx", np.tile(np.linspace(0, 1, 80)[::1 if kind == "ramp" else -1, None], 120))
    install_as_depth_anything("toy.onnx")
    command = "depth photo.png --method network --set features.patches=48 -o"
    notes = cli(f"{command} best.png").stderr
    cli(f"{command} builtin.png --set network.model=builtin")
    assert fault in notes and ("failed its trial" in cli("models").stdout) == bool(fault)
    assert np.array_equal(read("best.png"), read("builtin.png")) == bool(fault)
    cli(f"{command} named.png --set network.model=depth-anything", status=1 if fault else 0)


def test_a_passing_fault_is_not_the_models(dinov2: Path) -> None:
    """Weights behind a link are loaded from a copy, for which there is no room at first."""
    os.makedirs("models/dinov2-small")
    os.symlink(dinov2 / "model.safetensors", "models/dinov2-small/model.safetensors")
    assert "failed its trial" in cli("models fetch dinov2", status=1, RELIEVO_MODELS="models", TMPDIR="/dev/null/none").stderr
    assert "failed" not in cli("models", RELIEVO_MODELS="models").stdout
    photo()
    cli("depth photo.png -o out.png --method network --set features.patches=48", RELIEVO_MODELS="models")
