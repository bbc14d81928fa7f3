"""Black bars stay at the screen, in whichever frames have them. The ramp shows exactly where they were found."""
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support import SAMPLE, cli, ffmpeg, listing, read

RAMP = "--method ramp --set bars.detect=true"
WIDTH, HEIGHT = 320, 180


def framed(across: int, down: int, lines: int = 0, brightness: float = 1) -> Image.Image:
    frame = Image.new("RGB", (WIDTH, HEIGHT))
    picture = Image.open(SAMPLE).resize((WIDTH - 2 * across, HEIGHT - 2 * down)).point(lambda level: (60 + 0.7 * level) * brightness)
    frame.paste(picture, (across, down))
    for line in range(lines):
        ImageDraw.Draw(frame).text((WIDTH // 2, HEIGHT - 3 - 13 * line), "Eleven plump wombats munched by moonlight", "white",
                                   ImageFont.truetype("DejaVuSans-Bold.ttf", 11), "md")
    return frame


def bars_of(depth: np.ndarray) -> tuple[int, int]:
    pinned = np.abs(depth / 65535 - 0.5) < 1e-4
    return int(np.argmin(pinned.all(0))), int(np.argmin(pinned.all(1)))


@pytest.mark.parametrize("across, down, lines", [(0, 0, 1), (0, 23, 1), (0, 23, 2), (0, 30, 2), (40, 0, 2), (109, 0, 1), (40, 20, 1)])
def test_with_subtitles(across: int, down: int, lines: int) -> None:
    framed(across, down, lines).save("in.png")
    cli(f"depth in.png -o out.png {RAMP}")
    assert bars_of(read("out.png")) == bars_of(read("out.png")[::-1, ::-1]) == (across, down)


def test_dark_scenes_have_none() -> None:
    subject = Image.new("RGB", (WIDTH, HEIGHT))
    ImageDraw.Draw(subject).ellipse((100, 30, 220, 150), "orange")
    subject.save("subject.png")
    night = framed(0, 0)
    ImageDraw.Draw(night).rectangle((0, 0, WIDTH, 50), "black")
    night.save("night.png")
    cli(f"depth subject.png night.png -o out/ {RAMP}")
    assert bars_of(read("out/subject.png")) == bars_of(read("out/night.png")) == (0, 0)


@pytest.mark.parametrize("method", [RAMP, "--set network.model=none", "--method cues --set bars.detect=true"])
def test_each_shot_has_its_own(method: str) -> None:
    shots = [(0, 22)] * 14 + [(40, 0)] * 6 + [(0, 0)] * 5 + [(0, 22)] * 14 + [(0, 36)] * 4
    for number, bars in enumerate(shots):
        framed(*bars, lines=number % 2, brightness=0.07 if number in (5, 16) else 1).save(f"{number:03}.png")
    ffmpeg("-i %03d.png -crf 14 -pix_fmt yuv420p in.mp4")
    cli(f"depth in.mp4 -o out/ {method}")
    assert np.abs(np.array([bars_of(read(f"out/{name}")) for name in listing("out")]) - shots).max() <= 1
