"""Depth inside photos, and beside them."""
import io
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support import cli, decode, ffmpeg, photo, read, tool, write_map

DD = "http://ns.google.com/photos/dd/1.0"


def far_map() -> np.ndarray:
    y, x = np.mgrid[:60, :90]
    return (2 * x + y).astype("u1")


def encoded(values: np.ndarray, kind: str) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(values).save(stream, kind)
    return stream.getvalue()


def likeness(path: str, nearness: np.ndarray) -> float:
    found = np.asarray(Image.fromarray(read(path).astype("f4")).resize(nearness.shape[::-1], Image.BOX))
    return np.corrcoef(found.ravel(), nearness.ravel())[0, 1]


def add_gdepth(values: np.ndarray, more: str) -> None:
    # Padding makes it too long for one segment, as real maps are.
    Path("inner.png").write_bytes(encoded(values, "PNG") + bytes(70000))
    tool(f"exiftool -q -n -overwrite_original -XMP-GDepth:Near=1 -XMP-GDepth:Far=5 -XMP-GDepth:DepthImage<=inner.png {more} a.jpg")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_gdepth_turns_with_its_photo(orientation: int) -> None:
    photo("a.jpg")
    add_gdepth(far_map(), f"-XMP-GDepth:Format=RangeInverse -Orientation={orientation}")
    stored = Image.fromarray(far_map())
    stored.getexif()[0x112] = orientation
    cli("depth a.jpg --set network.model=none -o d.png")
    assert likeness("d.png", -np.asarray(ImageOps.exif_transpose(stored), float)) > 0.995


def test_it_leads_the_network() -> None:
    photo("a.jpg")
    add_gdepth(far_map(), "-XMP-GDepth:Format=RangeLinear")
    cli("depth a.jpg -o d.png")
    assert likeness("d.png", 1 / (1 + 4 * far_map().astype(float) / 255)) > 0.99


def write_dynamic_depth(depth: np.ndarray, confidence: bytes) -> None:
    photo("a.jpg")
    items = {"android/original_image": encoded(255 - depth, "JPEG"), "android/depthmap": encoded(depth, "JPEG"), "android/confidencemap": confidence}
    entries = "".join(f"<rdf:li rdf:parseType='Resource'><Container:Item Item:Length='{len(data)}' Item:DataURI='{name}'/></rdf:li>"
                      for name, data in ({"primary_image": b""} | items).items())
    spaces = " ".join(f"xmlns:{name}='{DD}/{name.lower()}/'" for name in ("Device", "Container", "Item", "Camera", "DepthMap"))
    packet = (f"<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description rdf:about='' {spaces}>"
              f"<Device:Container rdf:parseType='Resource'><Container:Directory><rdf:Seq>{entries}</rdf:Seq></Container:Directory></Device:Container>"
              "<Device:Cameras><rdf:Seq><rdf:li rdf:parseType='Resource'><Device:Camera rdf:parseType='Resource'>"
              "<Camera:DepthMap DepthMap:Format='RangeInverse' DepthMap:Near='0.3' DepthMap:Far='8' DepthMap:DepthURI='android/depthmap' "
              "DepthMap:ConfidenceURI='android/confidencemap'/>"
              "</Device:Camera></rdf:li></rdf:Seq></Device:Cameras></rdf:Description></rdf:RDF></x:xmpmeta>")
    segment, whole = b"http://ns.adobe.com/xap/1.0/\0" + packet.encode(), Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(whole[:2] + struct.pack(">HH", 0xffe1, len(segment) + 2) + segment + whole[2:] + b"".join(items.values()))


def test_what_a_phone_did_not_measure_is_estimated() -> None:
    is_measured = np.indices(far_map().shape)[0] >= len(far_map()) // 3
    ground = np.linspace(255, 60, len(far_map()))[:, None]
    write_dynamic_depth((ground * is_measured).astype(np.uint8), encoded((255 * is_measured).astype(np.uint8), "JPEG"))
    cli("depth a.jpg -o d.png")
    assert read("d.png")[:20].mean() < read("d.png")[-20:].mean() / 2


def test_dynamic_depth() -> None:
    write_dynamic_depth(far_map(), bytes(99))
    cli("depth a.jpg --set network.model=none -o d.png")
    assert likeness("d.png", -far_map().astype(float)) > 0.995


def test_depth_that_no_longer_fits_is_left_out() -> None:
    photo("a.jpg", (80, 80))
    cli("depth a.jpg --set network.model=none -o plain.png")
    add_gdepth(far_map(), "-XMP-GDepth:Format=RangeInverse")
    assert "is not used" in cli("depth a.jpg --set network.model=none -o d.png").stderr
    assert np.array_equal(read("d.png"), read("plain.png"))


def test_colour_beside_depth() -> None:
    colour = photo(size=(90, 60))
    write_map("map.png", far_map() / 255)
    cli("convert photo.png --depth map.png --format rgbd -o both.png")
    cli("convert photo.png --depth map.png -o expected.png")
    cli("project both.png --rgbd -o a.relievo")
    cli("convert a.relievo -o found.png")
    assert np.abs(read("found.png") - read("expected.png")).max() <= 1
    ffmpeg("-loop 1 -i both.png -frames:v 2 -c:v ffv1 both.mkv")
    cli("convert both.mkv --rgbd --format rgbd --codec ffv1 -o again.mkv")
    assert np.array_equal(decode("again.mkv")[1], np.hstack([colour, far_map()[..., None].repeat(3, 2)]))
    assert "not an RGB-D picture" in cli("convert photo.png --rgbd -o no.png", status=1).stderr
