"""How round a subject is in the two eyes, and where it lies, in percent of the width.

usage: grade.py CLI FOLDER [OPTION...]

FOLDER is as for thin_parts.py. Needs python3-opencv.
"""
import sys
from pathlib import Path

import cv2
import numpy as np
from masks import disc, make_frames, read_masks

EVERY = 5


def find_parallax(pair: np.ndarray) -> np.ndarray:
    """Positive in front of the screen. It is matched anew, so that nothing is taken on trust from the product."""
    left, right = (np.uint8(255 * eye) for eye in np.hsplit(pair, 2))
    flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow.setFinestScale(0)
    return -100 * flow.calc(left, right, None)[..., 0] / left.shape[1]


def score(parallax: np.ndarray, mask: np.ndarray) -> tuple[float, float, float]:
    percent = mask.shape[1] / 100
    core = cv2.erode(mask, disc(3 * percent)) > 0
    ring = cv2.dilate(mask, disc(10 * percent)) > cv2.dilate(mask, disc(4 * percent))
    far, median, near = np.quantile(parallax[core if core.any() else mask > 0], [0.1, 0.5, 0.9])
    return near - far, median - np.quantile(parallax[ring], 0.25), abs(median)


def measure(cli: str, video: Path, options: list[str]) -> np.ndarray:
    masks = read_masks(video)
    names = list(masks)[::EVERY]
    pairs = make_frames(cli, "convert", video, names, ["--format", "sbs", *options])
    return np.mean([score(find_parallax(pair), masks[name]) for name, pair in zip(names, pairs)], axis=0)


def main(cli: str, folder: Path, options: list[str]) -> None:
    relief, apart, off = np.mean([measure(cli, video, options) for video in sorted(folder.glob("*.mp4"))], axis=0)
    print(f"relief {relief:.2f}, apart {apart:.2f}, off {off:.2f}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
