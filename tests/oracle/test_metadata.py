"""Orientation, profiles and resolution."""

import csv
import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import assert_same, magick, photo, read
from PIL import Image, ImageCms, ImageOps

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
FORMATS = ["jpg", "png", "tif"]


def with_orientation(name, orientation, byte_order="<"):
    exif = Image.Exif()
    exif.endian = byte_order
    exif[274] = orientation
    Image.fromarray(photo()).save(name, exif=exif)
    return name


@pytest.mark.parametrize("orientation", range(1, 9))
def test_jpeg_is_turned_upright(gpuimg, orientation):
    path = with_orientation("in.jpg", orientation, "<>"[orientation % 2])
    upright = np.array(ImageOps.exif_transpose(Image.open(path)))
    assert_same(gpuimg.array("convert", path), upright)


def test_orientation_in_png_tiff_and_info_and_not_on_request(cpu):
    turned = np.rot90(photo(), -1)
    assert_same(read(cpu, with_orientation("in.png", 6)), turned)
    tifffile.imwrite("in.tif", photo(), extratags=[(274, "H", 1, 6)])
    assert_same(read(cpu, "in.tif"), turned)
    assert_same(read(cpu, "in.tif", "--no-auto-orient"), photo())
    assert cpu("info", with_orientation("in.jpg", 6)).startswith(b"97x131 ")
    cpu("convert", "in.jpg", "out.jpg")
    assert 274 not in Image.open("out.jpg").getexif()


@pytest.mark.parametrize("source", FORMATS)
@pytest.mark.parametrize("target", FORMATS)
def test_profile_and_resolution_are_carried(cpu, source, target):
    Image.fromarray(photo()).save(f"in.{source}", icc_profile=PROFILE, dpi=(300, 150))
    cpu("reflect", "-h", f"in.{source}", f"out.{target}")
    info = Image.open(f"out.{target}").info
    assert info["icc_profile"] == PROFILE
    assert [float(dpi) for dpi in info["dpi"]] == pytest.approx([300, 150], abs=0.02)


def test_they_follow_the_chain(cpu):
    Image.fromarray(photo()).save("in.png", icc_profile=PROFILE, dpi=(300, 150))
    cpu(*"enlarge 2x3 then rotate 90 then gray in.png out.png".split())
    info = Image.open("out.png").info
    assert "icc_profile" not in info
    assert info["dpi"] == pytest.approx((450, 600), abs=0.1)


def by_exiftool(path):
    return json.loads(subprocess.check_output(["exiftool", "-j", "-n", "-G0", path]))[0]


def from_a_camera(name):
    """It is stored on its side, and has a preview if it is a JPEG."""
    Image.fromarray(photo()).save(name)
    Image.fromarray(photo(16, 12)).save("preview.jpg")
    fields = ["Make=Acme", "ExposureTime=0.004", "ISO=200", "Copyright=© Zoë", "Orientation=6", "ExifImageWidth=131"]
    fields += ["GPSLatitude=48.5", "GPSLatitudeRef=S"] + ["ThumbnailImage<=preview.jpg"] * name.endswith("jpg")
    in_xmp = ["Title=A & B", "Rights=Mine", "GPSLongitude=9.25", "Orientation=6"]
    words = [f"-EXIF:{field}" for field in fields] + [f"-XMP:{field}" for field in in_xmp]
    subprocess.run(["exiftool", "-q", "-n", "-overwrite_original", *words, name], check=True)
    return name


@pytest.mark.parametrize("source, target", [("jpg", "png"), ("png", "tif"), ("tif", "jpg")])
def test_kept_metadata_is_true_of_the_result(cpu, source, target):
    cpu("enlarge", 2, "--keep", "all", "--dpi", 254, from_a_camera(f"in.{source}"), f"out.{target}")
    found = by_exiftool(f"out.{target}")
    expected = {"Make": "Acme", "ExposureTime": 0.004, "ISO": 200, "Copyright": "© Zoë", "GPSLatitude": 48.5}
    expected |= {"ExifImageWidth": 194, "ExifImageHeight": 262, "XResolution": 254}
    assert {name: found[f"EXIF:{name}"] for name in expected} == expected
    assert (found["XMP:Title"], found["XMP:GPSLongitude"], found.get("EXIF:Orientation", 1)) == ("A & B", 9.25, 1)
    assert not {"EXIF:ThumbnailImage", "XMP:Orientation"} & set(found)


def test_fields_that_the_exif_standard_lacks_are_kept(cpu):
    subprocess.check_call(["exiftool", "-q", "-EXIF:Rating=4", "-EXIF:HostComputer=Phone", from_a_camera("in.jpg")])
    cpu("invert", "--keep", "exif", "in.jpg", "out.jpg")
    found = by_exiftool("out.jpg")
    assert (found["EXIF:Rating"], found["EXIF:HostComputer"]) == (4, "Phone")


@pytest.mark.parametrize("field, fits", [("DocumentAncestors", True), ("Description", False)])
def test_long_xmp_does_not_stop_a_jpeg(cpu, field, fits):
    Image.fromarray(photo()).save("in.png")
    subprocess.check_call(["exiftool", "-q", "-XMP:Title=Mine", f"-XMP:{field}={'a' * 70000}", "in.png"])
    done = cpu.run("magick", "in.png", "out.jpg")
    assert (done.returncode, b"XMP data is dropped" in done.stderr) == (0, not fits)
    assert ("XMP:Title" in by_exiftool("out.jpg")) == fits


def test_exif_in_a_bigtiff(cpu):
    cpu("convert", "--keep", "all", from_a_camera("in.jpg"), "out.btf")
    cpu("convert", "--keep", "all", "out.btf", "out.jpg")
    tags = tifffile.TiffFile("out.btf").pages[0].tags
    assert (tags["ExifTag"].value["ISOSpeedRatings"], tags["GPSTag"].value["GPSLatitudeRef"]) == (200, "S")
    assert by_exiftool("out.jpg")["EXIF:GPSLatitude"] == 48.5


@pytest.mark.parametrize(
    "options, kept",
    [
        ("", ""),
        ("--strip", ""),
        ("--keep exif,xmp", "Acme Zo Mine Title"),
        ("--keep copyright", "Zo Mine"),
        ("--keep gps", "GPSLatitude GPSLongitude"),
    ],
)
def test_only_what_is_named_is_kept(cpu, options, kept):
    cpu("convert", *options.split(), from_a_camera("in.jpg"), "out.png")
    found = str(by_exiftool("out.png"))
    assert [word for word in "Acme Zo Mine Title GPSLatitude GPSLongitude".split() if word in found] == kept.split()


def test_exif_after_the_pixels_of_a_png_is_kept(cpu):
    magick(from_a_camera("in.jpg"), "late.png")
    data = Path("late.png").read_bytes()
    assert data.index(b"eXIf") > data.index(b"IDAT")
    cpu("convert", "--keep", "exif", "late.png", "out.jpg")
    assert Image.open("out.jpg").getexif()[271] == "Acme"


@pytest.mark.parametrize("name", FORMATS)
def test_info_shows_the_camera_and_the_position(cpu, name):
    shown = json.loads(cpu("info", "--all", "--json", from_a_camera(f"in.{name}")))
    expected = {"frames": 1, "make": "Acme", "exposure": 0.004, "iso": 200, "copyright": "© Zoë", "latitude": -48.5}
    assert {field: shown[field] for field in expected} == expected
    assert "lens" not in shown and "make" not in json.loads(cpu("info", "--json", f"in.{name}"))


def test_info_shows_frames_resolution_and_profile(cpu):
    image, hostile = Image.fromarray(photo()), '=1,"2"\n\x1b[2J'
    image.save("in.tif", icc_profile=PROFILE, dpi=(300, 150), artist=hostile, save_all=True, append_images=[image])
    profile = ImageCms.getProfileDescription(io.BytesIO(PROFILE)).strip()
    lines = cpu("info", "--all", "--page", 0, "in.tif").decode().splitlines()
    assert lines[1:5] == ["  frames: 2", "  x_dpi: 300", "  y_dpi: 150", f"  profile: {profile}"]
    assert len(lines) == 6 and "\x1b" not in lines[5]
    rows = list(csv.DictReader(io.StringIO(cpu("info", "--all", "--csv", "in.tif").decode())))
    assert [(row["width"], row["frames"], row["lens"]) for row in rows] == [("131", "2", "")] * 2
    assert rows[0]["artist"] == "'" + hostile
    assert b"frames" not in cpu("info", "--all", data=Path("in.tif").read_bytes())


@pytest.mark.parametrize("options, word", [("--dpi 300", b"--dpi"), ("--keep copyright", b"EXIF")])
def test_what_a_format_cannot_hold_is_announced(cpu, options, word):
    done = cpu.run("convert", *options.split(), from_a_camera("in.jpg"), "out.tga")
    assert (done.returncode, word in done.stderr) == (0, True)
    cpu("convert", "--keep", "all", "in.jpg", "out.tga")
