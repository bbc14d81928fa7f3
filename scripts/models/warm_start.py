"""Reading the weights of the large head from its graph. The head starts from those of them that it has a place for."""
from pathlib import Path

import onnx
import torch
from head import Head
from onnx import numpy_helper
from torch import Tensor


def read_weights(graph: Path) -> dict[str, Tensor]:
    """By their names in torch."""
    model = onnx.load(graph).graph
    weights = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in model.initializer}
    # The export has renamed and transposed the weights of linear layers, but their biases lead to them.
    matrices = {node.output[0]: node.input[1] for node in model.node if node.op_type == "MatMul" and node.input[1] in weights}
    for node in model.node:
        if node.op_type == "Add" and node.input[0].endswith(".bias") and node.input[1] in matrices:
            weights[node.input[0].removesuffix("bias") + "weight"] = weights[matrices[node.input[1]]].T
    return weights


def start_from(graph: Path) -> Head:
    """Its trunk and its decoder are the large head's own. What turns them into nearness is the first adviser's."""
    old, head = read_weights(graph), Head()
    weights = {name: old.get(name, old.get(f"advisers.0.{name}", fresh)) for name, fresh in head.state_dict().items()}
    for part in ("weight", "bias"):
        projections = torch.cat([old[f"{name}.{part}"] for name in ("trunk.project", "advisers.0.plain.project", "bypass")])
        weights[f"project.{part}"] = projections.reshape_as(weights[f"project.{part}"])
    head.load_state_dict(weights)
    return head
