"""The networks that the head learns from. Each gives its opinion of a photo's nearness, at its own size and scale."""
from pathlib import Path

import cv2
import numpy as np
from running import GUIDE_CELLS, Backbone, fit_size, load_graph

LARGE_HEAD_PATCHES, BASE_HEAD_PATCHES, DPT_PIXELS = 1100, 400, 352 * 256


class Teachers:
    def __init__(self, folder: Path) -> None:
        """The folder holds a folder for each published model, with its graph and its weights, and the two teaching heads."""
        self.small, self.base = (Backbone(folder / name / f"{name}.onnx") for name in ("dinov2-small", "dinov2-base"))
        self.large_head, self.base_head = (load_graph(folder / name) for name in ("head.onnx", "base-head.onnx"))
        self.dpt = load_graph(folder / "dpt-large/dpt-large.onnx", quick=True)

    def ask_large_head(self, picture: np.ndarray) -> dict[str, np.ndarray]:
        guide = cv2.resize(picture, fit_size(picture, LARGE_HEAD_PATCHES * GUIDE_CELLS**2, GUIDE_CELLS), interpolation=cv2.INTER_CUBIC)
        answer = self.large_head({"features": self.small.describe(guide)[None], "picture": (guide.transpose(2, 0, 1)[None] / 255).astype(np.float32)})
        return {"head": answer["nearness"][0, 0], "doubts": answer["doubts"][0]}

    def ask_base_head(self, picture: np.ndarray) -> np.ndarray:
        """It sees the picture in a mirror, so that its mistakes are less like the others'."""
        guide = cv2.resize(picture, fit_size(picture, BASE_HEAD_PATCHES * GUIDE_CELLS**2, GUIDE_CELLS), interpolation=cv2.INTER_AREA)
        return self.base_head(self.base.describe(cv2.flip(guide, 1))[None])[0][0, 0, :, ::-1]

    def ask_dpt(self, picture: np.ndarray) -> np.ndarray:
        small = cv2.resize(picture, fit_size(picture, DPT_PIXELS, 32), interpolation=cv2.INTER_AREA)
        return self.dpt((small.transpose(2, 0, 1)[None] / 127.5 - 1).astype(np.float32))[0][0]

    def ask(self, picture: np.ndarray) -> dict[str, np.ndarray]:
        opinions = self.ask_large_head(picture) | {"base": self.ask_base_head(picture), "dpt": self.ask_dpt(picture)}
        return {name: opinion.astype(np.float16) for name, opinion in opinions.items()}
