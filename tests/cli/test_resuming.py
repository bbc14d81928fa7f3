"""An export that goes on, or is joined from parts, equals one made in a single run."""
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from support import cli, decode, ffmpeg, listing, photo, probe, read, stop_when, tool, write_map


def clip(frames: int, name: str = "in.mp4", pattern: str = "testsrc2") -> None:
    ffmpeg(f"-f lavfi -i {pattern}=s=96x64 -frames:v {frames} {name}")


def test_another_export_into_the_same_folder() -> None:
    clip(200)
    command = "convert in.mp4 -o out/ --method ramp --overwrite"
    stop_when(f"{command} --format sbs", "out/00020.png")
    cli(f"{command} --format anaglyph --frames 5-10")
    cli(f"{command} --format sbs")
    assert os.listdir("out") and sorted(os.listdir("out")) == [f"{frame:05}.png" for frame in range(200)]
    assert {read(f"out/{frame:05}.png").shape for frame in range(25)} == {(64, 192, 3)}


@pytest.mark.parametrize("output", ["out.mkv --codec ffv1", "out/"])
@pytest.mark.parametrize("stage", ["depth", "imported"])
def test_a_repainted_map(output: str, stage: str) -> None:
    clip(104)
    os.mkdir("maps")
    for frame in range(103):
        write_map(f"maps/{frame:05}.png", np.zeros((2, 3)))
    command = f"convert in.mp4 --method ramp --set {stage}.file=maps --format rgbd --overwrite -o {output}"
    assert "00103.png" in cli(command, status=1).stderr
    before = os.stat("maps/00050.png")
    for frame in (50, 103):
        write_map(f"maps/{frame:05}.png", np.ones((2, 3)))
    os.utime("maps/00050.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    cli(command)
    assert (read("out/00050.png") if output == "out/" else decode("out.mkv")[50])[:, 96:].min() > 250


def test_a_model_that_has_been_installed_since(dinov2: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    clip(30)
    monkeypatch.setenv("RELIEVO_MODELS", "models")
    command = "depth in.mp4 --set features.patches=48 --overwrite -o"
    stop_when(f"{command} out/", "out/00003.png")
    os.mkdir("models")
    os.symlink(dinov2, "models/dinov2-small")
    cli(f"{command} out/")
    cli(f"{command} fresh/ --frames 0-1")
    assert np.array_equal(read("out/00001.png"), read("fresh/00001.png")) and len(os.listdir("out")) == 30


def test_join_knows_its_own_parts() -> None:
    clip(10)
    clip(10, "other.mp4", "smptebars")
    os.mkdir("elsewhere")
    shutil.copy("in.mp4", "elsewhere/copy.mp4")
    cli("convert in.mp4 --method ramp --frames 0-4 -o first.mkv")
    for making, cause in (("other.mp4", "another video"), ("in.mp4 --set stereo.parallax=1", "other settings"), ("in.mp4 --method colour", "other settings")):
        cli(f"convert --method ramp --frames 5-9 -o second.mkv --overwrite {making}")
        assert cause in cli("join in.mp4 first.mkv second.mkv -o out.mkv", status=1).stderr
    cli("join in.mp4 first.mkv second.mkv -o forced.mkv --force")
    cli("convert elsewhere/copy.mp4 --method ramp --frames 5-9 -o second.mkv --overwrite --set comfort.screen=phone")
    cli("join in.mp4 first.mkv second.mkv -o out.mkv")
    assert len(decode("out.mkv")) == 10


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_no_litter(how: signal.Signals) -> None:
    tool("convert -size 2000x1500 xc: +noise Random in.bmp")
    stop_when("convert in.bmp -o out/a.png --method ramp", "out/.relievo-*", how)
    clip(99)
    stop_when("convert in.mp4 -o out/a.mkv --method cues", "out/.a.mkv.unfinished/.relievo-*", how)
    assert os.listdir("out") == []


def test_the_next_run_clears_up_after_a_kill() -> None:
    tool("convert -size 2000x1500 xc: +noise Random in.bmp")
    stop_when("convert in.bmp -o out/a.png --method ramp", "out/.relievo-*")
    photo()
    cli("convert photo.png -o out/b.png --method ramp")
    assert listing("out") == ["b.png"]


@pytest.mark.parametrize("name", ["a.png", "a.mkv"])
def test_a_link_stays_a_link_and_a_private_file_private(name: str) -> None:
    clip(1)
    os.mkdir("real")
    Path("real", name).touch(0o600)
    os.symlink(f"real/{name}", name)
    cli(f"convert in.mp4 -o {name} --overwrite --method ramp")
    assert os.path.islink(name) and len(decode(f"real/{name}")) == 1 and os.stat(name).st_mode & 0o777 == 0o600


def test_parts_carry_all_that_made_them() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x32 -frames:v 4 s%d.png")
    for name, colour in (("near", "white"), ("far", "black")):
        Path(name).mkdir()
        ffmpeg(f"-f lavfi -i color={colour}:s=64x32 -frames:v 4 -pix_fmt gray {name}/%d.png")
    common = "convert s%d.png --format tb"
    cli(f"{common} --rate 50 --sphere --depth near --frames 0-1 -o a.mkv")
    for other in ("--rate 50 --sphere --depth far", "--rate 50 --depth near", "--rate 25 --sphere --depth near"):
        cli(f"{common} {other} --frames 2-3 -o b.mkv --overwrite")
        assert "other settings" in cli("join s%d.png a.mkv b.mkv -o j.mkv", status=1).stderr
    cli(f"{common} --rate 50 --sphere --depth near --frames 2-3 -o b.mkv --overwrite")
    cli("join s%d.png a.mkv b.mkv -o j.mkv")
    video = probe("j.mkv")["streams"][0]
    assert video["r_frame_rate"] == "50/1" and "equirectangular" in str(video)
