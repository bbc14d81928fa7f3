"""Fetching models from a local server, doing without them, and running a user's own."""
import http.server
import os
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from PIL import Image
from support import cli, listing, photo, read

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


def write_model(path: str, nodes: list[onnx.NodeProto], constants: dict[str, np.ndarray], sides: tuple[int | str, ...] = ("h", "w")) -> None:
    """With Depth Anything's interface."""
    graph = helper.make_graph(nodes, "toy", [helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, *sides])],
                              [helper.make_tensor_value_info("predicted_depth", TensorProto.FLOAT, None)],
                              [numpy_helper.from_array(value, name) for name, value in constants.items()])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), path)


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
