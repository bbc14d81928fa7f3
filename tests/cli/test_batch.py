"""Folders of photos and videos."""
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import SAMPLE, cli, ffmpeg, listing, photo, probe, read, stop_when, tags, tool

QUICK = "--method ramp"
SBS = "_3D_LRF_Full_SBS"
DATE = "2024:07:01 12:10:00"


def shoot(path: str, is_tagged: bool = True) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    photo(path)
    if is_tagged:
        tool(f"exiftool -q -overwrite_original -Make=Maker '-DateTimeOriginal={DATE}' -OffsetTimeOriginal=+02:00 -GPSLatitude=48.8577 -GPSLatitudeRef=N '{path}'")


def video(path: str, frames: int = 2, options: str = "") -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    ffmpeg(f"-f lavfi -i testsrc2=s=128x64 -frames:v {frames} {options} '{path}'")


def test_a_camera_roll_keeps_its_layout() -> None:
    for name in ("IMG_0001.JPG", "IMG_0002.JPG", "day 2/IMG_0001.JPG", "day 2/deep/a&b.jpg", "day 2/deep/a&b.png"):
        shoot(f"roll/{name}")
    video("roll/IMG_0002.MOV", options="-metadata creation_time=2024-07-01T10:00:00Z -metadata location=+48.85+002.29/")
    video("roll/render/f%03d.png", 3)
    video("roll/day 2/shot.%04d.png", 3)
    sidecars = ("IMG_0001.xmp", "IMG_0001.AAE", "IMG_0002.JPG.json", "IMG_0002.THM", "._IMG_0001.JPG", "Thumbs.db", "IMG_0001_depth.png")
    for name in (*sidecars, "notes.txt", "day 2/tickets.pdf", "IMG_0001.CR2", "broken.jpg"):
        Path("roll", name).write_text("something")
    os.symlink("..", "roll/day 2/up")
    os.mkfifo("roll/pipe")
    said = cli(f"convert roll {QUICK} --for headset -o roll/3D/", status=1).stderr
    photos = ["IMG_0001", "IMG_0002", "day 2/IMG_0001", "day 2/deep/a&b.jpg", "day 2/deep/a&b.png"]
    videos = {"IMG_0002": 2, "render": 3, "day 2/shot": 3}
    assert listing("roll/3D") == sorted([f"{name}{SBS}.jpg" for name in photos] + [f"{name}{SBS}.mp4" for name in videos])
    assert {name: int(probe(f"roll/3D/{name}{SBS}.mp4")["streams"][0]["nb_read_frames"]) for name in videos} == videos
    skipped = sorted(line.split(": ")[1] for line in said.splitlines() if ": Skipped. " in line)
    assert skipped == ["roll/IMG_0001.CR2", "roll/day 2/tickets.pdf", "roll/day 2/up", "roll/notes.txt", "roll/pipe"]
    assert "roll/broken.jpg" in said and "Converted: 8. Already there: 0. Failed: 1. Skipped: 5." in said
    assert not any(name in said for name in sidecars)
    assert tags(f"roll/3D/IMG_0002{SBS}.mp4")["CreateDate"] == "2024:07:01 10:00:00"
    assert not any("GPS" in tag for name in ("mp4", "jpg") for tag in tags(f"roll/3D/IMG_0002{SBS}.{name}"))


def test_a_second_run_converts_only_what_is_new() -> None:
    shoot("roll/a.jpg")
    shoot("roll/b.jpg")
    cli(f"convert roll {QUICK} -o roll/")
    written = os.stat("roll/a.png").st_mtime_ns
    shoot("roll/c.jpg")
    os.remove("roll/b.png")
    assert "Converted: 2. Already there: 1. Failed: 0. Skipped: 0." in cli(f"convert roll {QUICK} -o roll/").stderr
    assert os.stat("roll/a.png").st_mtime_ns == written and len(listing("roll")) == 6
    # Neither another recipe nor a changed source passes for the old one.
    assert "Already there: 0. Failed: 3." in cli(f"convert roll {QUICK} --format sbs -o roll/", status=1).stderr
    photo("roll/a.jpg", (60, 40))
    assert "Already there: 2. Failed: 1." in cli(f"convert roll {QUICK} -o roll/", status=1).stderr


def test_a_killed_batch_goes_on() -> None:
    shoot("roll/a.jpg")
    video("roll/b.mp4", 1500)
    command = f"convert roll {QUICK} --for youtube --effort draft --threads 1 -o out/"
    stop_when(command, "out/.*unfinished/*-0-99.mkv")
    assert "Converted: 1. Already there: 1." in cli(command).stderr
    assert probe("out/b_3D_LR_HSBS.mp4")["streams"][0]["nb_read_frames"] == "1500"


@pytest.mark.parametrize("name, is_tagged", [("IMG_%04d.JPG", False), ("DSC%05d.jpg", False), ("P10100%02d.JPG", False), ("holiday %d.jpg", True)])
def test_a_cameras_photos_are_no_sequence(name: str, is_tagged: bool) -> None:
    for number in range(1, 4):
        shoot(f"roll/{name % number}", is_tagged)
    cli(f"depth roll {QUICK} -o out/")
    assert listing("out") == [f"{(name % number)[:-4]}.png" for number in range(1, 4)]
    assert "camera's photos" in cli(f"convert roll {QUICK} -o out.mp4", status=1).stderr
    cli(f"convert roll {QUICK} --rate 5 -o lapse.mp4")
    cli(f"project roll {QUICK} --rate 5 -o lapse.relievo")
    cli("convert lapse.relievo -o frames/")
    assert probe("lapse.mp4")["streams"][0]["nb_read_frames"] == "3"
    assert [int(frame[:-4]) % 100 for frame in listing("frames")] == [1, 2, 3]


@pytest.mark.parametrize("ending", ["jpg", "png", "tif"])
def test_untagged_pictures_are_told_apart_by_their_look(ending: str) -> None:
    sample = Image.open(SAMPLE)
    os.mkdir("album")
    os.mkdir("pan")
    for number in range(4):
        sample.rotate(90 * number).resize((120, 80)).save(f"album/{number}.{ending}")
        sample.crop((6 * number, 0, 6 * number + 480, 320)).resize((120, 80)).save(f"pan/{number}.{ending}")
    cli(f"convert album pan {QUICK} --for youtube -o out/")
    assert listing("out") == [f"album/{number}_3D_LR_HSBS.jpg" for number in range(4)] + ["pan_3D_LR_HSBS.mp4"]


def test_a_wildcard_passes_over_sidecars() -> None:
    shoot("a.jpg")
    Path("a.xmp").write_text("<x/>")
    Path("a.AAE").write_text("<x/>")
    assert "xmp" not in cli(f"convert a.AAE a.jpg a.xmp {QUICK} -o out/").stderr
    assert listing("out") == ["a.png"]


@pytest.mark.parametrize("options, names", [("", "a.png b_anaglyph.mp4"), ("--type jpg --codec hevc", "a.jpg b_anaglyph.mp4"), ("--type mkv", "a.png b_anaglyph.mkv")])
def test_photos_stay_photos_and_clips_clips(options: str, names: str) -> None:
    shoot("roll/a.jpg")
    video("roll/b.mp4")
    cli(f"convert roll {QUICK} {options} -o out/")
    assert listing("out") == names.split()


def test_an_animation_and_a_clip_of_one_name() -> None:
    video("roll/a.gif", 2)
    video("roll/a.mp4", 3)
    cli(f"convert roll {QUICK} --overwrite -o out/")
    assert [probe(f"out/{name}")["streams"][0]["nb_read_frames"] for name in listing("out")] == ["2", "3"]


def test_a_folder_of_maps_is_no_input() -> None:
    photo("a.png")
    os.makedirs("roll/maps")
    shutil.copy("a.png", "roll/a.png")
    Image.new("L", (120, 80), 128).save("roll/maps/a.png")
    cli("convert roll --depth roll/maps --format left --set stereo.convergence=0.502 -o out/")
    assert listing("out") == ["a.png"] and np.abs(read("out/a.png") - read("a.png")).mean() < 0.5


def test_the_first_photos_project_serves_the_folder() -> None:
    shoot("roll/IMG_0001.JPG")
    shoot("roll/IMG_0002.JPG")
    cli(f"project roll/IMG_0001.JPG {QUICK} --set stereo.format=sbs -o roll/IMG_0001.relievo")
    assert "Converted: 2. Already there: 0. Failed: 0. Skipped: 0." in cli("convert roll --project roll/IMG_0001.relievo -o out/").stderr
    assert read("out/IMG_0002.png").shape == (80, 240, 3)


def test_an_empty_folder_is_an_error() -> None:
    os.mkdir("roll")
    assert "no photos or videos" in cli("convert roll -o out/", status=1).stderr


@pytest.mark.parametrize("ending", ["jpg", "mpo", "jps", "heic"])
def test_the_date_stays_and_the_place_goes(ending: str) -> None:
    shoot("a.jpg")
    cli(f"convert a.jpg {QUICK} -o out.{ending}")
    tool(f"exiftool -q -w txt -a -G0 -s -ee out.{ending}")
    lines = [" ".join(line.split()) for line in Path("out.txt").read_text().splitlines()]
    assert f"[EXIF] DateTimeOriginal : {DATE}" in lines and "[EXIF] OffsetTimeOriginal : +02:00" in lines
    assert not any("GPS" in line or "Warning" in line for line in lines)


def test_an_iphones_own_date_goes_first() -> None:
    video("in.mov", options="-movflags use_metadata_tags -metadata creation_time=2025-01-01T00:00:00Z "
          "-metadata com.apple.quicktime.creationdate=2024-07-01T12:00:00+0200")
    cli(f"convert in.mov {QUICK} -o out.mp4")
    assert probe("out.mp4")["format"]["tags"]["creation_time"].startswith("2024-07-01T10:00:00")
