"""Recordings whose clocks, sizes or tracks are not what their headers promise."""
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import as_seen, cli, ffmpeg, probe

QUICK = "--method ramp --format left"
MPEG2 = "-c:v mpeg2video -bf 2 -c:a mp2"


def flashing(name: str, options: str, seconds: int = 3, rate: str = "25", filters: str = "null", tail: float = 0) -> None:
    """Once a second, a white frame with a beep. The sound may last longer by a tail."""
    frames = round(eval_rate(rate))
    second = frames / eval_rate(rate)
    ffmpeg(f"-f lavfi -i \"color=s=64x48:r={rate}:d={seconds},geq=lum='if(eq(mod(N,{frames}),12),235,16+mod(N,3))':cb=128:cr=128,{filters}\" "
           f"-f lavfi -i \"aevalsrc='between(mod(t,{second}),{12 * second / frames},{14 * second / frames})*sin(6000*t)':s=48000:d={seconds + tail}\" "
           f"-fps_mode passthrough -pix_fmt yuv420p {options} {name}")


def eval_rate(rate: str) -> float:
    frames, _, seconds = rate.partition("/")
    return int(frames) / int(seconds or 1)


def lags(path: str) -> np.ndarray:
    """For each flash, the time to the nearest beep."""
    words = ["ffmpeg", "-nostdin", "-i", path, "-vf", "signalstats,metadata=select:key=lavfi.signalstats.YAVG:value=128:function=greater,showinfo",
             "-af", "silencedetect=d=0.05:n=-20dB", "-fps_mode", "passthrough", "-f", "null", "-"]
    log = subprocess.run(words, capture_output=True, text=True, errors="replace").stderr
    flashes, beeps = (np.array(re.findall(key + r": ?([0-9.]+)", log), float) for key in ("pts_time", "silence_end"))
    return np.array([min(beeps - flash, key=abs) for flash in flashes])


def join_bytes(name: str, *parts: str) -> None:
    Path(name).write_bytes(b"".join(Path(part).read_bytes() for part in parts))


@pytest.mark.parametrize("ending, codecs", [("vob", MPEG2), ("ts", MPEG2), ("ts", "-c:v libx264 -c:a aac")])
@pytest.mark.parametrize("starts", [(0, 0, 0), (500, 20, 7000), (0, 100, 200)])
def test_a_clock_that_resets_or_jumps(ending: str, codecs: str, starts: tuple[int, ...]) -> None:
    for i, start in enumerate(starts):
        flashing(f"{i}.{ending}", f"{codecs} -output_ts_offset {start}", tail=0.3 * (i == 1))
    join_bytes(f"in.{ending}", *(f"{i}.{ending}" for i in range(3)))
    for output in ("out.mp4", "out.webm"):
        cli(f"convert in.{ending} -o {output} {QUICK}")
        assert len(lags(output)) == 9 and np.abs(lags(output)).max() < 0.03
        assert float(probe(output)["format"]["duration"]) == pytest.approx(9.3, abs=0.25)
    cli(f"convert in.{ending} -o part.mkv --frames 160-224 {QUICK}")
    assert len(lags("part.mkv")) == 3 and np.abs(lags("part.mkv")).max() < 0.03


def test_a_gap_in_the_sound_alone_is_no_jump() -> None:
    flashing("in.ts", f"{MPEG2} -af \"aselect='not(between(t,2,14))'\" -max_interleave_delta 100000", seconds=16)
    cli(f"convert in.ts -o out.mkv {QUICK}")
    assert np.abs(lags("out.mkv")[[0, 1, 14, 15]]).max() < 0.03


def test_soft_pulldown() -> None:
    """A video at 23.976 whose header says 29.97, with every other frame flagged to repeat a field."""
    flashing("video.mkv", "-c:v mpeg2video -bf 0 -c:a ac3", seconds=8, rate="24000/1001")
    ffmpeg("-i video.mkv -c:v copy -an video.m2v")
    stream, pictures = bytearray(Path("video.m2v").read_bytes()), 0
    for found in re.finditer(b"\0\0\1[\xb3\xb5]", bytes(stream)):
        at = found.end()
        if stream[at - 1] == 0xB3:
            stream[at + 3] = stream[at + 3] & 0xF0 | 4
        elif stream[at] >> 4 == 1:
            stream[at + 1] &= ~8
        elif stream[at] >> 4 == 8:
            stream[at + 3] = stream[at + 3] & 0x7D | (0x82, 0, 2, 0x80)[pictures % 4]
            pictures += 1
    Path("video.m2v").write_bytes(stream)
    ffmpeg("-fflags +genpts -i video.m2v -i video.mkv -map 0:v -map 1:a -c copy -f vob in.vob")
    cli(f"convert in.vob -o out.mkv {QUICK}")
    assert lags("out.mkv") == pytest.approx(lags("in.vob"), abs=0.03) and len(lags("out.mkv")) == 8
    assert eval_rate(probe("out.mkv")["streams"][0]["avg_frame_rate"]) == pytest.approx(24, abs=0.03)


@pytest.mark.parametrize("name, codec", [("in.avi", "mpeg4"), ("in.avi", "mpeg4 -bf 2"), ("in.avi", "libx264"), ("in.mpg", "mpeg2video"), ("in.ogv", "libtheora")])
def test_dropped_frames(name: str, codec: str) -> None:
    flashing(name, f"-c:v {codec} {'' if name == 'in.ogv' else '-c:a mp2'}", seconds=4, filters="select='not(between(mod(n,25),18,23))'")
    cli(f"convert {name} -o out.mkv {QUICK}")
    assert len(lags("out.mkv")) == 4 and lags("out.mkv") == pytest.approx(lags(name), abs=0.03)


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video -flags +ildct+ilme"])
@pytest.mark.parametrize("second, lit", [("s=96x128", (72, 96)), ("s=256x64", (128, 32)), ("s=64x48", (128, 96)), ("s=128x96,setsar=4/3", (128, 72))])
def test_a_change_of_shape_is_fitted(codec: str, second: str, lit: tuple[int, int]) -> None:
    ffmpeg(f"-f lavfi -i color=white:s=128x96 -frames:v 10 -c:v {codec} a.ts")
    ffmpeg(f"-f lavfi -i color=white:{second} -frames:v 10 -c:v {codec} b.ts")
    join_bytes("in.ts", "a.ts", "b.ts")
    white = as_seen("in.ts")[..., 1] > 128
    assert white.shape[1:] == (96, 128) and white[:9].all() and (white[-1].any(0).sum(), white[-1].any(1).sum()) == lit
    assert np.array_equal(white[-1], white[-1, ::-1, ::-1])


@pytest.mark.parametrize("name", ["in.mkv", "in.mp4"])
def test_the_default_track_is_converted(name: str) -> None:
    ffmpeg(f"-f lavfi -i color=red:s=128x96:d=0.2 -f lavfi -i color=blue:s=64x48:d=0.12 -map 0 -map 1 -disposition:v:0 0 -disposition:v:1 default {name}")
    assert as_seen(name).shape == (3, 48, 64, 3)


@pytest.mark.parametrize("rate", ["24000/1001", "30000/1001", "24/1", "25/2"])
@pytest.mark.parametrize("name", ["in.mp4", "in.mkv"])
def test_the_bitstream_says_the_true_rate(rate: str, name: str) -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=64x48:r={rate} -frames:v 60 {name}")
    cli(f"convert {name} -o out.mp4 {QUICK}")
    log = subprocess.run("ffmpeg -i out.mp4 -c copy -bsf:v trace_headers -f null -".split(), capture_output=True, text=True).stderr
    tick, scale = (int(re.findall(field + r" +[01]+ = (\d+)", log)[0]) for field in ("num_units_in_tick", "time_scale"))
    assert scale / tick / 2 == pytest.approx(eval_rate(rate), rel=1e-6)


@pytest.mark.parametrize("name, options", [("a.mkv", ""), ("a.mp4", "-movflags +faststart"), ("a.avi", "-c:v mpeg4"), ("a.gif", "-an"), ("a.webm", "-deadline realtime")])
def test_force_delivers_the_whole_frames_of_a_truncated_video(name: str, options: str) -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=160x120:d=2 -f lavfi -i sine=d=2 -bf 0 {options} {name}")
    whole = as_seen(name)
    Path(name).write_bytes(Path(name).read_bytes()[: Path(name).stat().st_size * 3 // 4])
    assert "--force" in cli(f"convert {name} -o out.mp4 {QUICK}", status=1).stderr
    intact = as_seen(name, "--force")
    assert 25 < len(intact) < 45 and np.array_equal(intact, whole[: len(intact)])
    assert "truncated" in cli(f"convert {name} -o out.mp4 --force {QUICK}").stderr
    assert int(probe("out.mp4")["streams"][0]["nb_read_frames"]) == len(intact)
