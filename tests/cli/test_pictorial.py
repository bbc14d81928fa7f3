"""The six pictorial cues, on drawings with a known answer and on rendered scenes."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import cli, ffmpeg, photo, read

CUES = ("occlusion", "size", "perspective", "texture", "haze", "shading")


def layer(picture: str, method: str, name: str, options: str = "") -> np.ndarray:
    cli(f"layers {picture} -o layers --overwrite --type npy --method {method} --set stereo.fill=blend {options}")
    return np.load(next(Path("layers").glob(f"*-{name}.npy")))


def correlation(kind: str, options: str) -> float:
    cli(f"render -o {kind} --overwrite --kind {kind} --seed 7 --width 450 --height 300")
    return json.loads(cli(f"evaluate {kind} --depth-is distance --json {options}").stdout)[0]["c"]


@pytest.mark.parametrize("cue, honest, lying", [("occlusion", "cards", "windows"), ("size", "balls", "giants"), ("perspective", "tunnel", "pyramid"),
                                                ("texture", "plain", "scree"), ("haze", "hills", "snow"), ("shading", "domes", None)])
def test_each_is_right_on_one_scene_and_lies_on_another(cue: str, honest: str, lying: str | None) -> None:
    assert correlation(honest, f"--method {cue}") > 0.7
    assert correlation(lying or honest, f"--method {cue} --set shading.light=180") < 0.2


@pytest.mark.parametrize("cue", CUES)
@pytest.mark.parametrize("size", [(200, 150), (1, 1), (300, 2)])
def test_each_is_silent_on_a_blank_picture(cue: str, size: tuple[int, int]) -> None:
    Image.new("RGB", size, (120, 130, 140)).save("blank.png")
    assert layer("blank.png", cue, f"{cue}.variance").min() == 1e6


def test_transmission_is_that_of_the_haze_equation() -> None:
    scene = np.random.default_rng(1).random((200, 300, 3)) * [0, 0.3, 0.3]
    truth = np.repeat([0, 0.4, 0.9], 100)[None, :, None]
    Image.fromarray(np.uint8(255 * (truth * scene + (1 - truth) * [0.8, 0.85, 0.9]))).save("a.png")
    assert layer("a.png", "haze", "haze.measurement")[100, [150, 250]] == pytest.approx([0.4, 0.9], abs=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_the_farthest_place_is_where_the_lines_meet(seed: int) -> None:
    x, y = np.random.default_rng(seed).uniform((150, 100), (350, 200))
    picture = Image.new("RGB", (500, 350), (150, 110, 70))
    for angle in np.arange(0, 6.2, 0.3):
        ImageDraw.Draw(picture).polygon([(x, y), *((x + 900 * np.cos(a), y + 900 * np.sin(a)) for a in (angle, angle + 0.12))], (40, 20, 10))
    picture.save("a.png")
    rows, columns = np.nonzero(layer("a.png", "perspective", "perspective.nearness") < 0.1)
    assert (columns.mean(), rows.mean()) == pytest.approx((x, y), abs=25)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_t_junctions_order_two_cards(order: tuple[int, int]) -> None:
    picture = Image.new("RGB", (400, 300), (30, 30, 30))
    for card in order:
        ImageDraw.Draw(picture).rectangle((60 + 110 * card, 50 + 70 * card, 230 + 110 * card, 180 + 70 * card), ("red", "cyan")[card])
    picture.save("a.png")
    rank = layer("a.png", "occlusion", "occlusion.measurement", "--set occlusion.bulge=0")
    back, front = (rank[80 + 140 * card, 100 + 200 * card] for card in order)
    assert rank[10, 10] < back < front


@pytest.mark.parametrize("front_moves", [True, False])
def test_what_gets_covered_is_behind(front_moves: bool) -> None:
    noise = np.asarray(Image.fromarray(np.random.default_rng(2).integers(0, 70, (40, 120), np.uint8)).resize((720, 240), Image.BICUBIC))
    for frame in range(3):
        front, back = (np.roll(noise, 4 * frame * moves, 1) for moves in (front_moves, not front_moves))
        edge = 150 + 4 * frame * front_moves
        Image.fromarray(np.uint8(np.hstack([front[:, 20:20 + edge] + 150, back[:, 320 + edge:640] + 20]))).save(f"{frame}.png")
    ffmpeg("-i %d.png -c:v ffv1 video.mkv")
    rank = layer("video.mkv", "occlusion", "occlusion.measurement", "--frame 1 --set occlusion.bulge=0 --set occlusion.junctions=0 --set occlusion.coarseness=3000")
    assert rank[:, 130:145].mean() > rank[:, 165:180].mean() + 0.3


def test_given_objects_are_as_near_as_they_are_wide() -> None:
    photo(size=(300, 200))
    for name, box in (("large", (20, 40, 119, 139)), ("small", (200, 40, 249, 89))):
        matte = Image.new("L", (300, 200))
        ImageDraw.Draw(matte).rectangle(box, 255)
        matte.save(f"{name}.png")
    sizes = layer("photo.png", "size", "size.measurement", "--matte large.png --matte small.png")
    assert sizes[90, 70] / sizes[65, 225] == pytest.approx(2, abs=0.05)


def test_they_only_stand_in_for_a_network() -> None:
    photo()
    without = " ".join(f"--set fusion.{cue}=0" for cue in CUES)
    for model, is_same in (("features.patches=48", True), ("network.model=none", False)):
        cli(f"depth photo.png -o with.png --overwrite --set {model}")
        cli(f"depth photo.png -o without.png --overwrite --set {model} {without}")
        assert np.array_equal(read("with.png"), read("without.png")) == is_same


def test_transfer_follows_a_shifted_example() -> None:
    cli("render -o wide --kind room --seed 3 --width 352 --height 240")
    for folder, left in (("example", 0), ("query", 32)):
        Path(folder).mkdir()
        for path in Path("wide").iterdir():
            Image.open(path).crop((left, 0, left + 320, 240)).save(f"{folder}/{path.name}")
    cli("library add library example --depth-is distance")
    warped, unwarped = json.loads(cli("evaluate query --depth-is distance --json --library library --method transfer,median").stdout)
    assert warped["c"] > 0.95 and warped["edges"] > unwarped["edges"] + 0.3
