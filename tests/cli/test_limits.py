"""A stated limit is true from both sides, and the system's own limits lose no work."""
import os
from pathlib import Path

import numpy as np
from support import cli, ffmpeg, listing, photo, probe, read, tool, write_map


def test_the_largest_frame() -> None:
    for name, height in (("at.mkv", 5000), ("past.mkv", 5016)):
        ffmpeg(f"-f lavfi -i color=gray:s=16000x{height} -frames:v 1 -c:v mjpeg {name}")
    assert "16000" in cli("info at.mkv").stdout
    assert "the limit is 80" in cli("info past.mkv", status=1).stderr


def test_the_most_objects_in_a_frame() -> None:
    photo(size=(48, 32))
    write_map("matte.png", np.pad(np.ones((8, 8)), ((12, 12), (20, 20))))
    for count, status in ((250, 0), (251, 1)):
        objects = "".join(f"list.{i}={i} file=matte.png\n" for i in range(1, count + 1))
        Path("a.relievo").write_text(f"[project]\nversion=6\nsource=photo.png\nmethod=ramp\n[objects]\n{objects}")
        assert ("250" in cli(f"depth a.relievo -o {count}.png", status=status).stderr) == bool(status)


def test_a_name_with_no_room_for_the_suffix() -> None:
    name = "é" * 124 + ".mp4"
    ffmpeg(f"-f lavfi -i testsrc2=s=64x48:d=0.12 {name}")
    cli(f"convert {name} --method ramp --format sbs --type mp4 -o out/")
    [written] = listing("out")
    assert written.startswith("ééé") and written.endswith("_SBS.mp4") and probe(f"out/{written}")["streams"][0]["nb_read_frames"] == "3"


def test_the_cache_gives_way_to_a_limit_on_file_sizes() -> None:
    photo()
    tool(f"prlimit --core=0 --fsize=1000000 {os.environ['RELIEVO_CLI']} depth photo.png -o limited.png")
    cli("depth photo.png --no-cache -o plain.png")
    assert np.array_equal(read("limited.png"), read("plain.png"))
