#!/usr/bin/env python3
"""Make data/models/head.onnx, from the downloads to the finished graph. A run that is stopped goes on where it was.

Needs a built checkout, git, curl, Mesa's EGL and libmeshoptimizer, and Python with moderngl, numpy, onnx, opencv, openvino, scipy and torch.
"""
import argparse
import functools
import multiprocessing
import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import sources
from fit_head import Round, export, fit
from head_samples import Sources, make_sample, pictures_in
from label_photos import label
from portraits import take_portraits
from running import Backbone, fit_size, read_picture
from teachers import Teachers
from warm_start import start_from

PHOTO_PIXELS = 640 * 480
PORTRAITS_EACH, SCENES, SCENE_TEXTURES = 5, 300, 60
SAMPLES, HELD_SAMPLES = 10000, 700
HELD_EVERY = 20  # One room and one photo in so many are kept apart, because the error must be learnt on pictures that are new to the head.
STEPS, UNCERTAINTY_STEPS = 24000, 1500

Item = TypeVar("Item")


def save(path: Path, arrays: dict[str, np.ndarray]) -> None:
    """A file that is there is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_suffix(".part")
    with part.open("wb") as file:
        np.savez(file, **arrays)
    os.replace(part, path)


def in_parallel(job: Callable[[Path, Item], None], work: Path, items: Sequence[Item]) -> None:
    print(f"{job.__name__}: {len(items)} to do", flush=True)
    with multiprocessing.get_context("spawn").Pool() as pool:
        pool.map(functools.partial(job, work), items, chunksize=len(items) // 200 + 1)


@functools.cache
def teachers_in(work: Path) -> Teachers:
    return Teachers(work / "teachers")


def ask_teachers(work: Path, photo: sources.Photo) -> None:
    picture = read_picture(photo.path)
    if picture[..., 0].size > PHOTO_PIXELS:
        picture = cv2.resize(picture, fit_size(picture, PHOTO_PIXELS, 1), interpolation=cv2.INTER_AREA)
    save(work / "opinions" / f"{photo.name}.npz", {"picture": picture, **teachers_in(work).ask(picture)})


def label_photo(work: Path, photo: sources.Photo) -> None:
    save(work / "labels" / f"{photo.name}.npz", label(np.load(work / "opinions" / f"{photo.name}.npz"), photo.regions))


def portray(work: Path, figure: Path) -> None:
    for number, portrait in enumerate(take_portraits(figure, PORTRAITS_EACH, np.random.default_rng(list(figure.stem.encode())))):
        save(work / "portraits" / f"{figure.stem}_{number}.npz", portrait)


def render_scenes(folder: Path, photos: list[sources.Photo]) -> None:
    textures = [photo.path for photo in photos[::len(photos) // SCENE_TEXTURES]]
    if len(list(folder.glob("*_depth.png"))) < SCENES:
        subprocess.run([sources.ROOT / "build/src/cli/relievo-cli", "render", *textures, "-o", f"{folder}/", "--overwrite",
                        "--width=392", "--height=294", "--seed=200000", f"--count={SCENES}"], check=True)


@functools.cache
def backbone_in(work: Path) -> Backbone:
    """In integers, as most processors run it."""
    return Backbone(work / "teachers/dinov2-small/dinov2-small-int8.onnx")


def draw_sample(folder: Path, job: tuple[int, Sources]) -> None:
    name, arrays = make_sample(job[1], backbone_in(folder.parent), job[0])
    save(folder / f"{name}.npz", arrays)


def draw_samples(folder: Path, numbers: range, pictures: Sources) -> None:
    drawn = {int(path.stem.split("-")[2]) for path in folder.glob("*.npz")}
    in_parallel(draw_sample, folder, [(number, pictures) for number in numbers if number not in drawn])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path, help="a folder with 25 GB of room")
    parser.add_argument("rooms", type=Path, help="NYU Depth v2's training split, as NAME.jpg and NAME_depth.png")
    parser.add_argument("varied", type=Path, help="other pictures with depth, named in the same way")
    arguments = parser.parse_args()
    work = arguments.work
    sources.fetch_teachers(work / "teachers")
    photos, figures = sources.fetch_photos(work / "sources"), sources.files_of(sources.FIGURES, work / "sources")
    in_parallel(ask_teachers, work, [photo for photo in photos if not (work / "opinions" / f"{photo.name}.npz").exists()])
    in_parallel(label_photo, work, [photo for photo in photos if not (work / "labels" / f"{photo.name}.npz").exists()])
    in_parallel(portray, work, [figure for figure in figures if not (work / "portraits" / f"{figure.stem}_{PORTRAITS_EACH - 1}.npz").exists()])
    render_scenes(work / "scenes", photos)

    folders = {"rooms": arguments.rooms, "varied": arguments.varied, "photos": work / "labels", "scenes": work / "scenes", "portraits": work / "portraits"}
    pictures = {kind: pictures_in(folder) for kind, folder in folders.items()}
    held = {kind: pictures[kind][::HELD_EVERY] for kind in ("rooms", "photos")}
    draw_samples(work / "samples", range(SAMPLES), pictures | {kind: sorted(set(pictures[kind]) - set(held[kind])) for kind in held})
    draw_samples(work / "held", range(SAMPLES, SAMPLES + HELD_SAMPLES), pictures | held)

    head = start_from(work / "teachers/head.onnx")
    fit(head, Round(work / "samples", work / "depth.pt", STEPS, rate=6e-4))
    fit(head, Round(work / "held", work / "doubt.pt", UNCERTAINTY_STEPS, rate=1e-3, doubt_only=True))
    export(head, sources.ROOT / "data/models/head.onnx")


if __name__ == "__main__":
    main()
