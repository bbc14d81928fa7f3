#!/usr/bin/env python3
"""Make a head's results independent of the number of threads, in place. Needs onnx.

OpenVINO parts a mean of a whole tensor among its threads, which changes the rounding. So each mean over a map comes from running
sums instead, along the rows and then down.
"""
import sys
from pathlib import Path

import onnx
from onnx.helper import make_node


def is_mean_of_map(node: onnx.NodeProto) -> bool:
    attributes = {attribute.name: list(attribute.ints) or attribute.i for attribute in node.attribute}
    # The others have many channels, which are parted instead.
    return node.op_type == "ReduceMean" and attributes == {"axes": [2, 3], "keepdims": 1} and not node.name.startswith(("/trunk", "/doubt"))


def mean_along(number: int, source: str, target: str) -> list[onnx.NodeProto]:
    axis, sums, last, end, axes, total, count, divisor = (f"{target}/{part}" for part in "axis sums last end axes total count divisor".split())
    return [make_node("Constant", [], [axis], value_int=number),
            make_node("CumSum", [source, axis], [sums]),
            *(make_node("Constant", [], [name], value_ints=[value]) for name, value in ((last, -1), (end, 2**31), (axes, number))),
            make_node("Slice", [sums, last, end, axes], [total]),
            make_node("Shape", [source], [count], start=number, end=number + 1),
            make_node("Cast", [count], [divisor], to=onnx.TensorProto.FLOAT),
            make_node("Div", [total, divisor], [target])]


def in_order(mean: onnx.NodeProto) -> list[onnx.NodeProto]:
    return mean_along(3, mean.input[0], f"{mean.name}/rows") + mean_along(2, f"{mean.name}/rows", mean.output[0])


def order_means(path: Path) -> None:
    model = onnx.load(path)
    nodes = [part for node in model.graph.node for part in (in_order(node) if is_mean_of_map(node) else [node])]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    onnx.save(model, path)


if __name__ == "__main__":
    order_means(Path(sys.argv[1]))
