"""How well an object's matte, and the depth, keep to a subject's true outline.

usage: objects.py CLI FOLDER [OPTION...]

FOLDER is as for thin_parts.py. The object is picked by the box of its first mask. Needs python3-opencv.
"""
import sys
from pathlib import Path

import cv2
import numpy as np
from masks import continued, disc, make_frames, read_masks

# The band on each side of the outline, as a share of the width, and the least step in depth that is judged.
BAND, LEAST_STEP = 0.01, 0.08


def shrink_and_grow(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    element = disc(2 * BAND * mask.shape[1])
    return cv2.erode(mask, element) > 0, cv2.dilate(mask, element) > 0


def overlap(matte: np.ndarray, mask: np.ndarray, where: np.ndarray) -> float:
    found, true = matte[where] > 0.5, mask[where] > 0
    return float((found & true).sum() / max((found | true).sum(), 1))


def score_matte(matte: np.ndarray, mask: np.ndarray) -> tuple[float, float]:
    shrunk, grown = shrink_and_grow(mask)
    return overlap(matte, mask, np.ones_like(grown)), overlap(matte, mask, grown & ~shrunk)


def score_outline(depth: np.ndarray, mask: np.ndarray) -> float:
    shrunk, grown = shrink_and_grow(mask)
    reach = BAND * mask.shape[1]
    back = continued(depth, ~grown, reach)
    step = continued(depth, shrunk, reach) - back
    share = ((depth - back) / np.maximum(step, LEAST_STEP)).clip(0, 1)
    judged = grown & ~shrunk & (step > LEAST_STEP)
    inside, outside = share[judged & (mask > 0)], share[judged & (mask == 0)]
    return float(inside.mean() - outside.mean()) if inside.size and outside.size else 0.0


def pick(name: str, mask: np.ndarray) -> list[str]:
    x, y, width, height = cv2.boundingRect(mask)
    box = np.array([x, y, x + width, y + height]) / (mask.shape[::-1] * 2)
    return ["--object", f"{int(Path(name).stem)}:" + ",".join(f"{side:.4f}" for side in box)]


def measure(cli: str, video: Path, options: list[str]) -> np.ndarray:
    masks = read_masks(video)
    names = list(masks)
    picked = pick(names[0], masks[names[0]]) + options
    mattes = make_frames(cli, "matte", video, names, picked)
    shaped = make_frames(cli, "depth", video, names, picked)
    plain = make_frames(cli, "depth", video, names, options)
    rows = [(*score_matte(mattes[i], mask), score_outline(shaped[i], mask), score_outline(plain[i], mask)) for i, mask in enumerate(masks.values())]
    return np.mean(rows, axis=0)


def main(cli: str, folder: Path, options: list[str]) -> None:
    print("| video | j | boundary | outline | outline with no object |\n|---|---|---|---|---|")
    rows = {video.stem: measure(cli, video, options) for video in sorted(folder.glob("*.mp4"))}
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    for name, row in rows.items():
        print(f"| {name} | " + " | ".join(f"{figure:.3f}" for figure in row) + " |")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
