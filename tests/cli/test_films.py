"""Video export, checked with ffprobe and ffmpeg."""
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, decode, ffmpeg, listing, probe, read, stop_when, tool, write_map

QUICK = "--method ramp"
PICTURES = "-f lavfi -i testsrc2=s=96x64:r=25:d=1"
TONE = "-f lavfi -i sine=440:r=48000:d=1"
# Silent but for a click at the time of frame 10.
CLICK = "-f lavfi -i aevalsrc=if(between(t\\\\,0.4\\\\,0.45)\\\\,sin(6000*t)\\\\,0):s=48000:d=1"
HDR = "-vf format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc="


def streams(path: str, kind: str) -> list[dict]:
    return [stream for stream in probe(path)["streams"] if stream["codec_type"] == kind]


def frame_times(path: str, stream: str = "v:0") -> np.ndarray:
    frames = probe(path, "-select_streams", stream, "-show_entries", "frame=best_effort_timestamp_time")["frames"]
    return np.array([float(frame.get("best_effort_timestamp_time", "nan")) for frame in frames])


def click_time(path: str) -> float:
    """Seconds after the first picture."""
    words = f"ffprobe -v error -f lavfi -i amovie={path},silencedetect=n=0.3:d=0.05 -show_entries frame_tags=lavfi.silence_end -of csv=p=0"
    ends = subprocess.run(words.split(), check=True, capture_output=True, text=True).stdout.replace(",", " ")
    return float(ends.split()[0]) - frame_times(path)[0]


@pytest.mark.parametrize(
    "name, making, size, frames, sounds, note",
    [
        ("plain.mp4", f"{TONE}", (96, 64), 25, 1, ""),
        ("turned.mp4", "-metadata:s:v rotate=90", None, 25, 0, ""),
        ("anamorphic.mp4", "-vf setsar=4/3", (128, 64), 25, 0, ""),
        ("interlaced.mpg", f"{TONE} -c:v mpeg2video -flags +ildct+ilme -vf setfield=tff -f vob", (96, 64), 25, 1, ""),
        ("deep.mkv", "-pix_fmt yuv420p10le", (96, 64), 25, 0, "10 bits"),
        ("hlg.mkv", f"{HDR}arib-std-b67", (96, 64), 25, 0, "tone-mapped"),
        ("pq.mkv", f"{HDR}smpte2084", (96, 64), 25, 0, "tone-mapped"),
        ("full-range.mp4", "-pix_fmt yuvj420p", (96, 64), 25, 0, ""),
        ("odd.webm", f"{TONE} -vf scale=97:65,setsar=1 -deadline realtime", (98, 66), 25, 1, ""),
        ("letterbox.mp4", "-vf pad=96:96:0:16", (96, 96), 25, 0, ""),
        ("animated.gif", "", (96, 64), 25, 0, ""),
        ("one-frame.mp4", "-frames:v 1", (96, 64), 1, 0, ""),
        ("timecode.mov", f"{TONE} -c:a pcm_s16le -timecode 01:00:00:00", (96, 64), 25, 1, ""),
        ("late.ts", f"{TONE} -c:v libx264 -c:a aac -output_ts_offset 10", (96, 64), 25, 1, ""),
        ("cover.mp4", "-f lavfi -i color=s=200x200:d=0.04 -map 0 -map 1 -c:v:1 mjpeg -disposition:v:1 attached_pic", (96, 64), 25, 0, "cover picture"),
    ],
)
def test_kinds_of_input(name: str, making: str, size: tuple[int, int] | None, frames: int, sounds: int, note: str) -> None:
    ffmpeg(f"{PICTURES} {making} {name}")
    if not size:
        tool(f"exiftool -q -q -n -overwrite_original -Rotation=90 {name}")
    assert note in cli(f"convert {name} -o out.mp4 --format sbs --codec h264 {QUICK}").stderr
    (video,) = streams("out.mp4", "video")
    assert (video["width"] / 2, video["height"]) == (size or (64, 96))
    assert int(video["nb_read_frames"]) == frames and len(streams("out.mp4", "audio")) == sounds
    assert listing() == sorted([name, "out.mp4"])
    # The picture itself, against FFmpeg's plain reading. HDR is held to its own reference in test_files.py.
    if "tone-mapped" not in note:
        cli(f"convert {name} -o same.mkv --codec ffv1 --format left --set stereo.parallax=0 {QUICK}")
        made = decode("same.mkv")
        scale = f"bwdif=send_frame:deint=interlaced,scale={made.shape[2]}:{made.shape[1]}:flags=bicubic+accurate_rnd+full_chroma_int"
        ffmpeg(f"-i {name} -map V:0 -vf {scale},format=bgr0 -fps_mode passthrough -c:v ffv1 plain.mkv")
        assert np.abs(made - decode("plain.mkv")).mean((1, 2, 3)).max() < 1


@pytest.mark.parametrize("name, codec", [("a.mp4", "h264"), ("a.mp4", "hevc"), ("a.mp4", "av1"), ("a.mov", "prores"), ("a.mov", "h264"), ("a.mkv", "hevc"), ("a.mkv", "ffv1"), ("a.webm", "vp9")])
def test_every_frame_at_its_own_time_across_pieces(name: str, codec: str) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x64:r=25:d=7 -vf \"select='lt(n,90)+not(mod(n,3))'\" -fps_mode vfr -colorspace bt709 clip.mp4")
    cli(f"convert clip.mp4 -o {name} --codec {codec} {'' if codec == 'ffv1' else '--quality 90'} --format left --set stereo.parallax=0 {QUICK}")
    assert streams(name, "video")[0]["codec_name"] == codec
    assert np.allclose(frame_times(name), frame_times("clip.mp4"), atol=0.001)
    assert np.abs(decode(name) - decode("clip.mp4")).mean((1, 2, 3)).max() < 6


def test_colours_survive() -> None:
    patches = np.array([[200, 30, 30], [30, 200, 30], [30, 30, 200], [128, 128, 128]], np.uint8)
    Image.fromarray(patches[None]).resize((128, 32), Image.NEAREST).save("patches.png")
    ffmpeg("-i patches.png -c:v ffv1 clip.mkv")
    cli(f"convert clip.mkv -o out.mp4 --format left --set stereo.parallax=0 {QUICK}")
    assert np.abs(decode("out.mp4")[0, 16, 16::32] - patches).max() <= 3


@pytest.mark.parametrize("source, options", [("in.mp4", ""), ("in.ts", "-c:v libx264 -c:a ac3 -output_ts_offset 10"), ("in.mkv", "-c:a flac")])
@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.webm"])
def test_sound_stays_in_sync(source: str, options: str, output: str) -> None:
    ffmpeg(f"{PICTURES} {CLICK} {options} {source}")
    cli(f"convert {source} -o {output} {QUICK}")
    assert click_time(output) == pytest.approx(click_time(source), abs=0.01)
    cli(f"convert {source} -o part-{output} --frames 5-20 {QUICK}")
    assert click_time(f"part-{output}") == pytest.approx(click_time(source) - 0.2, abs=0.01)


@pytest.mark.parametrize("output, sounds, subtitles", [("out.mkv", ["aac", "ac3"], "subrip"), ("out.mp4", ["aac", "ac3"], "mov_text"), ("out.webm", ["opus", "opus"], "webvtt")])
def test_tracks_and_chapters_are_kept_but_not_the_place(output: str, sounds: list[str], subtitles: str) -> None:
    Path("en.srt").write_text("1\n00:00:00,100 --> 00:00:00,900\nHello\n")
    Path("tags").write_text(";FFMETADATA1\ntitle=Trip\nlocation=+48.8+002.3/\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=4\ntitle=One\n[CHAPTER]\nTIMEBASE=1/10\nSTART=4\nEND=10\ntitle=Two\n")
    ffmpeg(f"{PICTURES} {TONE} -i en.srt -i tags -map 0 -map 1 -map 1 -map 2 -map_metadata 3 -c:s srt -c:a:0 aac -c:a:1 ac3 -ac:a:1 6 -metadata:s:a:1 language=fra in.mkv")
    notes = cli(f"convert in.mkv -o {output} {QUICK}").stderr
    assert ("converted" in notes) == (output != "out.mkv") and "shot is left out" in notes
    kept = streams(output, "audio")
    assert [sound["codec_name"] for sound in kept] == sounds and kept[1]["channels"] == 6 and kept[1]["tags"]["language"] == "fra"
    assert streams(output, "subtitle")[0]["codec_name"] == subtitles
    ffmpeg(f"-i {output} back.srt")
    assert "Hello" in Path("back.srt").read_text()
    assert [chapter["tags"]["title"] for chapter in probe(output)["chapters"]] == ["One", "Two"]
    assert probe(output)["format"]["tags"]["title"] == "Trip" and b"48.8" not in Path(output).read_bytes()


@pytest.mark.parametrize("name, layout, kind", [("a.mkv", "half-sbs", "side by side"), ("a.mp4", "tb", "top and bottom"), ("a.webm", "cross", "side by side")])
def test_stereo_is_tagged_and_a_tagged_input_is_refused(name: str, layout: str, kind: str) -> None:
    ffmpeg(f"{PICTURES} -frames:v 3 in.mp4")
    cli(f"convert in.mp4 -o {name} --format {layout} {QUICK}")
    assert streams(name, "video")[0]["side_data_list"][0]["type"] == kind
    assert "stereo already" in cli(f"convert {name} -o again.mp4 {QUICK}", status=1).stderr and not Path("again.mp4").exists()
    cli(f"convert {name} -o again.mp4 --force {QUICK}")
    cli(f"convert in.mp4 -o plain-{name} --format {layout} --no-tags {QUICK}")
    cli(f"depth plain-{name} -o depth/ {QUICK}")


def test_a_folder_gets_names_that_players_know() -> None:
    ffmpeg(f"{PICTURES} -frames:v 2 trip.mp4")
    cli(f"convert trip.mp4 -o out/ --type mkv --format half-sbs {QUICK}")
    assert listing("out") == ["trip_3D_LR_HSBS.mkv"]


def test_an_anaglyph_in_mp4_has_full_chroma_only_if_asked() -> None:
    ffmpeg(f"{PICTURES} -frames:v 2 in.mp4")
    for options, pixels in (("", "yuv420p"), ("--chroma 444", "yuv444p"), ("--format sbs", "yuv420p")):
        cli(f"convert in.mp4 -o out.mp4 --overwrite {options} {QUICK}")
        assert streams("out.mp4", "video")[0]["pix_fmt"] == pixels


def test_depth_video_is_lossless_and_can_come_back() -> None:
    ffmpeg(f"{PICTURES} -frames:v 4 in.mp4")
    cli("depth in.mp4 -o depth.mkv --uncertainty doubt/ --method cues")
    cli("depth in.mp4 -o depth/ --method cues")
    assert np.array_equal(decode("depth.mkv", "gray16le")[..., 0], [read(f"depth/{name}") for name in listing("depth")])
    assert len(listing("doubt")) == 4
    cli("convert in.mp4 -o video/ --depth depth.mkv --format rgbd")
    assert np.abs(read("video/00003.png")[:, 96:, 0] - read("depth/00003.png") / 257).max() <= 0.51
    ffmpeg("-i depth.mkv -frames:v 3 -c copy short.mkv")
    assert "3 frames" in cli("convert in.mp4 -o bad.mp4 --depth short.mkv", status=1).stderr


def test_shots_have_their_own_strength() -> None:
    ffmpeg(f"{PICTURES} -frames:v 3 -c:v ffv1 -pix_fmt bgr0 in.mkv")
    write_map("near.png", np.ones((2, 2)))
    cli("project in.mkv -o a.relievo --set depth.file=near.png --set stereo.parallax=0 --set stereo.eyes=left --set stereo.format=left --set 'stereo.shots=1-1 12.5 0.5'")
    cli("convert a.relievo -o out.mkv --codec ffv1")
    made, source = decode("out.mkv"), decode("in.mkv")
    assert np.array_equal(made[::2], source[::2]) and np.array_equal(made[1, :, 6:], source[1, :, :-6])


def test_parts_join_into_the_same_film() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:r=25:d=5 -f lavfi -i sine=d=5 in.mp4")
    cli(f"convert in.mp4 -o whole.mp4 --format sbs {QUICK}")
    for frames in ("100-199", "0-99"):
        cli(f"convert in.mp4 -o {frames}.mkv --frames {frames} --format sbs {QUICK}")
    cli("join in.mp4 100-199.mkv 0-99.mkv -o joined.mp4")
    assert np.array_equal(decode("joined.mp4"), decode("whole.mp4")) and np.array_equal(frame_times("joined.mp4"), frame_times("in.mp4"))
    assert np.array_equal(frame_times("joined.mp4", "a:0"), frame_times("in.mp4", "a:0"))
    assert "frames 0-99" in cli("join in.mp4 100-199.mkv -o gap.mp4", status=1).stderr
    assert "Two parts" in cli("join in.mp4 0-99.mkv whole.mp4 -o twice.mp4", status=1).stderr
    assert "first input" in cli("join 0-99.mkv 100-199.mkv -o sourceless.mp4", status=1).stderr
    assert "is an input" in cli("join in.mp4 whole.mp4 -o whole.mp4 --overwrite", status=1).stderr


def test_a_killed_export_goes_on_where_it_stopped() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=96x64:r=25:d=12 in.mp4")
    command = f"convert in.mp4 -o out.mkv --codec ffv1 {QUICK}"
    piece = stop_when(command, ".out.mkv.unfinished/*-0-99.mkv")
    assert not Path("out.mkv").exists()
    # Only a piece that is really taken up again can bring this mark into the film.
    ffmpeg("-f lavfi -i color=white:s=96x64:r=25:d=4 white.mp4")
    cli(f"convert white.mp4 -o marked.mkv --codec ffv1 {QUICK}")
    os.remove("white.mp4")
    os.replace("marked.mkv", piece)
    cli(command)
    cli(command.replace("out.mkv", "whole.mkv"))
    assert decode("out.mkv")[:100].min() > 250 and np.array_equal(decode("out.mkv")[100:], decode("whole.mkv")[100:])
    assert sorted(os.listdir()) == ["in.mp4", "out.mkv", "whole.mkv"]


def test_numbered_pictures_go_on_too() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=96x64:r=25:d=12 in.mp4")
    stop_when(f"depth in.mp4 -o out/ {QUICK}", "out/00003.png")
    first = Path("out/00003.png").stat()
    assert "exists" in cli("depth in.mp4 -o out/ --method colour", status=1).stderr
    cli(f"depth in.mp4 -o out/ {QUICK}")
    assert len(list(Path("out").glob("*.png"))) == 300 and Path("out/00003.png").stat().st_ino == first.st_ino


def test_a_full_disk_loses_no_finished_piece() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:r=25:d=8 in.mp4")
    cli(f"convert in.mp4 -o whole.mkv --codec ffv1 {QUICK}")
    room = os.path.getsize("whole.mkv") * 3 // 4

    def limit_file_size() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = f"convert in.mp4 -o out.mkv --codec ffv1 {QUICK}"
    done = subprocess.run([os.environ["RELIEVO_CLI"], *command.split()], preexec_fn=limit_file_size, capture_output=True, text=True)
    assert done.returncode == 1 and "File too large" in done.stderr and len(listing(".out.mkv.unfinished")) == 2
    cli(command)
    assert np.array_equal(decode("out.mkv"), decode("whole.mkv"))


@pytest.mark.parametrize("name", ["in.mp4", "in.mkv", "in.ts"])
def test_damage_in_the_middle_is_reported(name: str) -> None:
    ffmpeg(f"-f lavfi -i testsrc2=s=160x120:r=25:d=2 -c:v libx264 -g 10 {name}")
    data = bytearray(Path(name).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 3000] = bytes(3000)
    Path(name).write_bytes(data)
    assert "damaged" in cli(f"convert {name} -o out.mp4 {QUICK}", status=1).stderr
    assert os.listdir() == [name]


@pytest.mark.parametrize("options, cause", [("-o a.webm --codec h264", "vp9,av1"), ("-o a.mp4 --frames 9-3", "100-199"), ("-o a.mp4 --frames 30-40", "0 to 24"), ("-o a.mp4 --quality 101", "0 to 100"), ("-o a.avi", ".mkv")])
def test_wrong_usage(options: str, cause: str) -> None:
    ffmpeg(f"{PICTURES} in.mp4")
    assert cause in cli(f"convert in.mp4 {options}", status=2).stderr and os.listdir() == ["in.mp4"]
