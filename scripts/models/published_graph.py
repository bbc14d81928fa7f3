"""Export a torch module as an ONNX graph that holds no weights, but points into the published safetensors file."""
import io
import json
import struct
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn


class Part(nn.Module):
    """Some of a published model. Its weights keep their published names, behind "model."."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model


def point_into(tensor: onnx.TensorProto, offset: int, length: int) -> None:
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    for key, value in {"location": "model.safetensors", "offset": offset, "length": length}.items():
        tensor.external_data.add(key=key, value=str(value))


def shorten_names(graph: onnx.GraphProto) -> None:
    """Torch's names for the inner values are most of the file."""
    names = {value.name: value.name for value in (*graph.input, *graph.output)} | {"": ""}
    for tensor in graph.initializer:
        tensor.name = names.setdefault(tensor.name, f"w{len(names)}")
    for node in graph.node:
        node.name = ""
        node.input[:] = [names[name] for name in node.input]
        node.output[:] = [names.setdefault(name, f"v{len(names)}") for name in node.output]


def export(part: Part, inputs: dict[str, Tensor], free_axes: dict[str, list[int]], outputs: list[str], weights: Path, path: Path) -> None:
    stream = io.BytesIO()
    axes = {name: {axis: f"{name}_{axis}" for axis in free} for name, free in free_axes.items()}
    with torch.no_grad():
        torch.onnx.export(part.eval(), tuple(inputs.values()), stream, input_names=list(inputs), output_names=outputs,
                          dynamic_axes=axes, opset_version=17, do_constant_folding=False, dynamo=False)
    model = onnx.load_from_string(stream.getvalue())
    with weights.open("rb") as file:
        (length,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(length))
        for tensor in model.graph.initializer:
            start, end = header[tensor.name.removeprefix("model.")]["data_offsets"]
            file.seek(8 + length + start)
            if file.read(end - start) != tensor.raw_data:
                raise ValueError(f"{tensor.name} differs from the published tensor")
            point_into(tensor, 8 + length + start, end - start)
    shorten_names(model.graph)
    path.write_bytes(model.SerializeToString())
