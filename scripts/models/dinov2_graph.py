#!/usr/bin/env python3
"""Write the ONNX graph that runs DINOv2 Small or Base straight from its published safetensors file.

The graph holds no weights: it points into model.safetensors by offset and length.
Needs numpy and onnx.
"""
import argparse
import json
import struct
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

HEAD_WIDTH, LAYERS, TABLE_SIDE = 64, 12, 37
KEPT_LAYERS = (3, 6, 9, 12)


class Graph:
    def __init__(self, weights: Path) -> None:
        with weights.open("rb") as file:
            (length,) = struct.unpack("<Q", file.read(8))
            self.header = json.loads(file.read(length))
        self.path, self.data_start = weights, 8 + length
        self.width: int = self.header["layernorm.weight"]["shape"][0]
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: float | list[int]) -> str:
        name = f"c{value}"
        array = np.array(value, np.int64 if isinstance(value, list) else np.float32)
        self.tensors[name] = numpy_helper.from_array(array, name)
        return name

    def weight(self, name: str) -> str:
        start, end = self.header[name]["data_offsets"]
        tensor = TensorProto(name=name, dims=self.header[name]["shape"], data_type=TensorProto.FLOAT)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": "model.safetensors", "offset": self.data_start + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors[name] = tensor
        return name

    def values(self, name: str) -> np.ndarray:
        start, end = self.header[name]["data_offsets"]
        return np.fromfile(self.path, np.float32, (end - start) // 4, offset=self.data_start + start).reshape(self.header[name]["shape"])

    def reshape(self, x: str, shape: list[int]) -> str:
        return self.op("Reshape", x, self.constant(shape))

    def tokens(self, x: str, first: int, end: int = 1 << 30) -> str:
        return self.op("Slice", x, self.constant([first]), self.constant([end]), self.constant([1]))

    def linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.weight(f"{name}.weight")))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"), epsilon=1e-6)

    def swap(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 2, 1])


def embed(g: Graph) -> tuple[str, str]:
    """Returns the tokens and the shape of the patch grid."""
    projection = "embeddings.patch_embeddings.projection"
    patches = g.op("Conv", "pixel_values", g.weight(f"{projection}.weight"), g.weight(f"{projection}.bias"), strides=[14, 14])
    grid = g.op("Shape", patches)
    positions = g.weight("embeddings.position_embeddings")
    table = g.reshape(g.swap(g.tokens(positions, 1)), [1, g.width, TABLE_SIDE, TABLE_SIDE])
    placed = g.op("Add", patches, g.op("Resize", table, "", "", grid, mode="cubic"))
    first = g.op("Add", g.weight("embeddings.cls_token"), g.tokens(positions, 0, 1))
    return g.op("Concat", first, g.swap(g.reshape(placed, [1, g.width, -1])), axis=1), grid


def attend(g: Graph, x: str, name: str) -> str:
    query, key, value = (
        g.op("Transpose", g.reshape(g.linear(x, f"{name}.attention.{part}"), [1, -1, g.width // HEAD_WIDTH, HEAD_WIDTH]), perm=order)
        for part, order in (("query", [0, 2, 1, 3]), ("key", [0, 2, 3, 1]), ("value", [0, 2, 1, 3]))
    )
    scores = g.op("Mul", g.op("MatMul", query, key), g.constant(HEAD_WIDTH ** -0.5))
    mixed = g.op("Transpose", g.op("MatMul", g.op("Softmax", scores, axis=-1), value), perm=[0, 2, 1, 3])
    return g.linear(g.reshape(mixed, [1, -1, g.width]), f"{name}.output.dense")


def layer(g: Graph, x: str, name: str) -> str:
    attended = attend(g, g.norm(x, f"{name}.norm1"), f"{name}.attention")
    x = g.op("Add", x, g.op("Mul", attended, g.weight(f"{name}.layer_scale1.lambda1")))
    hidden = g.op("Gelu", g.linear(g.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"))
    return g.op("Add", x, g.op("Mul", g.linear(hidden, f"{name}.mlp.fc2"), g.weight(f"{name}.layer_scale2.lambda1")))


def build(g: Graph) -> onnx.ModelProto:
    x, grid = embed(g)
    kept = []
    for index in range(LAYERS):
        x = layer(g, x, f"encoder.layer.{index}")
        if index + 1 in KEPT_LAYERS:
            kept.append(g.op("Reshape", g.swap(g.tokens(g.norm(x, "layernorm"), 1)), grid))
    g.nodes.append(helper.make_node("Concat", kept, ["features"], axis=1))
    graph = helper.make_graph(
        g.nodes,
        "dinov2",
        [helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, "height", "width"])],
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [1, g.width * len(kept), "rows", "columns"])],
        list(g.tensors.values()),
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="model.safetensors of facebook/dinov2-small or facebook/dinov2-base")
    parser.add_argument("graph", type=Path, help="the ONNX file to write")
    arguments = parser.parse_args()
    arguments.graph.write_bytes(build(Graph(arguments.weights)).SerializeToString())
