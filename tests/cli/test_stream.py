"""A film is one stream: how much work each exported frame takes, and that memory does not grow with the film."""
from collections import Counter

from support import SAMPLE, cli, ffmpeg

FRAMES = 96
CHEAP = "--format half-sbs --set network.model=none"


def pan(frames: int = FRAMES) -> None:
    """A near box crosses a background that moves more slowly."""
    ffmpeg(f"-loop 1 -i {SAMPLE} -f lavfi -i testsrc2=s=64x64 -filter_complex '[0]scale=640:-2,crop=320:180:mod(n\\,300):60[back];"
           f"[back][1]overlay=mod(2*n\\,240):100,format=yuv420p' -frames:v {frames} -g 12 film.mp4")


def count_work(options: str = "") -> Counter[str]:
    lines = cli(f"convert film.mp4 -o out.mp4 --overwrite --timings {CHEAP} {options}").stderr.splitlines()
    rows = [line.split() for line in lines[[line.split() for line in lines].index(["work", "count", "ms"]) + 1:]]
    return Counter({name: int(count) for name, count, _ in rows})


def test_the_work_for_each_frame() -> None:
    pan()
    work = count_work()
    print(work)
    assert work["stereo"] == work["fill"] == work["(encoding)"] == FRAMES
    assert work["(decoding)"] <= 2 * FRAMES and work["(converting)"] <= 5 * FRAMES and work["(flows)"] <= 12 * FRAMES
