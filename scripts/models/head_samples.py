"""Make the head's training samples, with DINOv2's features computed once.

The photos are the files of label_photos.py, and the portraits those of portraits.py. The other kinds are NAME.jpg or
NAME.png beside NAME_depth.png (distance, 0 unknown). A sample depends on its number alone, so runs may share the work.
"""
import functools
from pathlib import Path

import cv2
import numpy as np
from augmenting import CutOut, Example, Random, cut_corners, frame, mirror, paste, pose_before, stand, weather
from running import GUIDE_CELLS, Backbone, read_picture
from thin_things import add_thin_thing

SMALL_GRIDS = ((19, 14), (16, 16), (14, 19), (28, 9))
LARGE_GRIDS = ((28, 21), (30, 17), (21, 21), (18, 24), (40, 12))
KINDS = {"rooms": 0.19, "photos": 0.51, "varied": 0.02, "scenes": 0.06, "pasted": 0.05, "standing": 0.07, "faces": 0.05, "thin": 0.05}
LARGE_SHARE = 0.5
EDGE_TRUST = {"rooms": 0.2, "varied": 0.9, "scenes": 1.0}  # A Kinect's edges lie beside the picture's.

Sources = dict[str, list[Path]]


def pictures_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix in (".jpg", ".png", ".npz") and not p.stem.endswith("_depth"))


def load(kind: str, path: Path) -> Example:
    if kind == "photos":
        file = np.load(path)
        picture, nearness, trust = file["picture"], file["nearness"].astype(np.float32), file["trust"] / np.float32(255)
    else:
        picture, distance = read_picture(path), cv2.imread(str(path.with_name(f"{path.stem}_depth.png")), cv2.IMREAD_ANYDEPTH)
        nearness = cv2.resize(1 / np.where(distance > 0, distance, np.nan).astype(np.float32), picture.shape[1::-1])
        trust = np.full_like(nearness, EDGE_TRUST[kind])
    return Example(picture, nearness / np.nanmax(nearness), trust)


@functools.cache
def has_cut_out(path: Path) -> bool:
    return bool(np.load(path)["cut_out"].any())


def any_cut_out(photos: list[Path], rng: Random) -> CutOut:
    while not has_cut_out(path := photos[rng.integers(len(photos))]):
        pass
    return CutOut(load("photos", path), np.load(path)["cut_out"])


def any_roll(kind: str, rng: Random) -> float:
    fate = rng.random() * (1 if kind in ("rooms", "scenes") else 1.8)
    return rng.uniform(-50, 50) if fate < 0.24 else rng.choice((-1, 1)) * rng.uniform(50, 115) if fate < 0.38 else 0


def any_size(example: Example, degrees: float, grids: tuple[tuple[int, int], ...], rng: Random) -> tuple[int, int]:
    """Mostly of the picture's own shape."""
    aspect = (example.nearness.shape[1] / example.nearness.shape[0]) ** np.cos(np.radians(2 * degrees))
    chances = np.array([np.exp(-1.6 * abs(np.log(columns / rows / aspect))) for columns, rows in grids])
    columns, rows = grids[rng.choice(len(grids), p=chances / chances.sum())]
    return columns * GUIDE_CELLS, rows * GUIDE_CELLS


def make(sources: Sources, grids: tuple[tuple[int, int], ...], rng: Random) -> tuple[str, Example, float]:
    kind = rng.choice(list(KINDS), p=list(KINDS.values()))
    origin = kind if kind in sources else rng.choice(("rooms", "photos", "photos", "scenes"))
    example = load(origin, sources[origin][rng.integers(len(sources[origin]))])
    degrees = any_roll(kind, rng) if kind == origin else 0
    example = mirror(example) if rng.random() < 0.5 else example
    example = frame(example, any_size(example, degrees, grids, rng), 0.85 if degrees or rng.random() < 0.55 else 0.45, degrees, rng)
    for _ in range({"pasted": rng.integers(1, 3), "standing": rng.integers(1, 5)}.get(kind, 0)):
        example = (paste if kind == "pasted" else stand)(example, any_cut_out(sources["photos"], rng), rng)
    for _ in range(rng.integers(1, 3) if kind == "thin" else 0):
        example = add_thin_thing(example, rng)
    if kind == "faces":
        example = pose_before(example, np.load(rng.choice(sources["portraits"])), rng)
    example = example._replace(picture=weather(example.picture, rng))
    return kind, cut_corners(example, rng) if not degrees and rng.random() < 0.08 else example, degrees


def make_sample(sources: Sources, backbone: Backbone, number: int) -> tuple[str, dict[str, np.ndarray]]:
    """Its name, and what it holds."""
    rng = np.random.default_rng(number)
    kind, example, degrees = make(sources, LARGE_GRIDS if rng.random() < LARGE_SHARE else SMALL_GRIDS, rng)
    features = backbone.describe(example.picture).transpose(1, 2, 0)
    # Bytes let all the samples stay in memory.
    scales = np.abs(features).max((0, 1)) / 127
    rows, columns = features.shape[:2]
    return f"{kind}-{columns}x{rows}-{number:06}", dict(
        features=np.rint(features / scales).astype(np.int8, order="C"), scales=scales, picture=example.picture,
        nearness=example.nearness.astype(np.float16), trust=(255 * example.trust).astype(np.uint8), roll=np.float32(np.radians(degrees)))
