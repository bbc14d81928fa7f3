"""How much the thin parts of a subject come and go in a video's depth.

usage: thin_parts.py CLI FOLDER [OPTION...]

FOLDER holds videos NAME.mp4, and their subjects' true masks as NAME_mask/NNNNN.png. Needs python3-opencv.
"""
import sys
from pathlib import Path

import cv2
import numpy as np
from masks import continued, disc, make_frames, read_masks

# As shares of the width: a part is thin if no disc of this diameter fits into it, and is judged in pieces of this side.
THIN, PIECE = 0.05, 0.04
LEAST_STEP, FEWEST_PIXELS = 0.1, 30


def presence(depth: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """On the thin parts, 1 where they have the body's depth and 0 where they have the background's. NaN elsewhere."""
    size = THIN * mask.shape[1]
    body = cv2.morphologyEx(mask, cv2.MORPH_OPEN, disc(size))
    thin = (cv2.erode(mask, disc(3)) > 0) & (cv2.dilate(body, disc(size / 3)) == 0)
    front = continued(depth, cv2.erode(body, disc(size / 2)) > 0, size / 2)
    back = continued(depth, cv2.dilate(mask, disc(size)) == 0, size / 2)
    share = ((depth - back) / np.maximum(front - back, LEAST_STEP)).clip(0, 1)
    return np.where(thin & (front - back > LEAST_STEP), share, np.nan)


def piece_means(values: np.ndarray, side: int) -> np.ndarray:
    """Around each pixel, the mean of the numbers in a square. NaN where there are too few."""
    known = np.isfinite(values).astype(np.float32)
    count = cv2.boxFilter(known, -1, (side, side), normalize=False)
    total = cv2.boxFilter(np.nan_to_num(values).astype(np.float32), -1, (side, side), normalize=False)
    return np.where(count >= FEWEST_PIXELS, total / np.maximum(count, 1), np.nan)


def measure_changes(masks: list[np.ndarray], shares: list[np.ndarray]) -> np.ndarray:
    """From frame to frame, of a piece's presence. The true masks give its motion."""
    pieces = [piece_means(share, int(PIECE * masks[0].shape[1])) for share in shares]
    flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    grid = np.dstack(np.mgrid[:masks[0].shape[0], :masks[0].shape[1]][::-1]).astype(np.float32)
    changes = []
    for now in range(1, len(masks)):
        before = cv2.remap(pieces[now - 1], grid + flow.calc(masks[now], masks[now - 1], None), None, cv2.INTER_NEAREST)
        changes.append(abs(pieces[now] - before)[np.isfinite(shares[now])])
    every = np.concatenate(changes)
    return every[np.isfinite(every)]


def find_presence(cli: str, video: Path, masks: dict[str, np.ndarray], options: list[str]) -> list[np.ndarray]:
    depths = make_frames(cli, "depth", video, list(masks), options)
    return [presence(depth, mask) for depth, mask in zip(depths, masks.values())]


def measure(cli: str, video: Path, options: list[str]) -> np.ndarray:
    """The thin pixels that the network finds when it sees every frame, those that the video has lost, and the changes' count and sum."""
    masks = read_masks(video)
    found = np.array(find_presence(cli, video, masks, ["--set", "steady.enabled=false"])) > 2 / 3
    shares = find_presence(cli, video, masks, options)
    changes = measure_changes(list(masks.values()), shares)
    return np.array([found.sum(), (found & (np.array(shares) < 1 / 3)).sum(), len(changes), changes.sum()])


def print_row(name: str, found: float, lost: float, count: float, change: float) -> None:
    print(f"| {name} | {lost / max(found, 1):.1%} | {change / max(count, 1):.3f} |", flush=True)


def main(cli: str, folder: Path, options: list[str]) -> None:
    print("\n| thin parts | lost | change |\n|---|---|---|")
    rows = []
    for video in sorted(folder.glob("*.mp4")):
        rows.append(measure(cli, video, options))
        print_row(video.stem, *rows[-1])
    print_row("all", *np.sum(rows, axis=0))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
