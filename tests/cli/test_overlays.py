"""What is no part of the scene: subtitles, titles, logos and flashes."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support import SAMPLE, cli, decode, ffmpeg, photo, read, write_map

# These cues need no model and slope from top to bottom, so writing that is left alone is not flat.
QUICK = "--set network.model=none --set fusion.perspective=0 --set fusion.occlusion=0"


def write_on(picture: Image.Image, text: str, height: float, place: float, colour: str, style: str) -> np.ndarray:
    """Returns where the letters are."""
    font, middle = ImageFont.truetype("DejaVuSans.ttf", round(height * picture.height)), (picture.width / 2, place * picture.height)
    pen, letters = ImageDraw.Draw(picture), Image.new("L", picture.size)
    if style == "box":
        pen.rectangle(tuple(np.add(pen.multiline_textbbox(middle, text, font, "mm"), (-8, -8, 8, 8))), "black")
    for canvas, ink, stroke in ((pen, colour, 0 if style == "box" else 1 + font.size // 16), (ImageDraw.Draw(letters), 255, 0)):
        for index, line in enumerate(text.split("\n")):
            canvas.text((middle[0], middle[1] + 1.2 * font.size * (index - text.count("\n") / 2)), line, ink, font, "mm", stroke_width=stroke, stroke_fill="black")
    return np.asarray(letters) > 128


@pytest.mark.parametrize("size, text, height, place, colour, style", [
    ((640, 360), "Pack my box with five dozen jugs", 0.055, 0.88, "white", "outline"),
    ((1920, 1080), "- Who goes there?\n- Only the night watchman.", 0.045, 0.85, "yellow", "outline"),
    ((1280, 720), "Привет, как твои дела?", 0.05, 0.12, "white", "box"),
    ((854, 480), "THE LONG ROAD", 0.12, 0.5, "white", "outline")])
def test_writing_lies_on_one_plane_in_front(size: tuple[int, int], text: str, height: float, place: float, colour: str, style: str) -> None:
    photo(size=size)
    picture = Image.open("photo.png")
    letters = write_on(picture, text, height, place, colour, style)
    picture.save("written.jpg", quality=85)
    cli(f"depth photo.png written.jpg -o out/ {QUICK}")
    clean, written = (read(f"out/{name}.png") / 65535 for name in ("photo", "written"))
    assert np.ptp(written[letters]) < 0.001 and written[letters].min() > np.quantile(clean[letters], 0.9) - 0.02
    assert np.median(np.abs(written - clean)) < 0.02


def test_the_lead_and_the_layer_and_a_finished_map() -> None:
    photo(size=(640, 360))
    picture = Image.open("photo.png")
    letters = write_on(picture, "Pack my box with five dozen jugs", 0.055, 0.2, "white", "outline")
    picture.save("written.png")
    for lead in (0, 51):
        cli(f"depth written.png -o {lead}.png {QUICK} --set overlays.lead={lead}")
    assert (read("51.png") - read("0.png"))[letters] / 65535 == pytest.approx(0.2, abs=0.001)
    cli(f"layers written.png -o layers/ --type npy {QUICK}")
    mask = np.load(next(Path("layers").glob("*overlays*"))).squeeze()
    assert mask[letters].all() and mask.mean() < 0.06
    write_map("map.png", np.tile(np.linspace(0, 1, 640), (360, 1)))
    cli("depth written.png -o finished.png --depth map.png")
    assert np.abs(read("finished.png") - read("map.png")).max() <= 1


def test_a_logo_lies_on_one_plane_while_it_is_there() -> None:
    pan = "scale=960:640,crop=320:180:n*20:n*12"
    ffmpeg(f"-loop 1 -i {SAMPLE} -vf \"{pan},drawbox=268:16:30:30:magenta:fill:enable='gt(n,1)'\" -frames:v 30 -crf 16 -pix_fmt yuv420p in.mp4")
    cli(f"depth in.mp4 -o out.mkv {QUICK}")
    depth = decode("out.mkv", "gray16le")[..., 0] / 65535
    assert np.ptp(depth[2:, 18:44, 270:296], axis=(1, 2)).max() < 0.001 < np.ptp(depth[0, 18:44, 270:296])
    assert (depth[2:, 30, 282] > np.median(depth[2:, 14:48, 260:264], axis=(1, 2))).all()


@pytest.mark.parametrize("first, last, brightness", [(3, 3, 0.5), (12, 12, 1), (11, 13, 0.3)])
def test_a_flash_does_not_move_the_depth(first: int, last: int, brightness: float) -> None:
    """Frame 12 would be a key frame. The cue of colour is thrown by any change of light."""
    scene = f"-loop 1 -i {SAMPLE} -frames:v 20 -c:v ffv1 -vf \"scale=240:160,crop=192:128:n:8,format=yuv444p"
    ffmpeg(f"{scene}\" calm.mkv")
    ffmpeg(f"{scene},eq=brightness={brightness}:enable='between(n,{first},{last})'\" flash.mkv")
    for name in ("calm", "flash"):
        cli(f"depth {name}.mkv -o {name}-depth.mkv --method colour --set steady.enabled=true")
    calm, flash = (decode(f"{name}-depth.mkv", "gray16le") / 65535 for name in ("calm", "flash"))
    assert np.quantile(np.abs(flash - calm), 0.95, axis=(1, 2, 3)).max() < 0.03
