#!/usr/bin/env python3
"""Write the graph that runs DINOv2 Small in 8-bit integers.

It too holds no weights: the runtime rounds the published ones as it loads them. The range of each layer's
input is measured on the given pictures, and its widest channels are narrowed at the weights' cost, as in
SmoothQuant (Xiao, Lin, Seznec, Wu, Demouth and Han, 2023).
"""
import argparse
from pathlib import Path

import numpy as np
import onnx
from dinov2_graph import Graph, build
from onnx import TensorProto, helper, numpy_helper
from running import PATCH, fit_size, imagenet_pixels, load_graph, read_picture

# Without VNNI, sums of two products must fit into 16 bits, which leaves the weights seven.
WEIGHT_STEPS = 63
SMOOTHING = 0.55
# Rounding these few makes a quarter of the whole error.
EXACT_LAYERS = ("layer.0.mlp", "layer.1.mlp.fc2", "layer.7.mlp.fc2", "layer.8.mlp.fc2", "layer.9.mlp.fc2")
PATCHES = 588

Ranges = dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]


class Watched(Graph):
    """Notes which value each layer of weights reads."""

    def __init__(self, weights: Path) -> None:
        super().__init__(weights)
        self.readers: dict[str, list[str]] = {}

    def linear(self, x: str, name: str) -> str:
        self.readers.setdefault(x, []).append(name)
        return super().linear(x, name)


def measure_ranges(weights: Path, pictures: list[Path]) -> Ranges:
    """For each layer of weights: the factor for each channel of its input, the range that the input then has, and each channel's mean."""
    graph = Watched(weights)
    model = build(graph)
    model.graph.output.extend(helper.make_tensor_value_info(value, TensorProto.FLOAT, None) for value in graph.readers)
    path = weights.with_name("watched.onnx")
    onnx.save(model, path)
    network = load_graph(path)
    path.unlink()
    extremes: dict[str, list[np.ndarray]] = {value: [] for value in graph.readers}
    for picture in map(read_picture, pictures):
        answers = network(imagenet_pixels(picture, fit_size(picture, PATCHES * PATCH ** 2, PATCH)))
        for value, seen in extremes.items():
            seen.append(np.stack([answers[value][0].min(0), answers[value][0].max(0), answers[value][0].mean(0)]))
    ranges = {}
    for value, names in graph.readers.items():
        ends, means = np.split(np.mean(extremes[value], 0), [2])
        heaviest = np.max([abs(graph.values(f"{name}.weight")).max(0) for name in names], 0)
        factors = heaviest ** (1 - SMOOTHING) / np.maximum(abs(ends).max(0), 0.1) ** SMOOTHING
        narrowed = np.array(extremes[value])[:, :2] * factors
        ranges |= dict.fromkeys(names, (factors, np.array([narrowed.min((1, 2)).mean(), narrowed.max((1, 2)).mean()]), means[0]))
    return ranges


class Rounded(Graph):
    def __init__(self, weights: Path, ranges: Ranges) -> None:
        super().__init__(weights)
        self.ranges = ranges
        self.rounded: dict[str, tuple[str, str]] = {}

    def array(self, values: np.ndarray) -> str:
        name = f"a{len(self.tensors)}"
        self.tensors[name] = numpy_helper.from_array(values, name)
        return name

    def round_off(self, x: str, step: str, zero: np.ndarray, **axis: int) -> str:
        zeroes = self.array(zero)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, step, zeroes, **axis), step, zeroes, **axis)

    def linear(self, x: str, name: str) -> str:
        if any(part in name for part in EXACT_LAYERS):
            return super().linear(x, name)
        factors, (low, high), means = self.ranges[name]
        if x not in self.rounded:
            step, scale = (high - low) / 255, self.array(factors.astype(np.float32))
            zero = np.array(round(-low / step), np.uint8)
            self.rounded[x] = self.round_off(self.op("Mul", x, scale), self.array(np.array(step, np.float32)), zero), scale
        rounded, scale = self.rounded[x]
        exact = self.values(f"{name}.weight") / factors
        steps = abs(exact).max(1) / WEIGHT_STEPS
        # What rounding the weights takes from the mean output, the bias gives back.
        lost = (exact - np.round(exact / steps[:, None]) * steps[:, None]) @ (means * factors)
        bias = self.op("Add", self.weight(f"{name}.bias"), self.array(lost.astype(np.float32)))
        widened = self.op("Div", self.weight(f"{name}.weight"), scale)
        weight = self.round_off(widened, self.array(steps.astype(np.float32)), np.zeros(len(steps), np.int8), axis=0)
        return self.op("Add", self.op("MatMul", rounded, self.op("Transpose", weight)), bias)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="model.safetensors of facebook/dinov2-small, in a folder that can be written")
    parser.add_argument("graph", type=Path, help="the ONNX file to write")
    parser.add_argument("pictures", type=Path, nargs="+", help="some dozens of varied photos")
    arguments = parser.parse_args()
    onnx.save(build(Rounded(arguments.weights, measure_ranges(arguments.weights, arguments.pictures))), arguments.graph)
