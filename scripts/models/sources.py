"""Fetching the photos, the figures and the teachers that the head is made from."""
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
# The last commit that shipped the two large heads, which now teach. Its graphs of the published models go with them.
TEACHERS_COMMIT = "69688f0"
PUBLISHED = {
    "dinov2-small": "facebook/dinov2-small/resolve/ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "dinov2-base": "facebook/dinov2-base/resolve/f9e44c814b77203eaa57a6bdbbd535f21ede1415",
    "dpt-large": "Intel/dpt-large/resolve/bc15f29aa3a80d532f2ed650b5e16ac48d8958f9",
}


class Source(NamedTuple):
    repository: str
    files: str  # A pattern.
    count: int  # So many of them are taken, evenly spread.
    regions: str = ""  # A pattern for the outlines that its publishers have drawn.


PHOTOS = {
    "osie": Source("NUS-VIP/predicting-human-gaze-beyond-pixels", "data/stimuli/*.jpg", 700),
    "imagenet": Source("EliSchwartz/imagenet-sample-images", "*.JPEG", 700),
    "bsds": Source("BIDS/BSDS500", "BSDS500/data/images/*/*.jpg", 500, "BSDS500/data/groundTruth/*/*.mat"),
    "open-images": Source("CompVis/taming-transformers", "data/open_images_annotations_100/*/*.jpg", 200),
    "dreambooth": Source("google/dreambooth", "dataset/*/*.jpg", 80),
    "clothing": Source("bearpaw/clothing-co-parsing", "photos/0*.jpg", 200, "annotations/pixel-level/*.mat"),
}
FIGURES = Source("c-frame/valid-avatars-glb", "avatars/*/*.glb", 70)


class Photo(NamedTuple):
    name: str
    path: Path
    regions: Path | None


def clone(source: Source, folder: Path) -> Path:
    place = folder / source.repository.split("/")[1]
    if not place.exists():
        subprocess.run(["git", "clone", "--depth=1", f"https://github.com/{source.repository}", place], check=True)
    return place


def files_of(source: Source, folder: Path) -> list[Path]:
    paths = sorted(clone(source, folder).glob(source.files))
    return [paths[index * len(paths) // source.count] for index in range(source.count)]


def fetch_photos(folder: Path) -> list[Photo]:
    photos = []
    for name, source in PHOTOS.items():
        regions = {path.stem: path for path in clone(source, folder).glob(source.regions)} if source.regions else {}
        photos += [Photo(f"{name}_{number:04}", path, regions.get(path.stem)) for number, path in enumerate(files_of(source, folder))]
    return photos


def copy_from_history(name: str, target: Path) -> None:
    target.write_bytes(subprocess.check_output(["git", "-C", ROOT, "show", f"{TEACHERS_COMMIT}:data/models/{name}"]))


def fetch_teachers(folder: Path) -> None:
    for name, address in PUBLISHED.items():
        weights = folder / name / "model.safetensors"
        weights.parent.mkdir(parents=True, exist_ok=True)
        if not weights.exists():
            part = weights.with_suffix(".part")
            subprocess.run(["curl", "-fL", "-o", part, f"https://huggingface.co/{address}/model.safetensors"], check=True)
            os.replace(part, weights)
        copy_from_history(f"{name}.onnx", folder / name / f"{name}.onnx")
    for name in ("head.onnx", "base-head.onnx"):
        copy_from_history(name, folder / name)
    shutil.copy(ROOT / "data/models/dinov2-small-int8.onnx", folder / "dinov2-small")
