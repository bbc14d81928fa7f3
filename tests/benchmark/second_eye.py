"""The PSNR of the right eye, on scenes of two layers whose true right eye is known.

usage: second_eye.py CLI SUBJECTS PHOTOS

SUBJECTS holds PNG files with true mattes as their alpha, and PHOTOS holds JPEG files to lay them over. Needs python3-opencv.
"""
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from masks import disc

WIDTH, HEIGHT, PARALLAX = 800, 600, 24
# In a video, the pixels by which the subject and the background move in each frame.
FRAMES, SUBJECT_SPEED, BACKGROUND_SPEED = 17, 4, -3
RIGHT_EYE = f"--format right --set stereo.eyes=right --set stereo.convergence=0 --set stereo.parallax={100 * PARALLAX / WIDTH}".split()


def read_subject(path: Path) -> np.ndarray:
    """Multiplied by its alpha, and clear of the picture's sides."""
    subject = cv2.imread(str(path), cv2.IMREAD_UNCHANGED).astype(np.float32) / 255
    subject[..., :3] *= subject[..., 3:]
    scale = min(0.75 * WIDTH / subject.shape[1], 0.9 * HEIGHT / subject.shape[0])
    subject = cv2.resize(subject, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    spare = WIDTH - subject.shape[1]
    return np.pad(subject, ((HEIGHT - subject.shape[0], 0), (spare // 2, spare - spare // 2), (0, 0)))


def lay_over(subject: np.ndarray, background: np.ndarray) -> np.ndarray:
    return np.rint(255 * subject[..., :3] + (1 - subject[..., 3:]) * background).astype(np.uint8)


def make_right_eye(cli: str, subject: np.ndarray, background: np.ndarray, frames: int) -> np.ndarray:
    """Of the middle frame, in which neither layer has moved."""
    middle = frames // 2
    with tempfile.TemporaryDirectory() as folder:
        for frame in range(frames):
            moved = np.roll(subject, SUBJECT_SPEED * (frame - middle), axis=1)
            cv2.imwrite(f"{folder}/left{frame:02}.png", lay_over(moved, np.roll(background, BACKGROUND_SPEED * (frame - middle), axis=1)))
            cv2.imwrite(f"{folder}/depth{frame:02}.png", np.uint8(255) * (moved[..., 3] >= 0.5))
        number, span = ("%02d", ["--frames", f"{middle}-{middle}"]) if frames > 1 else ("00", [])
        command = [cli, "convert", f"left{number}.png", "--depth", f"depth{number}.png", "-o", "right.png", *span, *RIGHT_EYE]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return cv2.imread(f"{folder}/right.png")


def measure(cli: str, subject: np.ndarray, photo: Path, frames: int) -> list[float]:
    background = cv2.resize(cv2.imread(str(photo)), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    shifted = np.roll(subject, -PARALLAX, axis=1)
    errors = np.square(make_right_eye(cli, subject, background, frames).astype(np.float32) - lay_over(shifted, background)).mean(axis=2)
    alphas = np.array([subject[..., 3], shifted[..., 3]])
    holes = (alphas[0] > 0.95) & (alphas[1] < 0.5)
    is_soft = ((alphas > 0.05) & (alphas < 0.95)).any(axis=0)
    outlines = (cv2.dilate(np.uint8(is_soft), disc(5)) > 0) & ~holes
    return [10 * np.log10(255**2 / errors[zone].mean()) for zone in (outlines, holes, ~outlines & ~holes)]


def main(cli: str, subjects: Path, photos: Path) -> None:
    scenes = list(zip(map(read_subject, sorted(subjects.glob("*.png"))), itertools.cycle(sorted(photos.glob("*.jpg")))))
    print("| source | along the outlines | in the holes | elsewhere |\n|---|---|---|---|")
    for source, frames in (("a photo", 1), ("a video", FRAMES)):
        figures = np.mean([measure(cli, subject, photo, frames) for subject, photo in scenes], axis=0)
        print(f"| {source} | " + " | ".join(f"{figure:.1f} dB" for figure in figures) + " |", flush=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]), Path(sys.argv[3]))
