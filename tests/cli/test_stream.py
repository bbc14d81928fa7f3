"""A video is one stream: how much work each exported frame takes, what comes through it unchanged, and its memory."""
import os
import shlex
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLE, cli, decode, ffmpeg

FRAMES = 96
CHEAP = "--format half-sbs --set network.model=none"
BY_COLOUR = "--format half-sbs --method colour --set steady.enabled=true"


def pan(frames: int = FRAMES, pace: int = 1) -> None:
    """A near box crosses a background that moves more slowly."""
    ffmpeg(f"-loop 1 -i {SAMPLE} -f lavfi -i testsrc2=s=64x64 -filter_complex '[0]scale=640:-2,crop=320:180:mod({pace}*n\\,300):60[back];"
           f"[back][1]overlay=mod(2*n\\,240):100,scale=out_range=tv,format=yuv420p' -frames:v {frames} -g 12 -colorspace bt709 -preset veryfast video.mp4")


def count_work(options: str, **environment: str) -> Counter[str]:
    lines = cli(f"convert video.mp4 -o out.mp4 --overwrite --timings {options}", **environment).stderr.splitlines()
    rows = [line.split() for line in lines]
    return Counter({name: int(count) for name, count, _ in rows[rows.index(["work", "count", "ms"]) + 1:]})


def planes(path: str, pixels: str) -> bytes:
    return subprocess.run(f"ffmpeg -v error -i {path} -pix_fmt {pixels} -f rawvideo -".split(), check=True, capture_output=True).stdout


def test_the_work_for_each_frame() -> None:
    """Where two threads race for a result, it may be made twice, so the counts have a tenth to spare."""
    pan()
    work, once = count_work(CHEAP), 1.1 * FRAMES
    assert work["(encoding)"] == FRAMES and work["(filtering)"] == 0
    assert all(FRAMES <= work[name] <= once for name in ("source", "working", "luma", "steady", "grade", "fill", "stereo", "(conversions)")), work
    assert FRAMES <= work["depth"] - work["subject"] <= once and work["subject"] <= FRAMES / 8, "the subject is sought in a small depth of its own"
    # The bars and the logos are learnt from five frames, each of which is decoded from its key frame on.
    assert work["(decoding)"] <= FRAMES + 5 * 12
    assert work["(flows)"] <= 2 * once + 12 * work["settled"] and work["overlay-search"] <= FRAMES / 4
    again = count_work(f"{CHEAP} --set stereo.parallax=1")
    assert again["(flows)"] == again["fusion"] == again["steady"] == again["working"] == again["(storing)"] == 0 and again["(decoding)"] <= once


@pytest.mark.parametrize("pace", [0, 1])
def test_a_seek_needs_few_key_frames(pace: int) -> None:
    """Four lie within the reach of its plate, two more on each side smooth those, and a still camera has anchors."""
    pan(300, pace)
    assert count_work(f"{BY_COLOUR} --frames 150-150 --set shots.failure=100")["fusion"] <= 12


def test_weak_cues_are_spared_beside_a_network() -> None:
    pan(3)
    small = "--set features.patches=60 --no-cache"
    assert count_work(small)["defocus"] == 0
    assert count_work(f"{small} --set fusion.spare-cues=false")["defocus"] > 0
    assert count_work(f"{small} --set fusion.defocus=3")["defocus"] > 0
    assert count_work(f"{CHEAP} --no-cache")["defocus"] > 0


@pytest.mark.parametrize("pixels, size", [("yuv420p", "96x64"), ("yuv420p", "1302x18"), ("yuv422p", "98x63"), ("yuv444p", "97x63"), ("yuv420p10le", "96x64")])
def test_no_parallax_returns_the_planes(pixels: str, size: str) -> None:
    """Noise in every code, also below black and outside the gamut."""
    noise = ":".join(f"random(0)*{1024 if '10' in pixels else 256}" for _ in range(3))
    ffmpeg(f"-f lavfi -i 'nullsrc=s={size},format={pixels},geq={noise}' -frames:v 3 -colorspace bt709 -c:v ffv1 video.mkv")
    cli("convert video.mkv -o out.mkv --codec ffv1 --format left --method ramp --set stereo.parallax=0")
    assert planes("out.mkv", pixels) == planes("video.mkv", pixels)


@pytest.mark.parametrize("name, whole, squeeze", [("half-sbs", "sbs", "iw/2:ih"), ("half-tb", "tb", "iw:ih/2")])
def test_squeezed_views_agree_with_whole_ones(name: str, whole: str, squeeze: str) -> None:
    """A round stroke must stay round, and shift by as much."""
    pan(4)
    for form in (name, whole):
        cli(f"convert video.mp4 -o {form}.mkv --codec ffv1 --format {form} --method ramp --set stereo.parallax=6 --set 'brush.strokes=set 1 14 0 0.5,0.3'")
    cli(f"convert video.mp4 -o unpainted.mkv --codec ffv1 --format {name} --method ramp --set stereo.parallax=6")
    ffmpeg(f"-i {whole}.mkv -vf scale={squeeze}:flags=bicubic+accurate_rnd -c:v ffv1 expected.mkv")
    expected = decode("expected.mkv")[0]
    error, stroke = (np.square(decode(path)[0] - expected).mean() for path in (f"{name}.mkv", "unpainted.mkv"))
    assert error < stroke / 5


def test_a_video_larger_than_the_cache_still_gains() -> None:
    pan(200)
    count_work(BY_COLOUR)
    needed = sum(path.stat().st_size for path in Path(os.environ["XDG_CACHE_HOME"], "relievo", "results").glob("??/*"))
    cli("cache clear")
    budget = f"{0.6 * needed / 1e9:.6f}"
    first, second, third = (count_work(BY_COLOUR, RELIEVO_CACHE_BUDGET=budget)["fusion"] for _ in range(3))
    assert 0 < second < 0.7 * first and third < 0.7 * first


def peak_megabytes(frames: int) -> float:
    pan(frames)
    words = [os.environ["RELIEVO_CLI"], *shlex.split(f"convert video.mp4 -o out.mp4 --overwrite {BY_COLOUR}")]
    # AddressSanitizer would hold on to what has been freed.
    process = subprocess.Popen(words, env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0:malloc_context_size=0"})
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1000


def test_memory_stays_flat() -> None:
    """The decoded frames alone would add 78 MB, and their depth 200."""
    assert peak_megabytes(1500) - peak_megabytes(600) < 40
