"""Depth through time, on clips whose motion is known."""
import os
from pathlib import Path

import numpy as np
from PIL import Image
from support import SAMPLE, cli, decode, ffmpeg, read

# Warm is near. The cue is local, so the true answer in every frame is known; it is also noisy.
BY_COLOUR = "--method colour --set steady.enabled=true"
RANDOM = np.random.default_rng(6)


def write_clip(frames: list[np.ndarray]) -> None:
    Path("raw").write_bytes(np.clip(frames, 0, 255).astype(np.uint8).tobytes())
    ffmpeg("-f rawvideo -pix_fmt rgb24 -s 192x128 -i raw -c:v ffv1 clip.mkv")


def depth_of(options: str) -> np.ndarray:
    cli(f"depth clip.mkv -o depth.mkv --overwrite {options}")
    return decode("depth.mkv", "gray16le")[..., 0] / 65535


def backdrop() -> np.ndarray:
    grey = np.asarray(Image.open(SAMPLE).convert("L").resize((192, 128))).astype(float)
    return grey[..., None] * 0.6 + [20, 40, 70]


def with_box(left: int) -> np.ndarray:
    frame = backdrop()
    frame[40:80, left : left + 30] = np.kron(np.random.default_rng(1).uniform(0, 60, (8, 6, 1)), np.ones((5, 5, 1))) + [195, 120, 80]
    return frame


def test_still_pixels_stay_still() -> None:
    write_clip([with_box(80) + RANDOM.normal(0, 5, (128, 192, 3)) for _ in range(25)])
    steady, alone = (np.abs(np.diff(depth_of(options), axis=0)).mean() for options in (BY_COLOUR, "--method colour"))
    assert steady < 0.003 and steady < alone / 5


def test_a_moving_thing_leaves_no_trail() -> None:
    write_clip([with_box(20 + 4 * frame) for frame in range(25)])
    for frame, depth in enumerate(depth_of(BY_COLOUR)):
        left = 20 + 4 * frame
        assert np.median(depth[45:75, left + 5 : left + 25]) > 0.85
        assert np.median(depth[45:75, left - 12 : left - 4]) < 0.15


def test_what_one_key_frame_hides_drifts_with_the_rest() -> None:
    frames = [with_box(40 + 6 * frame) for frame in range(13)]
    for index, frame in enumerate(frames):
        is_wall = frame[..., 0] < frame[..., 2]
        is_wall[:16] = False  # This strip stays the farthest, and the box the nearest, while the wall comes nearer.
        frame[is_wall] += np.array([1, -0.3, -1]) * 2 * index
    write_clip(frames)
    depth = depth_of(f"{BY_COLOUR} --set shots.failure=100 --set settled.smoothing=0")
    first, middle, last = (np.median(depth[frame, 100:]) for frame in (0, 6, 12))
    assert last - first > 0.15
    for hidden in (np.s_[48:72, 46:64], np.s_[48:72, 118:136]):
        # Taken from one key frame as it is, it would be off by half. The box beside it, which stays, holds it back a little.
        assert abs(np.median(depth[6][hidden]) - middle) < 0.25 * (last - first)


def test_a_large_thing_in_one_frame_earns_a_key_frame() -> None:
    frames = [with_box(10) for _ in range(7)]
    frames[4][70:120, 110:170] = [225, 150, 110]
    write_clip(frames)
    seen = np.median(depth_of(f"{BY_COLOUR} --set shots.interval=3")[:, 80:110, 120:160], axis=(1, 2))
    assert seen[4] > 0.85 and np.delete(seen, 4).max() < 0.15


def test_nothing_crosses_a_cut() -> None:
    other = np.asarray(Image.open(SAMPLE).resize((192, 128))).astype(float)[::-1]
    write_clip([with_box(80)] * 7 + [other] * 8)
    assert np.abs(depth_of(BY_COLOUR) - depth_of("--method colour")).max() < 0.02


def test_a_sought_frame_is_the_exported_one() -> None:
    write_clip([with_box(20 + 3 * frame) for frame in range(18)])
    small = "--set features.patches=48"
    cli(f"depth clip.mkv -o all/ {small}")
    for frame in (7, 17):
        cli(f"depth clip.mkv -o {frame}.png --frames {frame}-{frame} {small}")
        assert np.array_equal(read(f"{frame}.png"), read(f"all/{frame:05}.png"))
    assert len(os.listdir("all")) == 18


def test_a_stroke_follows_what_it_was_drawn_on() -> None:
    write_clip([with_box(20 + 4 * frame) for frame in range(25)])
    depth = depth_of(f"{BY_COLOUR} --set brush.contrast=80 --set 'brush.strokes=set 0.5 5 4 0.25,0.42 0.28,0.52'")
    for frame in (0, 10, 24):
        assert abs(np.median(depth[frame, 52:68, 30 + 4 * frame : 40 + 4 * frame]) - 0.5) < 0.1
    assert np.median(depth[24, 52:68, 40:56]) < 0.15


def test_a_swinging_tail_keeps_its_depth_between_key_frames() -> None:
    """It is thin and quick, and as bright as what lies behind it, so the flow takes it for the background."""
    y, x = np.mgrid[:128, :192]
    frames, tails = [], []
    for frame in range(13):
        tails.append((abs(y - 60 - (x - 110) * (frame - 6) / 14) < 2.5) & (x >= 110) & (x < 140))
        frames.append(with_box(80))
        frames[-1][tails[-1]] = (backdrop() + [110, -35, -60])[tails[-1]]
    write_clip(frames)
    shares = []
    for recovers in ("true", "false"):
        depths = depth_of(f"{BY_COLOUR} --set shots.failure=100 --set steady.recover={recovers}")
        shares.append(min(depth[tail & (x > 125)].mean() / depths[0][tails[0] & (x > 125)].mean() for depth, tail in zip(depths, tails)))
    assert shares[0] > 0.6 and shares[0] > 1.5 * shares[1]
