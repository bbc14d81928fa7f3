"""Small ONNX models whose answers are known."""
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def write_model(path: str, nodes: list[onnx.NodeProto], constants: dict[str, np.ndarray], sides: tuple[int | str, ...] = ("h", "w")) -> None:
    """With Depth Anything's interface."""
    graph = helper.make_graph(nodes, "toy", [helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, *sides])],
                              [helper.make_tensor_value_info("predicted_depth", TensorProto.FLOAT, None)],
                              [numpy_helper.from_array(value, name) for name, value in constants.items()])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), path)


def write_model_with_two_outputs(path: str, depth: np.ndarray, name: str, second: np.ndarray) -> None:
    write_constant_model(path, depth)
    model = onnx.load(path)
    model.graph.initializer.append(numpy_helper.from_array(second[None].astype(np.float32), "second"))
    model.graph.node.append(helper.make_node("Add", ["second", "nothing"], [name]))
    model.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
    onnx.save(model, path)


def write_constant_model(path: str, values: np.ndarray) -> None:
    nodes = [helper.make_node("ReduceMean", ["pixel_values"], ["mean"], keepdims=0), helper.make_node("Mul", ["mean", "zero"], ["nothing"]),
             helper.make_node("Add", ["values", "nothing"], ["predicted_depth"])]
    write_model(path, nodes, {"zero": np.float32(0), "values": values[None].astype(np.float32)})
