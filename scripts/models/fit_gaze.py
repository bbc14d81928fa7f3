#!/usr/bin/env python3
"""Fit the weights that tell from DINOv2's features what draws the eye, and write data/models/gaze.f32.

    fit_gaze.py WORK WEIGHTS

WEIGHTS is DINOv2 Small's model.safetensors. It needs openvino, OpenCV and SciPy, and takes a few minutes.
"""
import argparse
import shutil
from pathlib import Path

import cv2
import numpy as np
from running import GUIDE_CELLS, Backbone, fit_size, read_picture
from scipy.io import loadmat
from scipy.optimize import minimize
from scipy.special import expit
from sources import PHOTOS, ROOT, clone

PATCHES, WIDTH = 588, 384
LIKENESS = 0.12  # Patches whose features' cosine differs by about this much share their gaze.
SHRINKAGE = 3e-3


def count_gaze(viewers: list[dict], picture: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """Without each viewer's first fixation, which lies where the trial began."""
    points = np.concatenate([np.column_stack([viewer["fix_y"], viewer["fix_x"]])[1:] for viewer in viewers])
    counts = np.histogram2d(*points.T, bins=(rows, columns), range=[(0, picture.shape[0]), (0, picture.shape[1])])[0]
    return cv2.GaussianBlur(counts, (0, 0), 0.6).ravel()


def spread_over_things(gaze: np.ndarray, features: np.ndarray) -> np.ndarray:
    """People look at a face, but the subject is the whole person. From 0 to 1."""
    unit = features / np.linalg.norm(features, axis=1, keepdims=True)
    likeness = np.exp((unit @ unit.T - 1) / LIKENESS)
    likeness /= likeness.sum(1, keepdims=True)
    spread = likeness @ (likeness @ gaze)
    return np.clip(spread / np.quantile(spread, 0.97), 0, 1)


def gather(work: Path, weights: Path) -> tuple[np.ndarray, np.ndarray]:
    place = clone(PHOTOS["osie"], work)
    shutil.copy(weights, work / "model.safetensors")
    backbone = Backbone(Path(shutil.copy(ROOT / "data/models/dinov2-small.onnx", work)))
    all_features, labels = [], []
    for trial in loadmat(place / "data/eye/fixations.mat", simplify_cells=True)["fixations"]:
        picture = read_picture(place / "data/stimuli" / trial["img"])
        layers = backbone.describe(cv2.resize(picture, fit_size(picture, PATCHES * GUIDE_CELLS**2, GUIDE_CELLS), interpolation=cv2.INTER_AREA))
        features = layers[-WIDTH:].reshape(WIDTH, -1).T.copy()
        all_features.append(features)
        labels.append(spread_over_things(count_gaze(trial["subjects"], picture, *layers.shape[1:]), features))
    return np.concatenate(all_features), np.concatenate(labels).astype(np.float32)


def fit(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Logistic regression. The bias comes last."""
    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights = values[:-1].astype(np.float32)
        scores = features @ weights + np.float32(values[-1])
        misses = (expit(scores) - labels) / len(labels)
        total = np.mean(np.logaddexp(0, scores) - labels * scores, dtype=float) + SHRINKAGE / 2 * weights @ weights
        return total, np.append(misses @ features + SHRINKAGE * weights, misses.sum()).astype(float)

    return minimize(loss, np.zeros(WIDTH + 1), jac=True, method="L-BFGS-B").x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("weights", type=Path)
    arguments = parser.parse_args()
    features, labels = gather(arguments.work, arguments.weights)
    apart = len(labels) // 7
    trial = fit(features[apart:], labels[apart:])
    print("correlation on photos kept apart:", np.corrcoef(expit(features[:apart] @ trial[:-1] + trial[-1]), labels[:apart])[0, 1])
    fit(features, labels).astype("<f4").tofile(ROOT / "data/models/gaze.f32")


if __name__ == "__main__":
    main()
