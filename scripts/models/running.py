"""Running the published networks for the fitting scripts. Each script takes one core, so that several can run side by side."""
from pathlib import Path

import cv2
import numpy as np
import openvino

PATCH, GUIDE_CELLS = 14, 16  # Pixels to a patch: as DINOv2 sees the picture, and as the head does.
MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])

cv2.setNumThreads(1)


def load_graph(path: Path, quick: bool = False) -> openvino.CompiledModel:
    """A quick one runs in bfloat16 where the processor has it."""
    core = openvino.Core()
    precision = "bf16" if quick and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"
    return core.compile_model(path, "CPU", {"INFERENCE_PRECISION_HINT": precision, "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False})


def read_picture(path: Path) -> np.ndarray:
    return cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)


def fit_size(picture: np.ndarray, pixels: float, cell: int) -> tuple[int, int]:
    """A width and height of the picture's shape, in whole cells."""
    scale = (pixels / picture.shape[0] / picture.shape[1]) ** 0.5 / cell
    return round(picture.shape[1] * scale) * cell, round(picture.shape[0] * scale) * cell


def imagenet_pixels(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    resized = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if size[0] < picture.shape[1] / 1.5 else cv2.INTER_CUBIC)
    return ((resized / np.float32(255) - MEAN) / DEVIATION).transpose(2, 0, 1)[None].copy()


class Backbone:
    def __init__(self, graph: Path) -> None:
        self.model = load_graph(graph, quick=True)

    def describe(self, guide: np.ndarray) -> np.ndarray:
        """Channels, rows and columns of features, for a picture of GUIDE_CELLS to a patch."""
        return self.model(imagenet_pixels(guide, (guide.shape[1] // GUIDE_CELLS * PATCH, guide.shape[0] // GUIDE_CELLS * PATCH)))[0][0]
