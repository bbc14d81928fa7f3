"""The automatic grade, grades by hand, the report and the presets. Parallax is measured from the eyes."""
import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, SAMPLE, cli, decode, ffmpeg, photo, read, write_map

WIDTH, HEIGHT = 600, 240
SUBJECT = np.s_[70:200, 240:360]
GRADED = "--depth map.png --set grade.when=always"


def make_scene() -> np.ndarray:
    """Noise, with a thin subject far before a wall that leans."""
    rng = np.random.default_rng(1)
    Image.fromarray(rng.integers(0, 256, (HEIGHT // 3, WIDTH // 3, 3), np.uint8)).resize((WIDTH, HEIGHT), Image.BICUBIC).save("scene.png")
    nearness = np.repeat(np.linspace(0, 0.15, HEIGHT)[:, None], WIDTH, 1)
    nearness[SUBJECT] = np.linspace(0.8, 0.9, 130)[:, None]
    write_map("map.png", nearness)
    return nearness


def parallax(pair: np.ndarray, row: int, column: int) -> float:
    """In percent of the width, by the shift that best lays a strip of the right eye on the left."""
    left, right = (eye[row - 2:row + 3].mean(axis=2) for eye in np.split(pair, 2, axis=1))
    width = left.shape[1]
    places, shifts = np.arange(column - 25, column + 25), np.arange(-0.05, 0.05, 0.0001) * width
    costs = [sum(np.square(a[places] - np.interp(places - shift, np.arange(width), b)).sum() for a, b in zip(left, right)) for shift in shifts]
    return 100 * shifts[np.argmin(costs)] / width


def convert(options: str) -> np.ndarray:
    cli(f"convert scene.png -o pair.png --format sbs --overwrite {options}")
    return read("pair.png")


def relief(pair: np.ndarray) -> float:
    return parallax(pair, 187, 300) - parallax(pair, 83, 300)


def report(arguments: str) -> list[dict[str, str]]:
    cli(f"report {arguments} -o script.csv --overwrite")
    with open("script.csv", newline="") as file:
        return list(csv.DictReader(file))


def test_the_subject_is_round_and_at_the_screen() -> None:
    make_scene()
    plain = convert("--depth map.png")
    assert relief(plain) == pytest.approx(2 * 0.08, abs=0.03) and parallax(plain, 135, 300) == pytest.approx(0.7, abs=0.03)
    pairs = [convert(f"{GRADED} --set grade.roundness={roundness}") for roundness in (0, 0.5, 1)]
    assert relief(pairs[0]) == pytest.approx(relief(plain), abs=0.03)
    assert 2 * relief(plain) < relief(pairs[1]) < relief(pairs[2])
    for pair in pairs:
        assert parallax(pair, 135, 300) == pytest.approx(0, abs=0.1)
        assert -2 <= parallax(pair, 10, 100) < parallax(pair, 230, 100) < parallax(pair, 83, 300) < parallax(pair, 187, 300) <= 1


def test_a_convergence_by_hand_is_honoured_within_the_limits() -> None:
    make_scene()
    pair = convert(f"{GRADED} --set stereo.convergence=0")
    assert parallax(pair, 3, 100) == pytest.approx(0, abs=0.05) and 0.7 < parallax(pair, 195, 300) <= 1
    assert parallax(convert(f"{GRADED} --set stereo.convergence=0 --set stereo.parallax=3"), 195, 300) > 2.2


def test_the_window_floats_where_the_frame_cuts_something_in_front() -> None:
    nearness = make_scene()
    nearness[:, :40] = 1
    write_map("map.png", nearness)
    row = report(f"scene.png {GRADED} --set stereo.convergence=0.5")[0]
    assert float(row["window_left"]) == pytest.approx(1, abs=0.05) and float(row["window_right"]) == 0 and not row["trouble"]
    assert convert(f"{GRADED} --set stereo.convergence=0.5")[:, :5].max() == 0
    assert report(f"scene.png {GRADED} --set stereo.convergence=0.5 --set stereo.window-left=0")[0]["trouble"] == "cut-by-edge"


@pytest.mark.parametrize("options", ["--method cues", "--depth map.png"])
def test_what_is_not_graded_unless_asked(options: str) -> None:
    make_scene()
    usual = convert(options)
    assert np.array_equal(usual, convert(f"{options} --set grade.when=never --set stereo.parallax=2 --set stereo.convergence=0.5"))
    assert not np.array_equal(usual, convert(f"{options} --set grade.when=always"))


def test_auto_is_graded_but_its_depth_map_is_not() -> None:
    photo("scene.png", (300, 200))
    assert not np.array_equal(convert(""), convert("--set grade.when=never"))
    cli("depth scene.png -o graded.png --set grade.roundness=1")
    cli("depth scene.png -o plain.png --set grade.when=never")
    assert np.array_equal(read("graded.png"), read("plain.png"))


def make_video() -> None:
    make_scene()
    ffmpeg("-loop 1 -i scene.png -frames:v 20 -c:v ffv1 video.mkv")
    Path("maps").mkdir()
    for frame in range(20):
        shutil.copy("map.png", f"maps/{frame:05}.png")


def test_keys_are_eased_and_the_report_says_what_is_rendered() -> None:
    make_video()
    options = "video.mkv --depth maps --set shots.cuts=10 --set 'stereo.shots=10-19 at=12 parallax=1; 10-19 at=18 parallax=4'"
    cli(f"convert {options} --format sbs -o out.mkv --codec ffv1")
    frames, rows = decode("out.mkv"), report(f"{options} --plot script.png")
    assert [row["shot_start"] for row in rows] == ["0"] * 10 + ["10"] * 10
    for frame, strength in ((9, 2), (10, 1), (12, 1), (15, 2.5), (19, 4)):
        assert parallax(frames[frame], 135, 300) == pytest.approx(0.35 * strength, abs=0.04)
        assert [float(rows[frame][name]) for name in ("nearest", "farthest")] == pytest.approx([0.4 * strength, -0.5 * strength], abs=0.03)
        assert rows[frame]["trouble"] == ("too-near" if strength == 4 else "")
    assert read("script.png").std() > 10


def test_a_preset_lowers_only_the_shot_that_passes_its_limits() -> None:
    make_video()
    cli("project video.mkv --depth maps --set shots.cuts=10 --set 'stereo.shots=10-19 parallax=5' -o video.relievo")
    said = cli("convert video.relievo --for television --format sbs -o out.mp4").stderr
    assert "10 to 19" in said and "0 to 9" not in said
    frames = decode("out.mp4")
    # Each eye is 640 × 256, between bars of 232 rows.
    assert parallax(frames[5], 232 + 144, 320) == pytest.approx(0.7, abs=0.04)
    assert parallax(frames[15], 232 + 144, 320) == pytest.approx(0.35 / 0.4, abs=0.04)


def make_dissolve() -> None:
    """Frames 21 to 31 mix two pans."""
    cli("render -o . --kind street --seed 7 --width 420 --height 280")
    pan = "scale=420:280,setsar=1,format=yuv420p,loop=31:1,crop=320:180:2*n:50,settb=1/25,setpts=N,fps=25"
    ffmpeg(f"-i {SAMPLE} -i street-7.png -lavfi [0]{pan}[a];[1]{pan}[b];[a][b]xfade=fade:0.48:0.8 -frames:v 52 -crf 10 video.mp4")


def test_a_dissolve_blends_the_depth_and_the_grades() -> None:
    make_dissolve()
    cli("depth video.mp4 -o maps/")
    maps = [read(f"maps/{frame:05}.png") / 65535 for frame in (18, 26, 34)]
    assert all(np.ptp(np.percentile(side, [1, 99])) > 0.75 for side in maps[::2])
    blend = (np.roll(maps[0], -16, 1) + np.roll(maps[2], 16, 1)) / 2
    assert np.abs(maps[1] - blend)[:, 20:-20].mean() < 0.05
    rows = report("video.mp4 --set 'stereo.shots=0-25 parallax=1; 26-51 parallax=2.2'")
    assert int(rows[-1]["shot_start"]) == pytest.approx(26, abs=1) and len({row["shot_start"] for row in rows}) == 2
    assert [float(rows[frame]["strength"]) for frame in (19, 26, 33)] == pytest.approx([1, 1.6, 2.2], abs=0.11)


def test_a_whirl_of_the_camera_is_no_cut() -> None:
    ffmpeg(f"-loop 1 -i {SAMPLE} -vf 'rotate=1.8*(1+tanh((n-10)/3)),crop=280:200' -frames:v 20 video.mkv")
    assert {row["shot_start"] for row in report("video.mkv --method ramp")} == {"0"}


def test_a_cut_can_be_removed() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=160x90:d=0.4 -f lavfi -i mandelbrot=s=160x90 -lavfi concat -frames:v 20 video.mkv")
    assert report("video.mkv --method ramp")[-1]["shot_start"] == "10"
    assert report("video.mkv --method ramp --set 'shots.cuts=not 10; 4'")[-1]["shot_start"] == "4"
    assert "cut" in cli("report video.mkv -o other.csv --set shots.cuts=soon", status=2).stderr


@pytest.mark.parametrize("ground, ink", [("black", "white"), ("white", "black")])
def test_rolling_credits_lie_on_the_screen(ground: str, ink: str) -> None:
    Path("names.txt").write_text("\n\n".join(["Camera and second unit", "Sound and music", "Costumes and make-up"] * 4))
    ffmpeg(f"-f lavfi -i color={ground}:s=480x270:d=0.6,drawtext=textfile=names.txt:fontcolor={ink}:fontsize=18:x=130:y=40-3*n video.mp4")
    assert all(abs(float(row[name])) < 0.01 for row in report("video.mp4") for name in ("nearest", "farthest"))


@pytest.mark.parametrize("colour", ["white", "0x2060c0"])
def test_a_plain_border_lies_on_the_screen(colour: str) -> None:
    ffmpeg(f"-i {SAMPLE} -vf scale=300:200,format=rgb24,pad=360:280:30:20:{colour} scene.png")
    pair, scene = convert(""), read("scene.png")
    for eye in np.split(pair, 2, axis=1):
        assert all(np.array_equal(eye[part], scene[part]) for part in (np.s_[:20], np.s_[220:], np.s_[:, :30], np.s_[:, 330:]))
    assert not np.array_equal(*np.split(pair, 2, axis=1))


def test_files_of_format_7_still_open() -> None:
    make_video()
    shutil.move("video.mkv", "film.mkv")
    shutil.copy(ROOT / "tests" / "stored" / "version-7.relievo", ".")
    rows = report("version-7.relievo")
    assert [float(rows[frame]["strength"]) for frame in (0, 12, 15, 18)] == [1.5, 1, 2, 3] and rows[-1]["shot_start"] == "10"
    assert abs(float(rows[0]["subject"])) < 0.01 and float(rows[15]["convergence"]) == 0.75
    cli("project version-7.relievo -o again.relievo")
    assert all(part in Path("again.relievo").read_text() for part in ("curve=0,0/0.5,0.25/1,1", "audience=television", "quality=80"))
