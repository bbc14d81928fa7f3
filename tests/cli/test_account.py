"""Each thing that ffprobe or exiftool sees in a source is in the output, or is named in a note."""
import random
import re
import struct
import zlib
from pathlib import Path

import pytest
from support import add_box, cli, ffmpeg, output_of, photo, probe, tags, tool

VIDEO_TAGS = ["title", "artist", "album", "genre", "copyright", "description", "comment", "composer", "synopsis", "keywords", "mood"]
PHOTO_TAGS = ["EXIF:Artist", "EXIF:Copyright", "EXIF:ImageDescription", "EXIF:Make", "EXIF:Model", "EXIF:LensModel", "EXIF:Software",
              "XMP-dc:Creator", "XMP-dc:Title", "XMP-dc:Rights", "XMP-xmp:Label", "XMP-photoshop:City"]
LANGUAGES = ["ger", "fin", "hun", "fre", "jpn", "swa"]
QUICK = "--method ramp --format sbs"


def make_video(rng: random.Random) -> str:
    name = f"in.{rng.choice(['mkv', 'mp4', 'mov'])}"
    Path("s.srt").write_text("1\n00:00:00,000 --> 00:00:00,150\nWords\n")
    Path("meta").write_text(";FFMETADATA1\n" + "[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=200\ntitle=One\n" * rng.randint(0, 1))
    words = ["-map 0 -map_chapters 3 -pix_fmt yuv420p"]
    for number, language in enumerate(rng.sample(LANGUAGES, rng.randint(1, 4)), 1):
        sound, text = rng.choice(["aac", "ac3", "alac"]), "subrip" if name == "in.mkv" else "mov_text"
        track, codec = rng.choice([(1, sound), (2, text), (0, "mpeg4")])
        words.append(f"-map {track} -c:{number} {codec} -metadata:s:{number} language={language} -disposition:{number} 0")
    words += [f"-metadata {tag}=my-{tag}" for tag in rng.sample(VIDEO_TAGS, 5)]
    words += ["-timecode 01:02:03:04"] * rng.randint(0, 1)
    ffmpeg(f"-f lavfi -i testsrc2=s=64x48:d=0.2 -f lavfi -i sine=d=0.2:r=48000 -i s.srt -i meta -disposition:0 default {' '.join(words)} {name}")
    return name


def video_tags(video: dict) -> dict[str, str]:
    found = {key.lower(): value for stream in video["streams"] for key, value in stream.get("tags", {}).items() if key == "timecode"}
    return found | {key.lower(): value for key, value in video["format"].get("tags", {}).items()}


@pytest.mark.parametrize("seed", range(16))
def test_a_video_loses_nothing_in_silence(seed: int) -> None:
    rng = random.Random(seed)
    source = make_video(rng)
    out = ["o.mp4", "o.mkv", "o.mov", "o.webm", "o/"][seed % 5]
    notes = cli(f"convert {source} -o {out} {QUICK}").stderr
    left_out = "".join(re.findall("The following is left out: .*", notes))
    before, after = probe(source), probe("o/00000.png" if out == "o/" else out)
    written = Path(after["format"]["filename"]).read_bytes().decode("latin-1") + str(video_tags(after))
    for key, value in video_tags(before).items():
        if key in VIDEO_TAGS or key == "timecode":
            assert (value in written) != bool(re.search(rf"\b{key}\b", left_out, re.I)), (key, notes)
    languages = {stream.get("tags", {}).get("language") for stream in after["streams"]}
    for stream in before["streams"][1:]:
        language = stream.get("tags", {}).get("language")
        if stream["codec_type"] != "data" and language:
            assert (language in languages) != (f"track {stream['index']} (" in left_out), (stream, notes)
    assert not before["chapters"] or bool(after["chapters"]) != ("chapters" in left_out)


@pytest.mark.parametrize("seed", range(16))
def test_a_photo_loses_nothing_in_silence(seed: int) -> None:
    rng = random.Random(seed)
    source, out = f"in.{['jpg', 'png', 'tif', 'webp'][seed % 4]}", f"o.{rng.choice(['jpg', 'png', 'tif', 'exr', 'mpo'])}"
    photo(source, (48, 32))
    chosen = rng.sample(PHOTO_TAGS, 6)
    tool(f"exiftool -q -overwrite_original {' '.join(f'-{tag}=my-{tag}' for tag in chosen)} -GPSLatitude=47.3769 {source}")
    notes = cli(f"convert {source} -o {out} {QUICK}").stderr
    written = output_of(f"exiftool -a -n {out}")
    for tag in chosen:
        assert (f"my-{tag}" in written) != bool(re.search(rf"[( ]{tag.split(':')[1]}[,)]", notes, re.I)), (tag, notes)
    assert "47.37" not in written and "GPS" in notes


def test_what_the_code_has_never_heard_of_is_named() -> None:
    photo("in.png")
    png, chunk = Path("in.png").read_bytes(), b"quUx1234"
    Path("in.png").write_bytes(png[:-12] + struct.pack(">I", 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[-12:])
    assert "quUx" in cli(f"convert in.png -o a.png {QUICK}").stderr
    photo("in.jpg")
    jpeg = Path("in.jpg").read_bytes()
    Path("in.jpg").write_bytes(jpeg[:2] + b"\xff\xe9\0\x08Quux\0\0" + jpeg[2:] + b"\0\0\0\x18ftypisom" + bytes(99))
    assert re.search("APP9 Quux.*motion photo", cli(f"convert in.jpg -o b.png {QUICK}").stderr)
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.1 in.mp4")
    add_box("in.mp4", b"avc1", b"quux", b"1234")
    assert "quux" in cli(f"convert in.mp4 -o c.mp4 {QUICK}").stderr
    tool("oiiotool --create 32x32 4 --chnames R,G,B,mist.Y --attrib lens quux -o in.exr")
    assert re.search(r"mist\.Y.*lens", cli(f"convert in.exr -o d.exr {QUICK}").stderr)


def test_a_gain_map_is_named() -> None:
    photo("in.jpg")
    jpeg, name = Path("in.jpg").read_bytes(), b"urn:iso:std:iso:ts:21496:-1\0"
    Path("in.jpg").write_bytes(jpeg[:2] + struct.pack(">HH", 0xffe2, len(name) + 2) + name + jpeg[2:])
    assert "gain map" in cli(f"convert in.jpg -o o.jpg {QUICK}").stderr


def test_a_plain_source_gets_no_note() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.2 -f lavfi -i sine=d=0.2 -pix_fmt yuv420p in.mp4")
    ffmpeg("-i in.mp4 -c copy in.mkv -frames:v 1 in.jpg")
    for source, out in (("in.mp4", "a.mp4"), ("in.mkv", "b.mkv"), ("in.jpg", "c.jpg")):
        assert cli(f"convert {source} -o {out} {QUICK}").stderr == ""


def test_credits_stay_text() -> None:
    photo("in.jpg")
    words = "<b>Ärger</b> & 'Söhne' 100%s"
    tool(f'exiftool -q -overwrite_original "-EXIF:Artist={words}" "-DateTimeOriginal=2024:05:01 12:00:30" in.jpg')
    cli(f"convert in.jpg -o o.jpg {QUICK}")
    assert (tags("o.jpg")["Creator"], tags("o.jpg")["DateTimeOriginal"]) == (words, "2024:05:01 12:00:30")


def test_info_tells_each_fate() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.2 -f lavfi -i sine=d=0.2 -metadata title=Lake -metadata comment=Wet in.mp4")
    assert re.search(r"kept +track 1 \(sound, aac\) = mono.*applied +tags: major_brand.*kept +tags: title = Lake.*left out +tags: comment",
                     cli("info in.mp4").stdout, re.S)
    assert re.search("left out +track 1", cli("info in.mp4 --type png").stdout)
    cli("info missing.mp4", status=1)


def test_metadata_for_each_frame_is_named() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=64x48:d=0.12 -c:v libx265 -x265-params log-level=none -pix_fmt yuv420p10le -color_trc smpte2084 raw.hevc")
    # ST 2094-40 with one window, no percentiles and no curve: all that follows the count of windows may be small.
    message = b"\xb5\0\x3c\0\1\4\1\x40" + b"\x10\x20\x10" * 3 + b"\x10\x10\0\0\4\0"
    stream = Path("raw.hevc").read_bytes()
    first_picture = stream.index(b"\0\0\1\x28\1")
    Path("raw.hevc").write_bytes(stream[:first_picture] + b"\0\0\1\x4e\1\4" + bytes([len(message)]) + message + b"\x80" + stream[first_picture:])
    tool("mkvmerge -q -o in.mkv --default-duration 0:25p raw.hevc")
    assert "2094-40" in output_of("ffprobe -v error -show_frames in.mkv")
    assert "HDR10+" in cli(f"convert in.mkv {QUICK} -o o.mp4").stderr
