"""The cache on disk, the draft effort, what networks run on, and videos made in parts."""
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLE, cli, decode, ffmpeg, listing, photo, probe, read

SMALL = "--set features.patches=60 --set shots.interval=4 --set settled.window=2"


def video(name: str = "video.mkv", frames: int = 10, more: str = "") -> None:
    ffmpeg(f"-loop 1 -i {SAMPLE} -vf scale=160:-2,crop=96:64:2*n:20{more} -frames:v {frames} -c:v ffv1 {name}")


def entries() -> list[Path]:
    return sorted(Path(os.environ["XDG_CACHE_HOME"], "relievo", "results").glob("??/*"))


def record_sizes(path: Path) -> list[int]:
    """Each record's header is four numbers of eight bytes, and the second is its size."""
    data, sizes = path.read_bytes(), []
    while data:
        sizes.append(int.from_bytes(data[8:16], sys.byteorder))
        data = data[32 + sizes[-1]:]
    return sizes


def depth(options: str = "", source: str = "video.mkv", **environment: str) -> np.ndarray:
    cli(f"depth {source} -o depth.mkv --overwrite {SMALL} {options}", **environment)
    return decode("depth.mkv", "gray16le")


def spoil_weights() -> None:
    """Keeps all that the model's key is made of, so that only a run can tell."""
    folder = Path(os.environ["RELIEVO_MODELS"], "dinov2-small")
    path = folder / "model.safetensors"
    assert not folder.is_symlink()
    status = path.stat()
    with path.open("r+b") as file:
        file.seek(1 << 20)
        file.write(bytes(60 << 20))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_depth_is_never_computed_twice(dinov2: Path) -> None:
    own = Path(os.environ["RELIEVO_MODELS"], "dinov2-small")
    own.unlink()
    shutil.copytree(dinov2, own)
    video()
    fresh = depth("--no-cache")
    assert not entries()
    assert np.array_equal(depth(), fresh)
    spoil_weights()
    stored = entries()
    assert np.array_equal(depth(), fresh)
    cli(f"convert video.mkv -o stereo.mkv --set stereo.parallax=1 {SMALL}")
    assert entries() == stored
    softer = depth("--set edges.radius=2")
    assert 0 < abs(softer - fresh).mean() < 0.02 * 65535
    assert abs(depth("--no-cache") - fresh).mean() > 0.02 * 65535


def test_damage_costs_only_time() -> None:
    video()
    fresh, dice = depth(), random.Random(1)
    paths = entries()
    for path in paths:
        data = bytearray(path.read_bytes())
        data[dice.randrange(len(data))] ^= 1
        dice.choice([lambda: path.write_bytes(data), lambda: path.write_bytes(data[:dice.randrange(len(data))]),
                     lambda: path.write_bytes(paths[0].read_bytes()), lambda: None])()
    paths[0].parents[1].joinpath("tally").write_text("nonsense")
    assert np.array_equal(depth(), fresh)
    Path("file").write_text("")
    assert np.array_equal(depth(XDG_CACHE_HOME=str(Path("file").resolve())), fresh)


def test_two_processes_at_once() -> None:
    video()
    commands = [[os.environ["RELIEVO_CLI"], "depth", "video.mkv", "-o", f"{name}.mkv", *SMALL.split()] for name in "ab"]
    assert [process.wait() for process in [subprocess.Popen(command) for command in commands]] == [0, 0]
    fresh = depth("--no-cache")
    assert all(np.array_equal(made, fresh) for made in (decode("a.mkv", "gray16le"), decode("b.mkv", "gray16le"), depth()))


def test_another_file_with_the_same_size_and_date() -> None:
    photo("a.bmp")
    cli("depth a.bmp -o a.png")
    status = os.stat("a.bmp")
    ffmpeg("-i a.bmp -vf vflip b.bmp")
    with open("a.bmp", "r+b") as file:
        file.write(Path("b.bmp").read_bytes())
    os.utime("a.bmp", ns=(status.st_atime_ns, status.st_mtime_ns))
    cli("depth a.bmp -o again.png")
    cli("depth b.bmp -o b.png")
    assert np.array_equal(read("again.png"), read("b.png")) and not np.array_equal(read("a.png"), read("b.png"))


def test_it_is_private_and_holds_no_picture() -> None:
    """Noise cannot be packed, so what has less room than it took cannot hold it."""
    ffmpeg("-f lavfi -i 'nullsrc=s=640x480,format=gbrp,geq=random(0)*255:random(0)*255:random(0)*255' -frames:v 6 -c:v ffv1 video.mkv")
    cli("convert video.mkv -o out.mkv --set network.model=none --set working.megapixels=0.01")
    assert entries() and all(path.stat().st_mode & 0o077 == 0 for path in (*entries(), entries()[0].parents[1]))
    assert max(size for path in entries() for size in record_sizes(path)) < 2 * 0.01e6


def test_the_budget_and_the_command() -> None:
    video(frames=30)
    assert "of 10.0" in cli("cache").stdout
    cli("cache budget 0.0003")
    fresh = depth("--set network.model=none")
    assert 0 < sum(path.stat().st_blocks * 512 for path in entries()) <= 300_000
    assert "of 300.0" in cli("cache").stdout
    assert np.array_equal(depth("--set network.model=none"), fresh)
    cli("cache clear")
    assert not entries()
    depth("--set network.model=none")
    cli("cache off")
    assert not entries() and "is off" in cli("cache").stdout
    depth("--set network.model=none")
    assert not entries()
    cli("cache on")
    assert "of 300.0" in cli("cache").stdout
    for words in ("budget", "budget much", "budget -- -1", "budget nan", "clear all", "fill"):
        cli(f"cache {words}", status=2)


def test_a_draft_is_like_the_standard() -> None:
    video()
    assert np.corrcoef(depth("--effort draft").ravel(), depth().ravel())[0, 1] > 0.9
    for effort in ("draft", "standard"):
        cli(f"convert video.mkv -o {effort}.mp4 --format half-sbs --effort {effort} {SMALL}")
    assert abs(decode("draft.mp4") - decode("standard.mp4")).mean() < 4
    assert [probe(f"{effort}.mp4")["streams"][0]["has_b_frames"] > 0 for effort in ("draft", "standard")] == [False, True]


@pytest.mark.parametrize("environment, place", [({"RELIEVO_ARITHMETIC": "int8"}, "CPU, int8"), ({"RELIEVO_ARITHMETIC": "f32"}, "CPU, f32")])
def test_where_the_network_runs(environment: dict[str, str], place: str) -> None:
    photo()
    assert f"runs on: {place}\n" in cli("models", **environment).stdout
    cli("depth photo.png -o exact.png --no-cache", RELIEVO_ARITHMETIC="f32")
    cli("depth photo.png -o compiled.png", **environment)
    shutil.copy("photo.png", "copy.png")
    cli("depth copy.png -o restored.png", **environment)
    assert np.corrcoef(read("exact.png").ravel(), read("compiled.png").ravel())[0, 1] > 0.99
    assert np.array_equal(read("compiled.png"), read("restored.png"))


def test_parts_start_at_cuts_and_join_into_a_single_run() -> None:
    video("a.mkv", 14)
    video("b.mkv", 22, ",vflip,negate")
    ffmpeg("-i a.mkv -i b.mkv -filter_complex concat -c:v ffv1 video.mkv")
    assert cli("split video.mkv --parts 1").stdout == "0-35\n"
    assert cli("split video.mkv --parts 2").stdout == "0-13\n14-35\n"
    assert len(cli("split video.mkv --parts 99").stdout.split()) == 36
    cli("split video.mkv", status=2)
    parts = cli("split video.mkv --parts 3").stdout.split()
    assert parts == ["0-13", "14-23", "24-35"]
    cli(f"project video.mkv -o video.relievo --object 16:0.3,0.2,0.7,0.8 {SMALL}")
    for frames in parts:
        cli(f"convert video.relievo --codec ffv1 --no-cache --frames {frames} -o part-{frames}.mkv")
    cli("join video.relievo -o joined.mkv", *(name for name in listing() if name.startswith("part-")))
    cli("convert video.relievo --codec ffv1 --no-cache -o whole.mkv")
    assert np.array_equal(decode("joined.mkv"), decode("whole.mkv"))
