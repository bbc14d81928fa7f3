"""Every channel is heard, and every word is shown when and where it should be."""
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from support import add_box, cli, ffmpeg, output_of, probe, read

QUICK = "--method ramp --format left"
PICTURES = "-f lavfi -i color=black:s=160x90:d=1"


def make_tones(name: str, layout: str, count: int) -> None:
    """Channel i hums at 40 + 4i hertz, which a subwoofer's channel passes too."""
    tones = "|".join(f"0.2*sin({2 * np.pi * (40 + 4 * i)}*t)" for i in range(count))
    ffmpeg(f"{PICTURES} -f lavfi -i aevalsrc='{tones}':c={layout}:d=1:s=48000 -c:a pcm_s16le {name}")


def hear(name: str, count: int) -> np.ndarray:
    """How loud each tone is in each channel."""
    ffmpeg(f"-i {name} -t 1 -f f32le sound")
    samples = np.fromfile("sound", "f4").reshape(-1, probe(name)["streams"][1]["channels"])
    return np.abs(np.fft.rfft(samples, 48000, axis=0))[40:40 + 4 * count:4] / 24000


@pytest.mark.parametrize("source, layout, count", [("in.mov", "2.1", 3), ("in.mov", "3.1", 4), ("in.mov", "4.0", 4), ("in.mov", "7.1(wide)", 8),
                                                   ("in.mkv", "2.1", 3), ("in.mkv", "hexadecagonal", 16)])
@pytest.mark.parametrize("out", ["o.mp4", "o.webm"])
def test_every_channel_is_heard(source: str, layout: str, count: int, out: str) -> None:
    make_tones(source, layout, count)
    notes = cli(f"convert {source} {QUICK} -o {out}").stderr
    assert hear(out, count).max(axis=1).min() > 0.015
    assert ("mixed" in notes) == (count > 8)


def test_ambisonic_sound_keeps_its_mark_and_its_order() -> None:
    make_tones("in.mov", "4.0", 4)
    mark = struct.pack(">BBIBBI4I", 0, 0, 1, 0, 0, 4, 0, 1, 2, 3)
    add_box("in.mov", probe("in.mov")["streams"][1]["codec_tag_string"].encode(), b"SA3D", mark)
    for out in ("o.mp4", "o.mov"):
        cli(f"convert in.mov {QUICK} -o {out}")
        assert b"SA3D" + mark in Path(out).read_bytes()
        assert list(hear(out, 4).argmax(axis=1)) == [0, 1, 2, 3]
    assert "ambisonic" in cli(f"convert in.mov {QUICK} -o o.mkv").stderr


@pytest.mark.parametrize("source, out", [("in.ts", "o.mp4"), ("in.mpg", "o.mkv")])
def test_closed_captions_become_subtitles(source: str, out: str) -> None:
    """Loaded off screen, shown at frame 10, and erased at frame 20."""
    pairs = {0: b"\x94\x20", 1: b"\x94\x70", 2: b"\xc8\x49", 10: b"\x94\x2f", 20: b"\x94\x2c"}
    ffmpeg(f"{PICTURES} -c:v mpeg2video -f mpeg2video raw")
    head, *slices = Path("raw").read_bytes().split(b"\0\0\1\1")
    Path("raw").write_bytes(head + b"".join(b"\0\0\1\xb2GA94\3\x41\xff\xfc" + pairs.get(i, b"\x80\x80") + b"\xff\0\0\1\1" + rest for i, rest in enumerate(slices)))
    ffmpeg(f"-fflags +genpts -f mpegvideo -i raw -c copy {source}")
    cli(f"convert {source} {QUICK} -o {out}")
    assert re.search("00:00:00,400 --> 00:00:00,800\n.*HI", output_of(f"ffmpeg -v error -i {out} -f srt -"))


@pytest.mark.parametrize("out", ["o.mp4", "o.mov", "o.mkv"])
@pytest.mark.parametrize("flags", [[0, 0], [0, 1]])
def test_default_flags_stay(out: str, flags: list[int]) -> None:
    Path("s.srt").write_text("1\n00:00:00,100 --> 00:00:00,900\nWords\n")
    ffmpeg(f"{PICTURES} -i s.srt -map 0 -map 1 -map 1 -disposition:s:0 0 -disposition:s:1 {flags[1]} in.mkv")
    cli(f"convert in.mkv {QUICK} -o {out}")
    assert [stream["disposition"]["default"] for stream in probe(out)["streams"][1:]] == flags


def draw(text: bytes, options: str = "", status: int = 0) -> str:
    Path("s.srt").write_bytes(text)
    return cli(f"convert in.mp4 {QUICK} --frames 5-5 --subtitles s.srt -o o.png --overwrite {options}", status=status).stderr


def test_every_encoding_draws_the_same() -> None:
    ffmpeg(f"{PICTURES} in.mp4")
    text = "1\r\n00:00:00,000 --> 00:00:01,000\r\nДобрый день\r\n"
    draw(text.encode())
    expected = read("o.png")
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"):
        draw(text.encode(encoding), "--subtitle-encoding windows-1251" * (encoding in ("cp1251", "utf-16")))
        assert expected.any() and np.array_equal(read("o.png"), expected), encoding
    assert "--subtitle-encoding" in draw(text.encode("cp1251"), status=1)
    assert "no encoding" in draw(text.encode("cp1251"), "--subtitle-encoding klingon", status=2)


def test_a_letter_without_a_font_is_refused_before_it_is_due() -> None:
    ffmpeg(f"{PICTURES} in.mp4")
    assert "U+11700" in draw("1\n00:00:00,900 --> 00:00:01,000\n\U00011700\n".encode(), status=1)


def test_subtitles_stand_near_a_spheres_horizon() -> None:
    ffmpeg("-f lavfi -i color=black:s=720x360:d=0.3 in.mp4")
    draw(b"1\n00:00:00,000 --> 00:00:01,000\nAhead\n", "--sphere")
    rows, columns = np.nonzero(read("o.png")[..., 1] > 60)
    assert 180 < rows.min() and rows.max() < 180 + 2 * 25 and abs(columns.mean() - 360) < 20


def test_a_file_is_timed_by_the_players_clock() -> None:
    ffmpeg(f"-itsoffset 0.4 {PICTURES} -f lavfi -i sine=d=1.4 -fps_mode passthrough -c:a flac in.mkv")
    Path("s.srt").write_text("1\n00:00:00,600 --> 00:00:00,680\nNow\n")
    cli(f"convert in.mkv {QUICK} --subtitles s.srt -o o/")
    assert [frame for frame in range(25) if read(f"o/{frame:05}.png").any()] == [5, 6]
