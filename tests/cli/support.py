"""Running the product and its independent checkers."""
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "tests" / "data" / "cup.jpg"


def cli(command: str, *more: str | Path, status: int = 0, **environment: str) -> subprocess.CompletedProcess[str]:
    words = [os.environ["RELIEVO_CLI"], *shlex.split(command), *more]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", env=os.environ | environment)
    assert done.returncode == status and "Sanitizer" not in done.stderr, done.stderr
    return done


def tool(command: str) -> None:
    subprocess.run(shlex.split(command), check=True, stdout=subprocess.DEVNULL)


def ffmpeg(arguments: str) -> None:
    tool(f"ffmpeg -nostdin -v error -y {arguments}")


def probe(path: str, *options: str) -> dict:
    words = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", "-show_chapters", "-count_frames", *options, path]
    return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)


def decode(path: str, pixels: str = "rgb24") -> np.ndarray:
    """Every frame, as FFmpeg shows it."""
    video = probe(path, "-select_streams", "v:0")["streams"][0]
    source, stream = path, None
    if video["codec_name"] == "h264" and any(data["side_data_type"] == "Stereo 3D" for data in video.get("side_data_list", [])):
        # FFmpeg 9's program stops where both the container and the frames say that they are stereo.
        source, stream = "-", subprocess.run(f"ffmpeg -v error -i {path} -map v:0 -c copy -f h264 -".split(), check=True, capture_output=True).stdout
    words = f"ffmpeg -v error -i {source} -map v:0 -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -pix_fmt {pixels} -f rawvideo -"
    data = subprocess.run(words.split(), input=stream, check=True, capture_output=True).stdout
    values = np.frombuffer(data, np.uint8 if pixels == "rgb24" else "<u2")
    return values.reshape(int(video["nb_read_frames"]), video["height"], video["width"], -1).astype(float)


def read(path: str | Path) -> np.ndarray:
    return np.asarray(Image.open(path)).astype(float)


def photo(path: str | Path = "photo.png", size: tuple[int, int] = (120, 80)) -> np.ndarray:
    Image.open(SAMPLE).resize(size, Image.LANCZOS).save(path)
    return read(path)


def write_map(path: str | Path, values: np.ndarray) -> None:
    Image.fromarray(np.round(values * 65535).astype(np.uint16)).save(path)


def listing(folder: str = ".") -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def as_seen(name: str, *options: str) -> np.ndarray:
    """A photo, or a film's frames, as the product reads them."""
    folder = f"seen-{len(os.listdir())}"
    cli(f"convert --format left --set stereo.parallax=0 --method ramp --tone-map -o {folder}/", *options, "--", name)
    return np.array([read(f"{folder}/{frame}") for frame in listing(folder)])


def stop_when(command: str, pattern: str, how: signal.Signals = signal.SIGKILL) -> Path:
    """Runs the command until a file like the pattern appears."""
    process = subprocess.Popen([os.environ["RELIEVO_CLI"], *command.split()], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not (found := list(Path().glob(pattern))):
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(how)
    assert process.wait() == -how
    return found[0]

def output_of(command: str) -> str:
    return subprocess.run(shlex.split(command), check=True, capture_output=True, text=True).stdout


def tags(path: str) -> dict:
    return json.loads(output_of(f"exiftool -j -n {path}"))[0]


def floats(path: str, channels: str = "R,G,B") -> np.ndarray:
    """As OpenImageIO reads them, with whole numbers from 0 to 1."""
    tool(f"oiiotool --no-autopremult {path} --ch {channels} --chnames {','.join(f'c{i}' for i in range(channels.count(',') + 1))} -d float -o floats.exr")
    rows = [line.split() for line in output_of("oiiotool --dumpdata floats.exr").splitlines() if "Pixel (" in line]
    width = int(rows[-1][1].strip("(,")) + 1
    return np.array([row[3:] for row in rows], float).reshape(-1, width, channels.count(",") + 1)


def add_box(path: str, entry: bytes, kind: bytes, body: bytes) -> None:
    """Into the last sample entry of that name, in an MP4 or a MOV whose index comes last."""
    data = bytearray(Path(path).read_bytes())
    start = data.rindex(entry) - 4
    end = start + int.from_bytes(data[start:start + 4], "big")
    data[end:end] = (8 + len(body)).to_bytes(4, "big") + kind + body
    for parent in (entry, b"stsd", b"stbl", b"minf", b"mdia", b"trak", b"moov"):
        start = data.rindex(parent, 0, start + 8) - 4
        data[start:start + 4] = (int.from_bytes(data[start:start + 4], "big") + 8 + len(body)).to_bytes(4, "big")
    Path(path).write_bytes(data)
