"""Presets, spheres, subtitles and meshes."""
import base64
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, decode, ffmpeg, listing, photo, probe, read, tags, tool, write_map


@pytest.mark.parametrize("audience, name, codec, width, packing", [
    ("headset", "in_3D_LRF_Full_SBS.mp4", "hevc", 256, "side by side"), ("television", "in_3D_LR_HSBS.mp4", "h264", 1280, "side by side"),
    ("youtube", "in_3D_LR_HSBS.mp4", "h264", 128, "side by side"), ("looking-glass", "in_qs8x6a2.mp4", "h264", 1024, None)])
def test_presets(audience: str, name: str, codec: str, width: int, packing: str | None) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=128x64 -frames:v 2 in.mp4")
    cli("project in.mp4 --method ramp --set stereo.parallax=9 -o a.relievo")
    assert "limits of comfort" not in cli(f"convert a.relievo --for {audience} -o out/").stderr
    assert listing("out") == [name]
    video = probe(f"out/{name}")["streams"][0]
    assert (video["codec_name"], video["width"], video["pix_fmt"]) == (codec, width, "yuv420p")
    assert video.get("side_data_list", [{}])[0].get("type") == packing


def test_options_go_before_a_preset() -> None:
    ffmpeg("-f lavfi -i testsrc2=s=2560x1440 -frames:v 1 in.mp4")
    notes = cli("convert in.mp4 --method ramp --for television --format half-tb --codec hevc --set stereo.parallax=9 -o out.mkv").stderr
    video = probe("out.mkv")["streams"][0]
    assert (video["codec_name"], video["width"], video["height"], video["tags"]["stereo_mode"]) == ("hevc", 1920, 1080, "top_bottom")
    assert "limits of comfort" in notes
    cli("convert in.mp4 --for cinema -o out.mp4", status=2)


def ring(path: str) -> None:
    Image.fromarray(np.round(128 + 100 * np.sin(np.arange(400) * np.pi / 20)).astype("u1")[None].repeat(200, 0)).convert("RGB").save(path)


def test_a_sphere_wraps_and_fades_at_its_poles() -> None:
    ring("a.png")
    tool("exiftool -q -overwrite_original -XMP-GPano:ProjectionType=equirectangular a.png")
    write_map("near.png", np.ones((200, 400)))
    cli("convert a.png --depth near.png --set stereo.parallax=8 -o out.png")
    assert (tags("out.png")["ProjectionType"], tags("out.png")["StereoMode"]) == ("equirectangular", "top-bottom")
    for eye, sign in zip(read("out.png")[..., 1].reshape(2, 200, 400), (1, -1)):
        shifts = sign * 4 * np.sin(np.linspace(0, np.pi, 200))[:, None]
        assert np.abs(eye - 128 - 100 * np.sin((np.arange(400) - shifts) * np.pi / 20)).max() < 2


def test_a_spheres_depth_has_no_seam() -> None:
    photo(size=(256, 128))
    cli("depth photo.png -o flat.png")
    cli("depth photo.png --sphere -o round.png")
    flat, closed = read("flat.png"), read("round.png")
    assert np.abs(closed[:, 0] - closed[:, -1]).max() <= 1 < 1000 < np.abs(flat[:, 0] - flat[:, -1]).max()
    assert np.array_equal(flat[:, 60:200], closed[:, 60:200])


@pytest.mark.parametrize("out", ["out.mp4", "out.mkv"])
def test_a_spherical_video_keeps_its_projection(out: str) -> None:
    ffmpeg("-f lavfi -i testsrc2=s=128x64 -frames:v 2 in.mp4")
    tool("exiftool -q -overwrite_original -XMP-GSpherical:Spherical=true -XMP-GSpherical:Stitched=true -XMP-GSpherical:StitchingSoftware=a "
         "-XMP-GSpherical:ProjectionType=equirectangular in.mp4")
    assert not cli(f"convert in.mp4 --method ramp -o {out}").stderr
    video = probe(out)["streams"][0]
    side = {key: value for data in video["side_data_list"] for key, value in data.items()}
    assert (video["height"], side["type"], side["projection"]) == (128, "top and bottom", "equirectangular")


@pytest.mark.parametrize("choice", ["2", "it's [1].srt"])
def test_subtitles_lie_before_the_nearest(choice: str) -> None:
    Path("other.srt").write_text("1\n00:00:00,000 --> 00:00:09,000\n.\n")
    Path("b.srt").write_text("1\n00:00:00,200 --> 00:00:00,400\n<i>Hello there</i>\n")
    Path("it's [1].srt").write_bytes(Path("b.srt").read_text().replace("\n", "\r\n").encode("utf-16"))
    ffmpeg("-f lavfi -i color=gray:s=400x300:r=10:d=0.5 -i other.srt -i b.srt -map 0 -map 1 -map 2 -c:v ffv1 in.mkv")
    cli("convert in.mkv --method ramp --format sbs --codec ffv1 -o out.mkv --subtitles", choice)
    frames = decode("out.mkv")[..., 1]
    assert [frame.max() > 240 for frame in frames] == [False, False, True, True, False]
    # The nearest lies 1 % of 400 pixels further right in the left eye.
    assert np.array_equal(frames[2, :, 4:400], frames[2, :, 400:796])
    assert len(probe("out.mkv")["streams"]) == (2 if choice == "2" else 3)
    assert "no subtitle track 3" in cli("convert in.mkv --method ramp --subtitles 3 -o no.mkv", status=1).stderr


def read_gltf(path: str) -> tuple[dict, bytes]:
    data = Path(path).read_bytes()
    if path.endswith("gltf"):
        return json.loads(data), base64.b64decode(json.loads(data)["buffers"][0]["uri"].split(",")[1])
    magic, _, total, length = struct.unpack_from("<4sIII", data)
    assert (magic, total) == (b"glTF", len(data))
    return json.loads(data[20:20 + length]), data[28 + length:]


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_a_mesh_looks_like_its_picture_from_the_camera(name: str) -> None:
    photo()
    write_map("half.png", np.mgrid[:80, :120][1] < 60)
    cli(f"convert photo.png --depth half.png -o {name}")
    scene, data = read_gltf(name)
    parts = [data[view["byteOffset"]:][:view["byteLength"]] for view in scene["bufferViews"]]
    points, places = np.frombuffer(parts[0], "<f4").reshape(-1, 3), np.frombuffer(parts[1], "<f4").reshape(-1, 2)
    assert np.allclose(points[:, 0] / -points[:, 2], (2 * places[:, 0] - 1) * np.tan(np.radians(25)), atol=1e-5)
    assert np.allclose(points[places[:, 0] < 0.45, 2], -1) and np.allclose(points[places[:, 0] > 0.55, 2], -8)
    assert np.ptp(points[np.frombuffer(parts[2], "<u4").reshape(-1, 3), 2], axis=1).max() < 3
    Path("texture.jpg").write_bytes(parts[3])
    assert np.abs(read("texture.jpg") - read("photo.png")).mean() < 3
