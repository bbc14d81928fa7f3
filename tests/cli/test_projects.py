"""Project files: what they keep, where they may move, and how people's editors save them."""
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, cli, photo, read, write_map

SETTINGS = ("--method cues --set stereo.parallax=7.5 --set stereo.format=sbs --set imported.file=work/map.png "
            "--set imported.deviation=40 --set 'brush.strokes=set 0.9 5 0 0.2,0.2 0.4,0.3; farther 0.3 4 0 0.7,0.7'")


@pytest.fixture
def expected() -> np.ndarray:
    os.mkdir("work")
    photo("work/photo.png")
    write_map("work/map.png", np.eye(5))
    cli(f"project work/photo.png -o work/a.relievo {SETTINGS}")
    cli(f"convert work/photo.png -o direct.png {SETTINGS}")
    return read("direct.png")


def test_a_moved_project_renders_the_same(expected: np.ndarray) -> None:
    os.rename("work", "moved é")
    cli("convert --project 'moved é/a.relievo' -o out.png")
    assert np.array_equal(read("out.png"), expected)


@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_any_editor_may_save_it(encoding: str, newline: str, expected: np.ndarray) -> None:
    text = Path("work/a.relievo").read_text().replace("=", " = ").replace("\n", " \n")
    Path("work/a.relievo").write_text("# Mine\n" + text.strip(), encoding, newline=newline)
    cli("convert work/a.relievo -o out.png")
    assert np.array_equal(read("out.png"), expected)


@pytest.mark.parametrize(
    "old, new, cause",
    [("version=1", "version=99", "newer"), ("parallax=7.5", "parallax=7,5", "decimal point"), ("parallax=7.5", "paralax=7.5", "paralax"),
     ("parallax=7.5", "parallax=7.5\nparallax=1", "twice"), ("set 0.9", "sit 0.9", "Stroke 1"), ("photo.png", "gone.png", "gone.png")],
)
def test_a_wrong_edit_is_named(old: str, new: str, cause: str, expected: np.ndarray) -> None:
    Path("work/a.relievo").write_text(Path("work/a.relievo").read_text().replace(old, new))
    assert cause in cli("convert work/a.relievo -o out.png", status=1).stderr


def test_strokes_stay_with_their_own_picture(expected: np.ndarray) -> None:
    photo("other.png")
    assert "left out" in cli("convert other.png --project work/a.relievo -o out.png").stderr
    cli("convert other.png -o plain.png --method cues --format sbs --set stereo.parallax=7.5")
    assert np.array_equal(read("out.png"), read("plain.png"))


@pytest.mark.parametrize("name", ["two\nlines.png", " edge .png", "back\\slash;#.png", os.fsdecode(b"caf\xe9.png")])
def test_any_source_name(name: str) -> None:
    photo(name)
    cli("project -o a.relievo --method colour --", name)
    cli("depth a.relievo -o out.png")
    assert read("out.png").shape == (80, 120)


def test_it_records_the_model() -> None:
    photo()
    cli("project photo.png -o a.relievo")
    assert "model=builtin" in Path("a.relievo").read_text()


def test_an_imported_map_may_be_inverted() -> None:
    photo()
    values = np.tile(np.linspace(0, 1, 120), (80, 1))
    write_map("map.png", values[::2])
    cli("depth photo.png -o out.png --set network.model=none --set imported.file=map.png --set imported.invert=true")
    assert np.abs(read("out.png") / 65535 - (1 - values)).max() < 0.02


def test_files_of_format_1_still_open() -> None:
    shutil.copytree(ROOT / "tests" / "stored", "stored")
    photo("stored/photo.png")
    cli("depth stored/version-1.relievo -o out.png")
    assert read("out.png")[40, 60] / 65535 == pytest.approx(0.25, abs=0.01)
    assert len(cli("library list stored/library-1").stdout.splitlines()) == 1
