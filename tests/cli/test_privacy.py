"""Where a video was shot reaches no output. Words that are meant to be read do."""
from pathlib import Path

import pytest
from support import cli, ffmpeg, probe

PICTURES = "-f lavfi -i testsrc2=s=64x48:d=1"
LOGS = [
    "F/2.8, SS 320, ISO 100, EV 0, GPS (8.5417, 47.3769, 19), D 24.5m",
    '<font size="28">FrameCnt: 1\n[iso : 100] [latitude: 47.376900] [longtitude: 8.541700] [rel_alt: 1.3]</font>',
    "HOME(W: 8.5417, N: 47.3769) 2021-05-01 12:00:00",
    "N47.3769 E8.5417 54 km/h",
    "47.376900,8.541700",
    "$GPRMC,123519,A,47.3769,N,01131.000,E,022.4",
    "47°22'36\"N 8°32'30\"E 47.3769",
]
DIALOGUE = ["The GPS says 3.5 miles.", "What is our latitude?", "Meet me at 12.3456, 65.4321.", "Pi is 3.14159.", "Goodbye."]


def write_subtitles(path: str, lines: list[str]) -> None:
    Path(path).write_text("".join(f"{i + 1}\n00:00:00,{i}00 --> 00:00:00,{i}99\n{line}\n\n" for i, line in enumerate(lines)))


def subtitles_of(path: str) -> list[dict]:
    return [stream for stream in probe(path)["streams"] if stream["codec_type"] == "subtitle"]


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("source, codec", [("in.mp4", "mov_text"), ("in.mkv", "ass")])
def test_a_log_is_left_out_and_dialogue_stays(log: str, source: str, codec: str) -> None:
    write_subtitles("log.srt", ["ISO 100, SS 320, F 2.8, EV 0, no fix"] * 6 + [log] * 2)
    write_subtitles("words.srt", DIALOGUE)
    ffmpeg(f"{PICTURES} -i log.srt -i words.srt -map 0 -map 1 -map 2 -c:s {codec} {source}")
    assert "Track 1 tells where" in cli(f"convert {source} -o out.mkv --method ramp").stderr
    assert b"47.3769" not in Path("out.mkv").read_bytes() and b"our latitude" in Path("out.mkv").read_bytes()


def test_depth_videos_and_joined_videos_too() -> None:
    write_subtitles("log.srt", LOGS[:1])
    ffmpeg(f"{PICTURES} -i log.srt -c:s mov_text in.mp4")
    assert "tells where" in cli("depth in.mp4 -o depth.mkv --method ramp").stderr
    assert "tells where" in cli("join in.mp4 depth.mkv -o joined.mkv").stderr
    assert subtitles_of("depth.mkv") == subtitles_of("joined.mkv") == []


def test_positioned_subtitles_are_no_log() -> None:
    write_subtitles("signs.srt", ["Sign"] * 3)
    ffmpeg("-i signs.srt signs.ass")
    Path("signs.ass").write_text(Path("signs.ass").read_text().replace("Sign", r"{\pos(120.3456,33.7891)}Sign"))
    ffmpeg(f"{PICTURES} -i signs.ass -c:s copy in.mkv")
    cli("convert in.mkv -o out.mkv --method ramp")
    assert len(subtitles_of("out.mkv")) == 1


def test_attachments_and_titles() -> None:
    Path("flight.gpx").write_text('<trkpt lat="47.3769" lon="8.5417"/>')
    Path("a.ttf").write_text("glyphs")
    ffmpeg(f"{PICTURES} -attach flight.gpx -metadata:s:t:0 mimetype=application/gpx+xml -attach a.ttf -metadata:s:t:1 mimetype=font/ttf "
           "-metadata description=+47.3769+008.5417/ -metadata title=Lake in.mkv")
    assert "left out" in cli("convert in.mkv -o out.mkv --method ramp").stderr
    written = Path("out.mkv").read_bytes()
    assert b"47.3769" not in written and b"glyphs" in written and b"Lake" in written
