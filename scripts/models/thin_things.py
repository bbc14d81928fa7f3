"""Drawing bicycles, railings and branches into scenes. The teachers fill such things in, or miss them."""
from collections.abc import Iterator

import cv2
import numpy as np
from augmenting import Example, Random, any_foothold, cover

# A line through points, and its width. The thing is 1 high, and stands on 0, 0 with y going up.
Stroke = tuple[np.ndarray, float]


def wheel(centre: np.ndarray, radius: float, rng: Random) -> Iterator[Stroke]:
    angles = np.linspace(0, 2 * np.pi, 37)
    rim = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    yield rim, rng.uniform(0.03, 0.07)
    for point in rim[::2]:
        yield np.array([centre, point]), 0.002


def bicycle(rng: Random) -> Iterator[Stroke]:
    points = np.array([(-0.52, 0.34), (0.52, 0.34), (-0.1, 0.3), (-0.24, 0.8), (0.36, 0.82), (0.33, 0.98)]) + rng.normal(0, 0.012, (6, 2))
    back, front, crank, seat, fork, bar = points
    yield from wheel(back, 0.33, rng)
    yield from wheel(front, 0.33, rng)
    for tube in ((back, crank, seat, back), (seat, fork, crank), (front, fork, bar, bar + (-0.14, 0.02))):
        yield np.array(tube), rng.uniform(0.022, 0.045)
    yield np.array([seat + (-0.13, 0.08), seat + (0.09, 0.07)]), 0.055


def railing(rng: Random) -> Iterator[Stroke]:
    length, width = rng.uniform(0.5, 3), rng.uniform(0.015, 0.06)
    for x in np.arange(-length, length, rng.uniform(0.15, 0.9)):
        yield np.array([(x, 0), (x, 1)]), width
    for y in np.linspace(0.97, 0.15, rng.integers(1, 4)):
        yield np.array([(-length, y), (length, y)]), width * rng.uniform(0.7, 1.4)


def branches(rng: Random, start: tuple[float, float] = (0, 0), angle: float = 0, length: float = 0.7, width: float = 0.06) -> Iterator[Stroke]:
    angles = angle + rng.normal(0, 0.12, 4).cumsum()
    points = np.vstack([start, start + (length / 4 * np.column_stack([np.sin(angles), np.cos(angles)])).cumsum(0)])
    yield points, width
    for side in (-1, 1) if width > 0.015 else ():
        yield from branches(rng, points[rng.integers(2, 5)], angles[-1] + side * rng.uniform(0.15, 0.9), length * rng.uniform(0.6, 0.9), width * 0.65)


def add_thin_thing(scene: Example, rng: Random) -> Example:
    height, width = scene.nearness.shape
    foothold = any_foothold(scene, rng)
    if not foothold:
        return scene
    nearness = scene.nearness[foothold]
    size = height * rng.uniform(0.4, 0.9) * max(nearness / np.nanmax(scene.nearness), 0.5)
    scale = size * np.array([rng.choice((-1, 1)) * rng.uniform(0.6, 1), -1])
    layer = np.zeros((3 * height, 3 * width, 4), np.uint8)
    paint = rng.uniform(15, 230) * rng.uniform(0.5, 1.1, 3) if rng.random() < 0.5 else np.full(3, rng.uniform(15, 70))
    for points, thickness in (bicycle, bicycle, railing, branches)[rng.integers(4)](rng):
        line, pixels = np.rint(3 * (points * scale + foothold[::-1])).astype(np.int32), max(round(3 * size * thickness), 1)
        colour = paint * rng.uniform(0.6, 1.1) if rng.random() < 0.7 else np.full(3, rng.uniform(15, 60))
        cv2.polylines(layer, [line], False, (*colour, 255), pixels)
        # A highlight along it.
        cv2.polylines(layer, [line - pixels // 6], False, (*(colour * 1.2 + 15), 255), max(pixels // 3, 1))
    layer = cv2.GaussianBlur(cv2.resize(layer, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 0.5)
    opacity = layer[..., 3] / 255
    mottle = cv2.resize(rng.uniform(0.7, 1.2, (height // 6, width // 6)).astype(np.float32), (width, height))
    picture = (layer[..., :3] * (mottle / np.maximum(opacity, 0.01))[..., None]).clip(0, 255)
    return cover(scene, picture, np.full_like(opacity, nearness), opacity * (nearness > 0.88 * np.nan_to_num(scene.nearness)))
