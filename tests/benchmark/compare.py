"""Times the product beside OpenCV and ffmpeg, and prints a Markdown table.

usage: compare.py JOBS CLI [SECTION...]

Needs python3-opencv. RELIEVO_BENCHMARK_CLIP names real footage, without which the headline is left out and the rest
runs on a pan across the sample. RELIEVO_BENCHMARK_OBJECT is a box in it as for --object. RELIEVO_BENCHMARK_EARLIER
names another build's relievo-cli, which is then run in turn.
"""
import itertools
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

JOBS, CLI = (str(Path(word).resolve()) for word in sys.argv[1:3])
SAMPLE = Path(__file__).resolve().parents[2] / "tests" / "data" / "cup.jpg"
CLIP = os.environ.get("RELIEVO_BENCHMARK_CLIP") and os.path.abspath(os.environ["RELIEVO_BENCHMARK_CLIP"])
BOX = os.environ.get("RELIEVO_BENCHMARK_OBJECT", "0:0.22,0,0.74,0.9")
EARLIER = os.environ.get("RELIEVO_BENCHMARK_EARLIER")
ENCODER = "-c:v libx264 -preset faster -crf 17 -x264-params stitchable=1:cpu-independent=1"
# Milliseconds for a 720p frame, which together make real time on two cores, and the rows of --timings. The last takes all that is left.
BUDGETS = (
    ("Decoding, encoding, the disk cache and the rest", 18, "(decoding) (filtering) (encoding) (flushing) (scheduling) (loading) (storing) (rest)"),
    ("Cuts, bars, overlays, flow, carrying and enlarging depth", 9, "shots bars overlay-search overlays luma neighbours working steady edges depth"),
    ("The plate and the warp", 13, "source glimpse fill stereo"),
    ("The network", 24, "(networks) features network turned closer"),
    ("The other cues, and settling the key frames", 6, ""),
)


def ours(arguments: str) -> list[float]:
    return [int(word) / 1e6 for word in subprocess.run([JOBS, *arguments.split()], check=True, stdout=subprocess.PIPE).stdout.split()]


def median_time(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def run(command: str) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    done = subprocess.run(["/usr/bin/time", "-f", "%e %M", *shlex.split(command)], check=True, capture_output=True, text=True)
    seconds, kilobytes = done.stderr.split()[-2:]
    return float(seconds), float(kilobytes) / 1024


def make(name: str, width: int, height: int, frames: int = 1) -> str:
    source = f"-stream_loop -1 -i '{CLIP}' -vf " if CLIP else f"-loop 1 -i '{SAMPLE}' -vf 'scale=2400:1600,crop=1920:1080:240+200*sin(n/40):260,noise=alls=4:allf=t',"
    coding = "-q:v 2" if frames == 1 else "-preset veryfast -crf 20 -pix_fmt yuv420p -an"
    run(f"ffmpeg -y {source}scale={width}:{height},setsar=1 -frames:v {frames} {coding} {name}")
    return name


def row(work: str, seconds: float, peer: str = "", peer_seconds: float = 0) -> None:
    compared = f"{peer}, {1000 * peer_seconds:.0f} ms | {seconds / peer_seconds:.2f}" if peer else "|"
    print(f"| {work} | {1000 * seconds:.0f} ms | {compared} |", flush=True)


def headline() -> None:
    """Whole commands on real footage. All but the second export start from an empty cache."""
    if not CLIP:
        return
    frames = int(cv2.VideoCapture(CLIP).get(cv2.CAP_PROP_FRAME_COUNT))
    convert, middle = f"convert '{CLIP}' -o headline.mp4 --format half-sbs --overwrite", f"--frames {frames // 2}-{frames // 2}"

    def cached(options: str, is_cold: bool = True) -> float:
        if is_cold:
            run(f"{CLI} cache clear")
        return run(f"env RELIEVO_CACHE_BUDGET=10 {CLI} {convert} {options}")[0]

    plain, _ = run(f"ffmpeg -y -i '{CLIP}' {ENCODER} -c:a copy plain.mp4")
    standard, second, draft = cached(""), cached("--set stereo.parallax=1.5", is_cold=False), cached("--effort draft")
    row(f"`standard`, {frames} frames", standard, "ffmpeg", plain)
    row("`draft`", draft, "ffmpeg", plain)
    row("A second export with another parallax", second, "the first", standard)
    row("One frame from the middle", single := cached(middle))
    if EARLIER:
        earlier = run(f"{EARLIER} {convert}")[0]
        row("`standard`", standard, "the other build", earlier)
        row("`draft`", draft, "the other build", earlier)
        row("One frame from the middle", single, "the other build", run(f"{EARLIER} {convert} {middle}")[0])


def milliseconds_a_frame(command: str) -> dict[str, float]:
    """The rows of --timings, from an empty cache."""
    run(f"{CLI} cache clear")
    done = subprocess.run(shlex.split(f"env RELIEVO_CACHE_BUDGET=10 {command} --timings"), check=True, capture_output=True, text=True)
    rows = [line.split() for line in done.stderr.splitlines()]
    rows = rows[rows.index(["work", "count", "ms"]) + 1:]
    frames = next(int(count) for name, count, _ in rows if name == "(encoding)")
    return {name: int(milliseconds) / frames for name, _, milliseconds in rows}


def steps() -> None:
    """On one processor, the libraries start no threads, whose time would escape its step."""
    film = CLIP or make("steps.mp4", 1280, 720, 200)
    command = f"{CLI} convert '{film}' -o steps-3d.mp4 --format half-sbs --overwrite"
    times = milliseconds_a_frame(f"taskset -c {min(os.sched_getaffinity(0))} {command}")
    whole = times.pop("(all)")
    print("\n| step | ms a frame | budget |\n|---|---|---|")
    for step, budget, names in BUDGETS:
        spent = sum(times.pop(name, 0) for name in names.split()) if names else sum(times.values())
        print(f"| {step} | {spent:.1f} | {budget} |")
    print(f"| All | {whole:.1f} | {sum(budget for _, budget, _ in BUDGETS)} |")
    times = milliseconds_a_frame(command)
    serial = sum(times[name] for name in ("(decoding)", "(encoding)", "(flushing)", "(scheduling)")) / times["(all)"]
    print(f"\nSerial share {serial:.1%}, which allows {1 / (serial + (1 - serial) / 8):.1f} times the speed on eight cores.", flush=True)


def filters() -> None:
    colour = cv2.imread(make("hd.png", 1920, 1080))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY).astype(np.float32)
    row("Suppression and SV of three cues, 1080p, 17×17", *ours("suppress hd.png"), "`jointBilateralFilter`", median_time(lambda: cv2.ximgproc.jointBilateralFilter(grey, grey + 1, 17, 30, 10)))
    colour = cv2.imread(make("working.png", 666, 375))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    for radius, stride in ((4, 1), (60, 9)):
        row(f"Weighted median, working size, radius {radius}, stride {stride}", *ours(f"median working.png {radius} {stride}"), "`weightedMedianFilter`", median_time(lambda: cv2.ximgproc.weightedMedianFilter(colour, grey, radius, 25), 3))
    row("Rolling guidance, working size, σ 3", *ours("guidance working.png 3"), "`rollingGuidanceFilter`", median_time(lambda: cv2.ximgproc.rollingGuidanceFilter(colour, sigmaColor=20, sigmaSpace=3, numOfIter=4)))


def flow() -> None:
    """Known motion: a smooth swirl, with a disc that moves against it."""
    second = cv2.imread(make("second.png", 666, 375))
    y, x = np.mgrid[:375, :666].astype(np.float32)
    truth = np.dstack([6 * np.sin(y / 90) + x / 150, 4 * np.cos(x / 120)])
    truth[np.hypot(x - 330, y - 190) < 80] = (-5, 3)
    cv2.imwrite("first.png", cv2.remap(second, x + truth[..., 0], y + truth[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT))
    pair = [cv2.imread(name, cv2.IMREAD_GRAYSCALE) for name in ("first.png", "second.png")]
    (seconds,) = ours("flow first.png second.png flow.npy")
    error = np.linalg.norm(np.load("flow.npy") - truth, axis=2).mean()
    peers = []
    for scale, stride, descents, refinements in itertools.product((1, 2), (3, 4, 6), (8, 16, 25), (0, 2, 5)):
        peer = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        peer.setFinestScale(scale)
        peer.setPatchStride(stride)
        peer.setGradientDescentIterations(descents)
        peer.setVariationalRefinementIterations(refinements)
        peer_error = np.linalg.norm(peer.calc(*pair, None) - truth, axis=2).mean()
        peers.append((max(peer_error, error), median_time(lambda: peer.calc(*pair, None), 9), peer_error))
    _, peer_seconds, peer_error = min(peers)
    row(f"Optical flow, working size, error {error:.2f} px", seconds, f"the fastest DIS that is as exact, error {peer_error:.2f} px", peer_seconds)


def films() -> None:
    frames = 100
    make("hd.mp4", 1920, 1080, frames)
    row("`cues` and both eyes, a 1080p frame, codecs aside", *ours("pipeline hd.mp4 cues stereo source stereo.format=sbs"))
    plain, _ = run(f"ffmpeg -y -i hd.mp4 {ENCODER} plain.mp4")
    row("`convert --method cues`, a 1080p frame to half-sbs", run(f"{CLI} convert hd.mp4 -o hd-3d.mp4 --method cues --format half-sbs")[0] / frames, "ffmpeg", plain / frames)
    make("720.mp4", 1280, 720, 2 * frames)
    every, _ = run(f"{CLI} convert 720.mp4 -o every.mp4 --frames 0-39 --format half-sbs --set steady.enabled=false")
    keyed, _ = run(f"{CLI} convert 720.mp4 -o keyed.mp4 --format half-sbs")
    row("`convert` with `auto`, a 720p frame", keyed / (2 * frames), "every frame on its own", every / 40)
    shaped, _ = run(f"{CLI} convert 720.mp4 -o shaped.mp4 --format half-sbs --object {BOX} --set 'shaping.keys=1 * round=0.5'")
    row("The same with one object, rounded", shaped / (2 * frames), "without it", keyed / (2 * frames))


def stills() -> None:
    run(f"{CLI} render -o scenes --count 12 --width 320 --height 240")
    run(f"{CLI} library add library scenes --depth-is distance")
    row("`examples`, 640 × 480, after the descriptor", *ours(f"pipeline {make('vga.png', 640, 480)} examples depth features retrieval.library=library"), "the paper", 22)
    row("Retrieval from 10,000 examples", *ours("retrieval large"))
    row("`auto`, 2 megapixels, models loaded", *ours(f"pipeline {make('two.jpg', 1632, 1224)} auto depth source"), "DINOv2 alone", *ours(f"features {make('net.png', 392, 294)}"))
    works = ("Opening 12 megapixels: first depth", "Opening 12 megapixels: the network's depth", "A stereo slider on it", "The main loop's longest turn",
             "Encoding it for objects", "From a click to its outline, the longest of five")
    for work, seconds in zip(works, ours(f"preview {make('twelve.jpg', 4000, 3000)}")):
        row(work, seconds)


def sliders() -> None:
    for kind, path in (("a photo of 12 megapixels", make("sliders.jpg", 4000, 3000)), ("a 720p video", make("sliders.mp4", 1280, 720, 60))):
        words = subprocess.run([JOBS, "sliders", path], check=True, stdout=subprocess.PIPE, text=True).stdout.split()
        for column, goal in ((1, "the next picture"), (2, "the finished one")):
            times = sorted(zip(map(int, words[column::3]), words[::3]), reverse=True)
            for microseconds, name in times[:2]:
                row(f"`{name}` on {kind}, to {goal}", microseconds / 1e6)


def memory() -> None:
    jobs = {"`cues`, a 1080p still": f"{make('a.jpg', 1920, 1080)} -o a.tif --method cues",
            "`cues`, ten times the pixels": f"{make('b.jpg', 6072, 3416)} -o b.tif --method cues",
            "`auto`, 50 megapixels to sbs": f"{make('c.jpg', 8660, 5774)} -o c.jpg.jpg --format sbs",
            "`auto`, 40 frames of 4K to half-sbs": f"{make('4k.mp4', 3840, 2160, 40)} -o 4k-3d.mp4 --format half-sbs",
            "`auto`, 60 frames of 360p": f"{make('short.mp4', 640, 360, 60)} -o short-3d.mp4",
            "`auto`, 600 frames of 360p": f"{make('long.mp4', 640, 360, 600)} -o long-3d.mp4"}
    print("\n| whole `convert` | time | memory at the peak |\n|---|---|---|")
    for work, arguments in jobs.items():
        print("| {} | {:.1f} s | {:.0f} MB |".format(work, *run(f"{CLI} convert {arguments}")), flush=True)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(XDG_CACHE_HOME=folder, RELIEVO_CACHE_BUDGET="0")
    print("| work | Relievo | peer | ratio |\n|---|---|---|---|")
    for section in (headline, filters, flow, films, stills, sliders, steps, memory):
        if section.__name__ in sys.argv[3:] or not sys.argv[3:]:
            section()
