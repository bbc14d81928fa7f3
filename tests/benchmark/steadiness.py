"""How much the depth of what stands still changes from frame to frame.

usage: steadiness.py CLI VIDEO [OPTION...]

The video is short, and its camera does not move. Needs python3-opencv.
"""
import sys
from pathlib import Path

import cv2
import numpy as np
from masks import disc, make_frames

BLUR, LEVELS, CLEARANCE = 1.5, 10, 10


def read_blurred(video: Path) -> list[np.ndarray]:
    capture, frames = cv2.VideoCapture(str(video)), []
    while capture.grab():
        frames.append(cv2.GaussianBlur(cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2GRAY), (0, 0), BLUR))
    return frames


def main(cli: str, video: Path, options: list[str]) -> None:
    frames = read_blurred(video)
    median = np.median(frames, axis=0).astype(np.uint8)
    still = [cv2.dilate(cv2.absdiff(frame, median), disc(2 * CLEARANCE)) <= LEVELS for frame in frames]
    depths = make_frames(cli, "depth", video, [f"{number:05}.png" for number in range(len(frames))], options)
    changes = [abs(depths[i] - depths[i - 1])[still[i] & still[i - 1]].mean() for i in range(1, len(frames))]
    print(f"{len(frames)} frames: mean {np.mean(changes):.2%} of the range, worst {max(changes):.2%}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
