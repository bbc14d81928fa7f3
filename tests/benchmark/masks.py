"""What the measures on videos with true masks share."""
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np


def disc(diameter: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(diameter) | 1,) * 2)


def continued(depth: np.ndarray, known: np.ndarray, reach: float) -> np.ndarray:
    """The known depth, carried smoothly to the pixels around."""
    weights = known.astype(np.float32)
    blurs = [cv2.GaussianBlur(part, (0, 0), reach) + 0.01 * cv2.blur(part, (int(10 * reach),) * 2) for part in (depth * weights, weights)]
    return blurs[0] / (blurs[1] + 1e-9)


def read_masks(video: Path) -> dict[str, np.ndarray]:
    paths = sorted(video.with_name(video.stem + "_mask").glob("*.png"))
    return {path.name: np.uint8(255) * (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) > 127) for path in paths}


def make_frames(cli: str, command: str, video: Path, names: list[str], options: list[str]) -> list[np.ndarray]:
    """The named frames of what a command writes, in grey from 0 to 1."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([cli, command, video, "-o", f"{folder}/", "--set", "network.model=builtin", *options], check=True, capture_output=True)
        frames = [cv2.imread(f"{folder}/{name}", cv2.IMREAD_ANYDEPTH) for name in names]
    return [frame.astype(np.float32) / np.iinfo(frame.dtype).max for frame in frames]
