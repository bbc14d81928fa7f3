"""Making many examples of one: other framings, other cameras, and cut-outs set into scenes."""
from typing import NamedTuple

import cv2
import numpy as np

Random = np.random.Generator


class Example(NamedTuple):
    picture: np.ndarray
    nearness: np.ndarray  # 1/distance, up to 1. NaN is unknown.
    trust: np.ndarray  # How far its steps can be believed, from 0 to 1.


class CutOut(NamedTuple):
    example: Example
    mask: np.ndarray


def frame(example: Example, size: tuple[int, int], smallest: float, degrees: float, rng: Random) -> Example:
    """A part of the picture, as a camera sees it that has been rolled so that things turn anticlockwise by `degrees`."""
    whole = np.float32(example.picture.shape[1::-1])
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    turn = np.float32([[cosine, -sine], [sine, cosine]]) * [rng.uniform(0.94, 1.06), 1]
    extent = np.abs(turn) @ size
    scale = ((whole - 2) / extent).min() * rng.uniform(smallest, 1)
    centre = (whole - 1) / 2 + rng.uniform(-0.5, 0.5, 2) * (whole - 2 - scale * extent)
    warp = np.column_stack([scale * turn, centre - scale * turn @ (np.float32(size) - 1) / 2])
    picture = cv2.GaussianBlur(example.picture, (0, 0), 0.4 * scale) if scale > 1.3 else example.picture
    framed = Example(*(cv2.warpAffine(values, warp, size, flags=quality | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE)
                       for values, quality in zip((picture, *example[1:]), (cv2.INTER_CUBIC, cv2.INTER_LINEAR, cv2.INTER_LINEAR))))
    return framed._replace(trust=framed.trust * min(1.5 * scale, 1))


def mirror(example: Example) -> Example:
    return Example(*(values[:, ::-1].copy() for values in example))


def cut_corners(example: Example, rng: Random) -> Example:
    """What a rolled picture looks like once it has been levelled: grey where it does not reach."""
    height, width = example.nearness.shape
    corners = cv2.boxPoints(((width / 2, height / 2), (width * rng.uniform(0.7, 1), height * rng.uniform(0.7, 1)), rng.uniform(-45, 45)))
    inside = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), corners.astype(np.int32), 1) > 0
    return Example(np.where(inside[..., None], example.picture, np.uint8(128)), np.where(inside, example.nearness, np.nan), example.trust)


def shake(picture: np.ndarray, length: float, rng: Random) -> np.ndarray:
    reach, angle = int(length / 2) + 1, rng.uniform(0, np.pi)
    end = np.float32([np.cos(angle), np.sin(angle)]) * length / 2
    line = cv2.line(np.zeros((2 * reach + 1,) * 2, np.float32), np.rint(reach - end).astype(int), np.rint(reach + end).astype(int), 1)
    return cv2.filter2D(picture, -1, line / line.sum())


def weather(picture: np.ndarray, rng: Random) -> np.ndarray:
    """Another camera: blur, colour, exposure, noise and compression."""
    values, fate = picture / np.float32(255), rng.random()
    if fate < 0.14:
        values = shake(values, rng.uniform(3, 16), rng)
    else:
        soft = cv2.GaussianBlur(values, (0, 0), rng.uniform(0.6, 1.8))
        values = soft + (values - soft) * (0 if fate < 0.26 else rng.uniform(0.7, 1.5))
    grey = cv2.cvtColor(values, cv2.COLOR_RGB2GRAY)[..., None]
    values = grey + (values - grey) * (0 if rng.random() < 0.04 else rng.uniform(0.55, 1.3))
    exposure = np.exp(rng.uniform(-0.6, 0.6)) if rng.random() < 0.22 else 1
    values = values.clip(0, 1) ** np.float32(rng.uniform(0.72, 1.35)) * np.float32(exposure * rng.uniform(0.92, 1.08, 3))
    values += rng.standard_normal(values.shape, np.float32) * np.float32(rng.uniform(0, 0.14) ** 2)
    stored = cv2.imencode(".jpg", (values.clip(0, 1) * 255).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))))[1]
    return cv2.imdecode(stored, cv2.IMREAD_COLOR)


def place(subject: CutOut, scene: Example, height: float, foot: tuple[float, float], rng: Random) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The subject's picture, its relief about 0, and its opacity, at the scene's size."""
    left, top, width, tall = cv2.boundingRect(subject.mask.astype(np.uint8))
    scale, side = height / tall, rng.choice((-1, 1))
    warp = np.float32([[side * scale, 0, foot[0] - side * scale * (left + width / 2)], [0, scale, foot[1] - scale * (top + tall)]])
    inside = cv2.erode(subject.mask.astype(np.float32), np.ones((3, 3)))
    nearness = np.nan_to_num(subject.example.nearness)
    relief = cv2.GaussianBlur(nearness * inside, (0, 0), 2) / (cv2.GaussianBlur(inside, (0, 0), 2) + 1e-6) / np.median(nearness[subject.mask]) - 1
    picture, relief, opacity = (cv2.warpAffine(values, warp, scene.nearness.shape[::-1]) for values in (
        cv2.GaussianBlur(subject.example.picture, (0, 0), 0.35 / min(scale, 1)), relief.clip(-0.3, 0.3), cv2.GaussianBlur(inside, (0, 0), 1.2)))
    return picture, relief, (0.5 + (opacity - 0.5) * max(2 * scale, 1)).clip(0, 1)


def cover(scene: Example, picture: np.ndarray, nearness: np.ndarray, opacity: np.ndarray) -> Example:
    around = cv2.dilate((opacity > 0.5).astype(np.float32), np.ones((11, 11))) - cv2.erode((opacity > 0.5).astype(np.float32), np.ones((11, 11)))
    return Example((scene.picture + opacity[..., None] * (picture.astype(np.float32) - scene.picture)).astype(np.uint8),
                   np.where(opacity > 0.5, nearness, scene.nearness).astype(np.float32), np.maximum(np.where(opacity > 0.5, 0.6, scene.trust), around))


def paste(scene: Example, subject: CutOut, rng: Random) -> Example:
    """Holds a subject before a scene, which gives real texture on both sides of an exact edge."""
    height, width = scene.nearness.shape
    picture, relief, opacity = place(subject, scene, height * rng.uniform(0.5, 1.25), (width * rng.uniform(0.1, 0.9), height * rng.uniform(1, 1.3)), rng)
    behind = scene.nearness[(opacity > 0.5) & np.isfinite(scene.nearness)]
    if behind.size < 100:
        return scene
    if rng.random() < 0.35:
        scene = scene._replace(picture=cv2.GaussianBlur(scene.picture, (0, 0), rng.uniform(1, 4)))
    return cover(scene, picture, np.quantile(behind, 0.98) * rng.uniform(1.1, 1.5) * (1 + np.maximum(relief, -0.1)), opacity)


def any_foothold(scene: Example, rng: Random) -> tuple[int, int] | None:
    """A row and a column on the scene's ground, if it has any."""
    behind, height = scene.nearness, len(scene.nearness)
    rise = np.zeros_like(behind)
    rise[8:] = behind[8:] - behind[:-8]
    ground = np.argwhere((rise > 0.008 * behind) & (rise < 0.35 * behind) & (np.arange(height)[:, None] > 0.4 * height))
    return tuple(ground[rng.integers(len(ground))]) if len(ground) else None


def pose_before(scene: Example, portrait: dict[str, np.ndarray], rng: Random) -> Example:
    """Sets a portrait before a scene, often so closely that the relief of the face takes much of the range."""
    height, width = scene.nearness.shape
    scale = height / len(portrait["opacity"])
    warp = np.float32([[scale, 0, (width - scale * portrait["opacity"].shape[1]) * rng.uniform(0.35, 0.65)], [0, scale, 0]])
    picture, nearness, opacity = (cv2.warpAffine(values, warp, (width, height), flags=quality) for values, quality in (
        (portrait["picture"], cv2.INTER_LINEAR), (portrait["nearness"], cv2.INTER_NEAREST), (portrait["opacity"] / np.float32(255), cv2.INTER_LINEAR)))
    farthest = np.quantile(nearness[opacity > 0.9], 0.02)
    backdrop = cv2.GaussianBlur(scene.picture, (0, 0), rng.uniform(1, 6)) if rng.random() < 0.6 else scene.picture
    nearest = farthest * rng.uniform(0.45, 0.85)
    behind = nearest * (1 + rng.uniform(0.2, 0.7) * (scene.nearness / np.nanmax(scene.nearness) - 1))
    colours = (picture / np.maximum(opacity, 0.01)[..., None]).clip(0, 255)
    whole = cover(Example(backdrop, behind, scene.trust / 2), colours, np.maximum(nearness, nearest), opacity)
    return whole._replace(nearness=whole.nearness / nearness.max(), trust=np.maximum(whole.trust, opacity))


def stand(scene: Example, subject: CutOut, rng: Random) -> Example:
    """Stands a subject on a scene's ground, at that depth. Photographers put subjects in front, and without these
    the head learns that whatever catches the eye is nearest."""
    behind, height, foothold = scene.nearness, len(scene.nearness), any_foothold(scene, rng)
    if not foothold:
        return scene
    row, column = foothold
    foot = behind[row, column]
    picture, relief, opacity = place(subject, scene, max(24, height * rng.uniform(0.3, 1) * foot / np.nanmax(behind)), (column, row), rng)
    front = foot * (1 + 0.5 * relief)
    return cover(scene, picture, front, opacity * (front > 0.88 * np.nan_to_num(behind)))
