"""Project files: what they keep, where they may move, and how people's editors save them."""
import configparser
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support import ROOT, SAMPLE, as_seen, cli, ffmpeg, listing, photo, probe, read, tool, write_map

SETTINGS = ("--method cues --set stereo.parallax=7.5 --set stereo.format=sbs --set imported.file=work/map.png "
            "--set imported.deviation=40 --set 'brush.strokes=set 0.9 5 0 0.2,0.2 0.4,0.3; farther 0.3 4 0 0.7,0.7'")


@pytest.fixture
def expected() -> np.ndarray:
    os.mkdir("work")
    photo("work/photo.png")
    write_map("work/map.png", np.eye(4, 6))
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
    [("\nversion=", "\nversion=9", "newer"), ("parallax=7.5", "parallax=7,5", "decimal point"), ("parallax=7.5", "paralax=7.5", "paralax"),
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
    write_map("map.png", values[::2, ::2])
    cli("depth photo.png -o out.png --set network.model=none --set imported.file=map.png --set imported.invert=true")
    assert np.abs(read("out.png") / 65535 - (1 - values)).max() < 0.02


def test_files_of_format_1_still_open() -> None:
    shutil.copytree(ROOT / "tests" / "stored", "stored")
    photo("stored/photo.png")
    cli("depth stored/version-1.relievo -o out.png")
    assert read("out.png")[40, 60] / 65535 == pytest.approx(0.25, abs=0.01)
    assert len(cli("library list stored/library-1").stdout.splitlines()) == 1


def test_format_1_keeps_its_stretched_map() -> None:
    photo()
    write_map("square.png", np.full((9, 9), 0.75))
    Path("a.relievo").write_text("[project]\nversion=1\nsource=photo.png\nmethod=auto\n[depth]\nfile=square.png\n")
    cli("depth a.relievo -o out.png")
    assert read("out.png") / 65535 == pytest.approx(0.75, abs=1e-4)


def test_files_of_format_2_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-2.relievo", ".")
    ffmpeg("-f lavfi -i smptebars=s=120x80 -frames:v 6 -c:v ffv1 film.mkv")
    write_map("distance.png", np.tile(np.linspace(0.2, 1, 120), (80, 1)))
    assert "--frames 1-4" in cli("depth version-2.relievo -o out/").stderr
    depth = read("out/00000.png") / 65535
    assert depth[40, 60] == pytest.approx(0.9, abs=0.01) and depth[5, [0, 119]] == pytest.approx([1, 0], abs=0.001)
    ffmpeg("-f lavfi -i testsrc2=s=120x80 -frames:v 6 -c:v ffv1 film.mkv")
    assert "another picture" in cli("depth version-2.relievo -o other/", status=1).stderr


def test_a_replaced_source_does_not_take_the_strokes(expected: np.ndarray) -> None:
    original = Image.open("work/photo.png").copy()
    original.resize((360, 240), Image.LANCZOS).save("work/photo.png", "JPEG")
    cli("convert work/a.relievo -o larger.png")
    for other in (ImageOps.mirror(original), original.crop((12, 8, 120, 80))):
        other.save("work/photo.png")
        assert "another picture" in cli("convert work/a.relievo -o out.png", status=1).stderr
    cli("convert work/a.relievo -o out.png --force")
    original.save("moved.png")
    os.remove("work/photo.png")
    assert "has moved" in cli("convert work/a.relievo -o moved-out.png", status=1).stderr
    cli("convert moved.png --project work/a.relievo -o moved-out.png")
    assert np.array_equal(read("moved-out.png"), expected)


def test_saving_through_a_link_from_another_folder(expected: np.ndarray) -> None:
    os.symlink("work/a.relievo", "link.relievo")
    cli("project link.relievo -o link.relievo --overwrite --set stereo.parallax=0 --set stereo.format=left")
    cli("convert work/a.relievo -o out.png")
    assert os.path.islink("link.relievo") and np.array_equal(read("out.png"), read("work/photo.png"))


def test_the_curve_goes_with_the_settings() -> None:
    photo()
    photo("other.png", (90, 60))
    cli("project photo.png -o a.relievo --method ramp --set 'depth.curve=0,0.25 1,0.25'")
    cli("depth other.png --project a.relievo -o out.png")
    assert read("out.png") / 65535 == pytest.approx(0.25, abs=1e-4)


def test_a_project_from_before_any_model_uses_the_model() -> None:
    photo()
    cli("project photo.png -o a.relievo --set features.patches=48", RELIEVO_MODELS="none")
    cli("depth a.relievo -o project.png")
    cli("depth photo.png -o direct.png --set features.patches=48")
    assert np.array_equal(read("project.png"), read("direct.png"))


def test_files_of_format_5_still_open() -> None:
    shutil.copy(ROOT / "tests" / "stored" / "version-5.relievo", ".")
    ffmpeg("-f lavfi -i smptebars=s=120x80 -frames:v 4 -start_number 1001 shot.%04d.png")
    write_map("near.png", np.full((80, 120), 0.8))
    write_map("doubt.png", np.zeros((80, 120)))
    cli("convert version-5.relievo -o out.mkv")
    assert probe("out.mkv")["streams"][0]["r_frame_rate"] == "12/1"
    cli("project version-5.relievo -o again.relievo")
    assert all(line in Path("again.relievo").read_text().split("\n") for line in ("effort=draft", "name=Mine", "uncertainty=doubt.png", "fill=blend", "light=30"))


def test_a_project_among_several_inputs_is_named_as_the_cause() -> None:
    photo()
    cli("project photo.png -o shot.relievo --method ramp")
    assert "must be the only input" in cli("depth shot.relievo photo.png -o out/ --method ramp", status=1).stderr


@pytest.mark.parametrize("kind", ["telecine", "anamorphic"])
def test_a_project_sees_its_source_as_it_did_when_it_was_made(kind: str) -> None:
    if kind == "telecine":
        ffmpeg(f"-loop 1 -r 24000/1001 -i {SAMPLE} -vf scale=400:300,setsar=1,crop=128:96:4*n:90,format=yuv420p,telecine,setfield=tff "
               "-frames:v 40 -flags +ildct+ilme -c:v mpeg2video -q:v 1 in.mpg")
        ffmpeg("-i in.mpg -vf bwdif=mode=send_frame,setfield=prog -c:v ffv1 earlier.mkv")
        earlier, source, shape = "earlier.mkv", "in.mpg", (40, 96, 128)
    else:
        photo()
        tool("convert photo.png -units PixelsPerInch -density 100x200 in.tif")
        earlier, source, shape = "photo.png", "in.tif", (1, 80, 120)
    assert as_seen(source).shape[:3] != shape
    cli(f"project {earlier} --method ramp --set 'brush.strokes=set 0.9 5 0 0.5,0.5' -o a.relievo")
    Path("a.relievo").write_text(Path("a.relievo").read_text().replace(earlier, source))
    cli("project a.relievo -o saved-again.relievo")
    cli("depth saved-again.relievo -o maps/")
    assert (len(listing("maps")), *read(f"maps/{listing('maps')[0]}").shape) == shape


def test_version_3_weighs_only_the_networks_looks_by_its_weight() -> None:
    photo()
    Path("old.relievo").write_text("[project]\nversion=3\nmethod=auto\n[fusion]\nnetwork=0.5\n")
    weights = {}
    for name, options in (("old", "--project old.relievo"), ("new", "")):
        cli(f"project photo.png {options} -o {name}-saved.relievo")
        project = configparser.ConfigParser()
        project.read(f"{name}-saved.relievo")
        weights[name] = project["fusion"]
    assert weights["old"].getfloat("turned") == weights["new"].getfloat("turned") / 2 > 0
    assert weights["old"].getfloat("perspective") == weights["new"].getfloat("perspective") > 0


def test_a_name_of_two_lines_still_opens() -> None:
    write_map("map.png", photo()[..., 0] / 255)
    cli("project photo.png --method ramp --set imported.file=map.png -o a.relievo --set", "imported.name=first\n[second]")
    cli("depth a.relievo -o d.png")
    assert "name=first [second]" in Path("a.relievo").read_text()
