"""Fetching models from a local server, doing without them, and running a user's own."""
import http.server
import os
import shutil
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from onnx import helper
from PIL import Image
from support import cli, listing, photo, read
from toy_models import write_constant_model, write_model

Server = tuple[dict[str, bytes], list[str]]  # Files by the end of their address, and the requests so far.


@pytest.fixture
def server(monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    files: dict[str, bytes] = {}
    requests: list[str] = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            requests.append(self.path)
            name = self.path.rsplit("/", 1)[1]
            self.send_response(302 if "/resolve/" in self.path else 200 if name in files else 403)
            self.send_header("Location", f"/store/{name}")
            self.end_headers()
            self.wfile.write(b"" if "/resolve/" in self.path else files.get(name, b""))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{running.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("RELIEVO_MODELS", "models")
        yield files, requests
        running.shutdown()


def test_fetch_verifies(server: Server, dinov2: Path) -> None:
    files, requests = server
    weights = (dinov2 / "model.safetensors").read_bytes()
    assert "403" in cli("models fetch dinov2", status=1).stderr
    files["model.safetensors"] = weights[:-1] + bytes([weights[-1] ^ 1])
    assert "SHA-256" in cli("models fetch dinov2", status=1).stderr and listing() == []
    files["model.safetensors"] = weights
    assert "88.2" in cli("models fetch dinov2").stderr
    assert Path("models/dinov2-small/model.safetensors").read_bytes() == weights
    assert requests[0] == "/facebook/dinov2-small/resolve/ed25f3a31f01632728cabb09d1542f84ab7b0056/model.safetensors"


def test_without_a_model_nothing_is_fetched_or_swapped(server: Server) -> None:
    photo()
    assert "not installed" in cli("depth photo.png -o auto.png").stderr
    for options in ("--method network", "--method examples", "--set network.model=builtin", "--set network.model=depth-anything"):
        assert "not installed" in cli(f"depth photo.png -o out.png {options}", status=1).stderr
    assert listing() == ["auto.png", "photo.png"] and server[1] == []


def test_a_chosen_folder_and_a_copy(dinov2: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("RELIEVO_MODELS")
    cli("models folder elsewhere")
    photo()
    assert "SHA-256" in cli("models add photo.png", status=1).stderr
    cli("models add", dinov2 / "model.safetensors")
    cli("depth photo.png -o out.png --method network --set features.patches=48")
    os.truncate("elsewhere/dinov2-small/model.safetensors", 1000)
    assert "damaged" in cli("depth photo.png -o again.png --method network", status=1).stderr


@pytest.mark.parametrize("sides", [("h", "w"), (224, 224)])
def test_any_onnx_model_leads(sides: tuple[int | str, ...]) -> None:
    red = photo()[..., 0]
    write_model("red.onnx", [helper.make_node("Gather", ["pixel_values", "first"], ["predicted_depth"], axis=1)], {"first": np.array(0)}, sides)
    for method, least in (("network", 0.99), ("auto", 0.95)):
        cli(f"depth photo.png -o {method}.png --method {method} --set network.model=red.onnx --set network.gives=nearness --set features.patches=48")
        assert np.corrcoef(read(f"{method}.png").ravel(), red.ravel())[0, 1] > least
    cli("project photo.png -o work.relievo --set network.model=red.onnx")
    assert "model=red.onnx" in Path("work.relievo").read_text()


def test_what_is_not_a_depth_model_is_named() -> None:
    photo()
    write_model("same.onnx", [helper.make_node("Relu", ["pixel_values"], ["predicted_depth"])], {})
    for name, cause in (("same.onnx", "not one map"), ("photo.png", "not an ONNX model"), ("gone.onnx", "No such file")):
        assert cause in cli(f"depth photo.png -o out.png --set features.patches=48 --set network.model={name}", status=1).stderr


def test_a_model_that_takes_only_multiples_of_32_serves_every_picture() -> None:
    """As in a U-Net, a coarse map is enlarged and added to a fine one."""
    red = photo()[..., 0]
    shutil.copy("photo.png", "second.png")
    Image.open("photo.png").transpose(Image.Transpose.TRANSPOSE).save("tall.png")
    nodes = [helper.make_node("AveragePool", ["pixel_values"], ["coarse"], kernel_shape=[32, 32], strides=[32, 32]),
             helper.make_node("Resize", ["coarse", "", "scales"], ["enlarged"]),
             helper.make_node("Add", ["enlarged", "pixel_values"], ["sum"]),
             helper.make_node("Gather", ["sum", "first"], ["predicted_depth"], axis=1)]
    write_model("unet.onnx", nodes, {"first": np.array(0), "scales": np.array([1, 1, 32, 32], np.float32)})
    cli("depth photo.png second.png tall.png -o out/ --method network --set network.model=unet.onnx --set network.gives=nearness --set features.patches=48")
    for name, expected in (("photo", red), ("second", red), ("tall", red.T)):
        assert np.corrcoef(read(f"out/{name}.png").ravel(), expected.ravel())[0, 1] > 0.9


@pytest.fixture
def fickle_server(dinov2: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[tuple[list[str], list[tuple[float, int]]]]:
    """Plays a list of moods, and then behaves. Notes when each request came, and from which byte on it asked."""
    weights = (dinov2 / "model.safetensors").read_bytes()
    moods: list[str] = []
    requests: list[tuple[float, int]] = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            mood = moods.pop(0) if moods else ""
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            requests.append((time.monotonic(), start))
            if mood.isdigit():
                self.send_response(int(mood))
                self.send_header("Retry-After", "3")
                self.end_headers()
                return
            start = 0 if mood == "no ranges" else start
            self.send_response(206 if start else 200)
            if start:
                self.send_header("Content-Range", f"bytes {start}-{len(weights) - 1}/{len(weights)}")
            self.send_header("Content-Length", str(len(weights) - start))
            self.end_headers()
            self.wfile.write(weights[start : start + 10**6 if mood == "drop" else None])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{running.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("RELIEVO_MODELS", "models")
        yield moods, requests
        running.shutdown()


def test_a_download_waits_retries_and_resumes(fickle_server: tuple[list[str], list[tuple[float, int]]]) -> None:
    moods, requests = fickle_server
    moods += ["429", "drop", "drop", "404"]
    assert "404" in cli("models fetch dinov2", status=1).stderr
    cli("models fetch dinov2")
    assert [start for _, start in requests] == [0, 0, 10**6, 2 * 10**6, 2 * 10**6] and requests[1][0] - requests[0][0] >= 3
    assert not any(name.endswith(".part") for name in listing()) and "not installed" not in cli("models").stdout.splitlines()[0]


@pytest.mark.parametrize("mood", ["no ranges", "416", ""])
def test_a_download_starts_again_if_it_must(mood: str, fickle_server: tuple[list[str], list[tuple[float, int]]]) -> None:
    moods, requests = fickle_server
    moods.append(mood)
    os.makedirs("models/dinov2-small")
    Path("models/dinov2-small/model.safetensors.part").write_bytes(b"wrong")
    cli("models fetch dinov2")
    assert [start for _, start in requests] == [5, 0]


@pytest.mark.parametrize("kind", ["linked", "unwritable"])
def test_a_folder_that_cannot_hold_the_graph(kind: str, dinov2: Path) -> None:
    photo()
    command = "depth photo.png --method network --set features.patches=48 -o"
    cli(f"{command} expected.png")
    os.makedirs("models/dinov2-small")
    if kind == "linked":
        os.symlink(dinov2 / "model.safetensors", "models/dinov2-small/model.safetensors")
    else:
        # Permissions do not stop root, but a name that leads nowhere writable does.
        shutil.copy(dinov2 / "model.safetensors", "models/dinov2-small")
        for graph in dinov2.glob("*.onnx"):
            os.symlink("/dev/null/graph", f"models/dinov2-small/{graph.name}")
    os.mkdir("scratch")
    cli(f"{command} out.png", RELIEVO_MODELS="models", TMPDIR="scratch")
    assert np.array_equal(read("out.png"), read("expected.png")) and os.listdir("scratch") == []


@pytest.mark.parametrize("sky", [50, 1000, 1e6, np.inf])
def test_metres_keep_their_relief_under_a_far_sky(sky: float) -> None:
    cli("render -o . --kind street --width 120 --height 80")
    metres = read("street-1_depth.png")
    metres = np.where(metres == metres.max(), sky, metres / metres.min())
    write_constant_model("metres.onnx", metres)
    for gives in ("distance", "either"):
        cli(f"depth street-1.png -o {gives}.png --method network --set network.model=metres.onnx --set network.gives={gives} --set features.patches=100")
        assert np.corrcoef(read(f"{gives}.png").ravel(), 1 / metres.ravel())[0, 1] > 0.99


def test_dpt_gets_colours_from_minus_one_to_one() -> None:
    red = photo()[..., 0]
    nodes = [helper.make_node("Gather", ["pixel_values", "first"], ["red"], axis=1), helper.make_node("Abs", ["red"], ["predicted_depth"])]
    write_model("fold.onnx", nodes, {"first": np.array(0)})
    cli("depth photo.png -o out.png --method network --set network.model=fold.onnx --set network.gives=nearness --set network.input=centred", RELIEVO_MODELS="none")
    assert np.corrcoef(read("out.png").ravel(), np.abs(red.ravel() - 127.5))[0, 1] > 0.97


@pytest.mark.parametrize("size, sides", [((160, 90), (518, 924)), ((90, 120), (686, 518))])
def test_the_short_side_is_518(size: tuple[int, int], sides: tuple[int, int]) -> None:
    """The model takes any size, but fails on all but one."""
    photo(size=size)
    nodes = [helper.make_node("Gather", ["pixel_values", "first"], ["red"], axis=1), helper.make_node("Reshape", ["red", "shape"], ["predicted_depth"])]
    write_model("one.onnx", nodes, {"first": np.array(0), "shape": np.array([1, *sides])})
    cli("depth photo.png -o out.png --method network --set network.model=one.onnx", RELIEVO_MODELS="none")
    assert np.corrcoef(read("out.png").ravel(), read("photo.png")[..., 0].ravel())[0, 1] > 0.99


