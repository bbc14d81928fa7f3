#!/usr/bin/env python3
"""Turn RGB-D folders into the head's training samples, with DINOv2's features computed once.

Each folder holds NAME.jpg or NAME.png beside NAME_depth.png (distance, 0 unknown).
Needs numpy, pillow, scipy and openvino.
"""
import argparse
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openvino
from PIL import Image, ImageEnhance, ImageFilter
from scipy import ndimage

PATCH, GUIDE_CELLS, TRUTH_CELLS = 14, 16, 8
WIDE, SQUARE, TALL, STRIP, PANORAMA = (28, 21), (24, 24), (21, 28), (36, 16), (45, 13)
MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])

Example = tuple[Image.Image, Image.Image]  # The picture, and its 1/distance with NaN where unknown.
Grid = tuple[int, int]


def pictures_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix in (".jpg", ".png") and not p.stem.endswith("_depth"))


def load(path: Path) -> Example:
    picture = Image.open(path).convert("RGB")
    distance = np.asarray(Image.open(path.with_name(f"{path.stem}_depth.png")), np.float32)
    nearness = 1 / np.where(distance > 0, distance, np.nan)
    return picture, Image.fromarray(nearness / np.nanmax(nearness)).resize(picture.size, Image.BILINEAR)


def crop(example: Example, grid: Grid, smallest: float, rng: np.random.Generator) -> Example:
    width, height = example[0].size
    aspect = grid[0] / grid[1] * rng.uniform(0.92, 1.08)
    crop_width = min(width, height * aspect) * rng.uniform(smallest, 1)
    crop_height = min(height, crop_width / aspect)
    left, top = rng.random() * (width - crop_width), rng.random() * (height - crop_height)
    box, size = (left, top, left + crop_width, top + crop_height), (grid[0] * GUIDE_CELLS, grid[1] * GUIDE_CELLS)
    picture, nearness = example[0].resize(size, Image.BICUBIC, box), example[1].resize(size, Image.BILINEAR, box)
    if rng.random() < 0.5:
        return picture.transpose(Image.FLIP_LEFT_RIGHT), nearness.transpose(Image.FLIP_LEFT_RIGHT)
    return picture, nearness


def roll(example: Example, most: float, rng: np.random.Generator) -> Example:
    """A hand-held camera: half of the pictures are turned by up to `most` degrees, and cut to what is still filled."""
    if most == 0 or rng.random() < 0.5:
        return example
    degrees = rng.uniform(-most, most)
    width, height = example[0].size
    sine, cosine = abs(np.sin(np.radians(degrees))), abs(np.cos(np.radians(degrees)))
    side = min(width, height) / (sine + cosine) / 2 - 2
    box = tuple(round(edge) for edge in (width / 2 - side, height / 2 - side, width / 2 + side, height / 2 + side))
    return example[0].rotate(degrees, Image.BICUBIC).crop(box), example[1].rotate(degrees, Image.BILINEAR).crop(box)


def weather(picture: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Another camera: colour, exposure, sharpness, noise and compression."""
    picture = ImageEnhance.Color(picture).enhance(0 if rng.random() < 0.05 else rng.uniform(0.45, 1.25))
    picture = ImageEnhance.Contrast(picture).enhance(rng.uniform(0.7, 1.25))
    picture = ImageEnhance.Sharpness(picture).enhance(rng.uniform(0.3, 2.2))
    values = (np.asarray(picture) / 255) ** rng.uniform(0.75, 1.7) * rng.uniform(0.9, 1.08, 3)
    values += rng.normal(0, rng.uniform(0, 0.015), values.shape)
    stored = io.BytesIO()
    Image.fromarray((values.clip(0, 1) * 255).astype(np.uint8)).save(stored, "JPEG", quality=int(rng.integers(65, 98)))
    return Image.open(stored)


def cut_out(example: Example) -> tuple[Example, Image.Image] | None:
    """The foreground of a picture and its mask, where a depth edge runs round most of it."""
    nearness = np.nan_to_num(np.asarray(example[1]))
    step = ndimage.morphological_gradient(nearness, 7)
    best, best_share = None, 0.6
    for level in np.quantile(nearness, np.linspace(0.35, 0.88, 16)):
        mask = nearness > level
        outline = mask ^ ndimage.binary_erosion(mask, border_value=1)
        if outline.any() and (share := (step[outline] > 0.1).mean()) > best_share:
            best, best_share = mask, share
    return None if best is None else (example, Image.fromarray(best.astype(np.uint8) * 255))


def paste(scene: Example, subject: tuple[Example, Image.Image], rng: np.random.Generator) -> Example:
    """Stands a real subject before a scene, which gives real texture on both sides of an exact edge."""
    (picture, nearness), mask = subject
    width, height = scene[0].size
    scale = height / picture.height * rng.uniform(0.5, 1.1)
    size = (round(picture.width * scale), round(picture.height * scale))
    corner = (round(rng.uniform(-0.15, 1.15) * (width - size[0])), height - round(size[1] * rng.uniform(0.85, 1)))
    layers = []
    for source in (weather(picture, rng), nearness, mask.filter(ImageFilter.MinFilter(3))):
        layers.append(Image.new(source.mode, (width, height)))
        layers[-1].paste(source.resize(size, Image.BILINEAR), corner)
    inside, behind, relief = np.asarray(layers[2]) > 127, np.asarray(scene[1]), np.asarray(layers[1])
    if inside.sum() < 100 or np.isnan(behind[inside]).all():
        return scene
    spread = np.nanmax(behind) - np.nanmin(behind)
    front = np.nanquantile(behind[inside], 0.97) + spread * rng.uniform(0.05, 0.5)
    front = front + (relief - np.nanquantile(relief[inside], 0.1)) * spread * rng.uniform(0.5, 1)
    backdrop = scene[0].filter(ImageFilter.GaussianBlur(max(0, rng.uniform(-3, 3))))
    return Image.composite(layers[0], backdrop, layers[2]), Image.fromarray(np.where(inside, front, behind).astype(np.float32))


def stand(scene: Example, subject: tuple[Example, Image.Image], rng: np.random.Generator) -> Example:
    """Stands a subject on a scene's ground, at that depth. Photographers put subjects in front, and without these
    the head learns that whatever catches the eye is nearest."""
    (picture, nearness), mask = subject
    behind, (width, height) = np.asarray(scene[1]), scene[0].size
    rise = np.zeros_like(behind)
    rise[8:] = behind[8:] - behind[:-8]
    ground = np.argwhere((rise > 0.008 * behind) & (rise < 0.35 * behind) & (np.arange(height)[:, None] > 0.4 * height))
    if len(ground) == 0:
        return scene
    row, column = ground[rng.integers(len(ground), size=2).min()]
    foot, box = behind[row, column], mask.getbbox()
    scale = height * rng.uniform(0.25, 0.9) * foot / np.nanmax(behind) / (box[3] - box[1])
    size = (max(8, round((box[2] - box[0]) * scale)), max(8, round((box[3] - box[1]) * scale)))
    layers = []
    for source in (weather(picture, rng), nearness, mask.filter(ImageFilter.MinFilter(3))):
        layers.append(Image.new(source.mode, (width, height)))
        layers[-1].paste(source.resize(size, Image.BILINEAR, box), (int(column) - size[0] // 2, int(row) - size[1]))
    front = foot * (0.9 + 0.15 * np.asarray(layers[1]))
    seen = np.where(front > 0.85 * np.nan_to_num(behind), np.asarray(layers[2]), 0).astype(np.uint8)
    return Image.composite(layers[0], scene[0], Image.fromarray(seen)), Image.fromarray(np.where(seen > 127, front, behind).astype(np.float32))


def standing_samples(rooms: list[Path], varied: list[Path], scenes: list[Path], count: int, rng: np.random.Generator) -> Iterator[tuple[str, Example]]:
    # A foreground that spans its picture includes the ground.
    subjects = [subject for path in varied if (subject := cut_out(load(path))) and np.asarray(subject[1]).any(0).mean() < 0.9]
    for _ in range(count):
        paths = (rooms, scenes, scenes)[rng.integers(3)]
        scene = crop(load(paths[rng.integers(len(paths))]), (WIDE, SQUARE, STRIP, PANORAMA)[rng.integers(4)], 0.8, rng)
        for index in rng.integers(len(subjects), size=rng.integers(1, 5)):
            scene = stand(scene, subjects[index], rng)
        yield "standing", scene


def samples(rooms: list[Path], varied: list[Path], scenes: list[Path], most_roll: float, rng: np.random.Generator) -> Iterator[tuple[str, Example]]:
    def any_grid() -> Grid:
        return (WIDE, WIDE, SQUARE, SQUARE, TALL, STRIP)[rng.integers(6)]

    for kind, paths, crops in (("rooms", rooms, 500), ("scenes", scenes, 400)):
        for path in paths:
            yield kind, crop(roll(load(path), most_roll, rng), WIDE, 0.95, rng)
        for index in rng.integers(len(paths), size=crops):
            yield kind, crop(load(paths[index]), any_grid(), 0.5, rng)
    examples = [load(path) for path in varied]
    for example in examples * 18:
        yield "varied", crop(roll(example, most_roll / 2, rng), any_grid(), 0.55, rng)
    subjects = [subject for example in examples if (subject := cut_out(example))]
    for _ in range(500):
        paths = (rooms, varied, varied, scenes)[rng.integers(4)]
        scene = crop(load(paths[rng.integers(len(paths))]), any_grid(), 0.5, rng)
        for index in rng.integers(len(subjects), size=rng.integers(1, 3)):
            scene = paste(scene, subjects[index], rng)
        yield "pasted", scene


def features_of(backbone: openvino.CompiledModel, picture: Image.Image, grid: Grid) -> np.ndarray:
    pixels = np.asarray(picture.resize((grid[0] * PATCH, grid[1] * PATCH), Image.BICUBIC), np.float32) / 255
    return backbone(((pixels - MEAN) / DEVIATION).transpose(2, 0, 1)[None].copy())[0][0].astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("graph", "rooms", "varied", "scenes", "out"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--roll", type=float, default=0, metavar="DEGREES")
    parser.add_argument("--standing", type=int, metavar="COUNT", help="make only samples of subjects that stand in a scene")
    parser.add_argument("--precision", choices=("f32", "bf16"), default="f32", help="bf16 is faster where the processor has it")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    backbone = openvino.Core().compile_model(arguments.graph, "CPU", {"INFERENCE_PRECISION_HINT": arguments.precision})
    rng = np.random.default_rng(arguments.seed)
    folders = (pictures_in(folder) for folder in (arguments.rooms, arguments.varied, arguments.scenes))
    made = standing_samples(*folders, arguments.standing, rng) if arguments.standing else samples(*folders, arguments.roll, rng)
    for index, (kind, (picture, nearness)) in enumerate(made):
        grid = (picture.width // GUIDE_CELLS, picture.height // GUIDE_CELLS)
        picture = weather(picture, rng)
        np.savez(
            arguments.out / f"{kind}-{arguments.seed}-{index:05}.npz",
            features=features_of(backbone, picture, grid).transpose(1, 2, 0).copy(),
            picture=np.asarray(picture),
            nearness=np.asarray(nearness.reduce(GUIDE_CELLS // TRUTH_CELLS)),
        )


if __name__ == "__main__":
    main()
