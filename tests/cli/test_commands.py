"""The commands' forms, outputs and refusals."""
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, cli, ffmpeg, listing, photo, read, write_map


def linear(values: np.ndarray) -> np.ndarray:
    return np.where(values <= 10.31, values / 255 / 12.92, ((values / 255 + 0.055) / 1.055) ** 2.4)


def test_depth_is_16_bit_and_white_is_near() -> None:
    picture = np.zeros((100, 60, 3), np.uint8)
    picture[:50] = 200
    Image.fromarray(picture).save("horizon.png")
    cli("depth horizon.png -o depth.png --uncertainty doubt.png --method height")
    assert Path("depth.png").read_bytes()[24:26] == bytes([16, 0])
    ground = (64 + 191 * np.arange(50, 100) / 99) / 255
    assert np.allclose(read("depth.png")[:, 30] / 65535, np.r_[np.zeros(50), ground], atol=1e-4)
    assert read("doubt.png").shape == (100, 60)


@pytest.mark.parametrize("eyes, left, right", [("both", 3, -3), ("left", 6, 0), ("right", 0, -6)])
def test_separation_follows_the_formula(eyes: str, left: int, right: int) -> None:
    source = photo()
    write_map("near.png", np.ones((8, 12)))
    cli(f"convert photo.png -o out.png --format sbs --depth near.png --set stereo.parallax=10 --set stereo.eyes={eyes}")
    for view, shift in zip(np.hsplit(read("out.png"), 2), (left, right)):
        assert np.array_equal(view[:, 10:110], source[:, 10 - shift : 110 - shift])


def test_formats_pack_the_same_two_views() -> None:
    photo()
    made = {}
    for name in "left right sbs cross tb interleaved half-sbs half-tb grey".split():
        cli(f"convert photo.png -o {name}.png --format {name} --method cues --set stereo.parallax=8")
        made[name] = read(f"{name}.png")
    left, right = made["left"], made["right"]
    assert np.abs(left - right).mean() > 3
    assert np.array_equal(made["sbs"], np.hstack([left, right]))
    assert np.array_equal(made["cross"], np.hstack([right, left]))
    assert np.array_equal(made["tb"], np.vstack([left, right]))
    assert np.array_equal(made["interleaved"], np.where(np.arange(80)[:, None, None] % 2, right, left))
    for name in "sbs", "tb":
        light = Image.fromarray(linear(made[name])[..., 1].astype("f4")).resize((120, 80), Image.LANCZOS)
        assert np.abs(linear(made[f"half-{name}"])[..., 1] - np.asarray(light)).mean() < 0.004
    assert np.allclose(linear(made["grey"])[..., 0], linear(left) @ [0.2126, 0.7152, 0.0722], atol=0.006)


@pytest.mark.parametrize("name, mode", [("anaglyph", "arcd"), ("green-magenta", "agmd"), ("amber-blue", "aybd")])
def test_dubois_matches_ffmpeg_given_linear_light(name: str, mode: str) -> None:
    photo()
    cli("convert photo.png -o sbs.png --format sbs --method cues")
    cli(f"convert photo.png -o mixed.png --format {name} --method cues")
    Image.fromarray(np.round(255 * linear(read("sbs.png"))).astype(np.uint8)).save("linear.png")
    ffmpeg(f"-i linear.png -vf format=rgb24,stereo3d=sbsl:{mode} reference.png")
    assert np.abs(255 * linear(read("mixed.png")) - read("reference.png")).max() < 3.5


def test_videos_become_numbered_pictures() -> None:
    photo()
    ffmpeg("-f lavfi -i testsrc2=s=64x48 -frames:v 3 clip.mp4")
    cli("depth clip.mp4 -o alone/ --method cues")
    assert listing("alone") == ["00000.png", "00001.png", "00002.png"]
    cli("depth clip.mp4 photo.png -o both/ --method cues")
    assert listing("both") == ["clip/00000.png", "clip/00001.png", "clip/00002.png", "photo.png"]
    assert "folder" in cli("depth clip.mp4 -o one.png", status=2).stderr

    cli("layers clip.mp4 -o layers --frame 2 --method cues")
    names = {name[3:-4] for name in listing("layers")}
    assert {"flow.vectors", "motion.variance", "reliability.height-sv", "fusion.defocus-weight", "stereo.holes"} <= names
    assert {read(f"layers/{name}").shape[:2] for name in listing("layers") if "wiggle" not in name and "shots" not in name} == {(48, 64)}
    assert "0 to 2" in cli("layers clip.mp4 -o more --frame 3", status=2).stderr


def test_a_batch_goes_on_and_names_never_clash() -> None:
    os.mkdir("other")
    for name in ("a.png", "a.jpg", "other/a.jpg", "b.png"):
        photo(name)
    Path("bad.png").write_text("words")
    errors = cli("convert a.png bad.png a.jpg gone.png other/a.jpg b.png -o out/ --method cues", status=1).stderr
    assert listing("out") == ["a.jpg-2.png", "a.jpg.png", "a.png.png", "b.png"]
    assert "bad.png: This is not a picture" in errors and "gone.png: No such file" in errors


def test_nothing_is_overwritten_unasked_and_inputs_never() -> None:
    photo()
    photo("second.png")
    write_map("map.png", np.ones((2, 2)))
    os.symlink("photo.png", "link.png")
    Path("out.png").write_text("precious")
    before = {name: Path(name).read_bytes() for name in listing()}
    assert "--overwrite" in cli("depth photo.png -o out.png --method cues", status=1).stderr
    for command in ("photo.png -o photo.png", "photo.png -o link.png", "photo.png second.png -o ./", "photo.png --depth map.png -o map.png"):
        assert "is an input" in cli(f"convert {command} --overwrite --method cues", status=1).stderr
    assert before == {name: Path(name).read_bytes() for name in listing()}
    cli("depth photo.png -o out.png --overwrite --method cues")
    assert read("out.png").shape == (80, 120)


def test_a_failed_write_leaves_the_old_file_whole() -> None:
    def limit_file_size() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    photo()
    Path("out.png").write_text("precious")
    words = [os.environ["RELIEVO_CLI"], *"convert photo.png -o out.png --overwrite --method cues".split()]
    done = subprocess.run(words, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert done.returncode == 1 and "out.png: File too large" in done.stderr
    assert listing() == ["out.png", "photo.png"] and Path("out.png").read_text() == "precious"


@pytest.mark.parametrize(
    "command, cause",
    [
        ("", "Commands"),
        ("frobnicate", "no command"),
        ("depth photo.png", "Usage"),
        ("depth -o out.png", "Usage"),
        ("depth photo.png -o out.jpg", ".png"),
        ("depth photo.png photo.png -o out.png", "folder"),
        ("depth photo.png -o x/ --uncertainty x/", "differ"),
        ("depth photo.png -o out.png --method magic", "cues"),
        ("depth photo.png -o out.png --wrong", "--wrong"),
        ("convert photo.png -o out.png --format vr", "half-sbs"),
        ("convert photo.png -o out.png --set stereo.parallax=99", "0 to 20"),
        ("convert photo.png -o out.png --set stereo.parallax=1,5", "decimal point"),
        ("convert photo.png -o out.png --set stereo.strength=1", "no parameter"),
    ],
)
def test_wrong_usage(command: str, cause: str) -> None:
    photo()
    assert cause in cli(command, status=2).stderr
    assert listing() == ["photo.png"]


def test_motion_of_a_still_is_refused() -> None:
    photo()
    assert "no motion" in cli("depth photo.png -o out.png --method motion", status=1).stderr


def test_help_lists_methods_formats_and_parameters() -> None:
    for command in ("--help", "convert --help"):
        assert all(word in cli(command).stdout for word in ("linear", "half-tb", "relievo-cli parameters"))
    for command in ("", "convert", "depth", "evaluate", "matte", "report"):
        assert len(cli(f"{command} --help").stdout.splitlines()) <= 80


def test_the_reference_in_docs_is_current() -> None:
    assert cli("parameters").stdout == (ROOT / "docs" / "parameters.md").read_text()
