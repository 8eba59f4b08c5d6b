"""Orientation, profiles and resolution."""

import numpy as np
import pytest
import tifffile
from images import assert_same, photo, read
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
