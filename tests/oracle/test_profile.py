"""profile, and the conversions that composite, the collectors and --strip make, against Little CMS."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from images import assert_close, assert_same, from_pam, noise, photo, transform, png_chunk
from PIL import Image, ImageCms
from profiles import ADOBE, PROPHOTO, SRGB, convert, gamma, srgb_curve
from profiles import gray_profile, matrix_profile, profile, table_profile

PROFILES = {
    "srgb": None,
    "adobe": matrix_profile(ADOBE, gamma(2.2)),
    "uneven": matrix_profile(PROPHOTO, gamma(1.8), srgb_curve(), gamma(2.4)),
    "table": table_profile(),
    "gray": gray_profile(1.8),
    "dark": gray_profile(2.4),
}


def save(path, pixels, icc):
    height, width, channels = pixels.shape
    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, [0, 4, 2, 6][channels - 1])
    rows = b"".join(b"\0" + row.astype(pixels.dtype.newbyteorder(">")).tobytes() for row in pixels)
    tag = png_chunk(b"iCCP", b"test\0\0" + zlib.compress(icc)) if icc else b""
    chunks = png_chunk(b"IHDR", header) + tag + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND")
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def pixels_of(gpuimg, *words):
    return from_pam(gpuimg(*words, "--format", "pam"))


def target_word(name):
    if PROFILES[name]:
        Path("target.icc").write_bytes(PROFILES[name])
    return "target.icc" if PROFILES[name] else name


@pytest.mark.parametrize("has_alpha, maxval", [(False, 255), (True, 255), (False, 65535), (True, 65535)])
@pytest.mark.parametrize(
    "source, target",
    [("adobe", "srgb"), ("srgb", "adobe"), ("uneven", "adobe"), ("adobe", "uneven"), ("table", "srgb"),
     ("adobe", "table"), ("gray", "srgb"), ("gray", "dark"), ("dark", "adobe"), ("adobe", "gray")],
)
def test_profile_agrees_with_little_cms(gpuimg, source, target, has_alpha, maxval):
    pixels = noise(131, 97, (1 if source in ("gray", "dark") else 3) + has_alpha, maxval)
    pixels[:9] //= 16
    pixels[9:18] = pixels[9:18] % 2 * maxval
    save("in.png", pixels, PROFILES[source])
    actual = pixels_of(gpuimg, "profile", target_word(target), "in.png")
    assert_close(actual, convert(pixels, PROFILES[source], PROFILES[target], maxval), 2 * maxval / 255)


def test_matrix_profiles_keep_the_precision_of_16_bits(gpuimg):
    pixels = noise(131, 97, 3, 65535)
    save("in.png", pixels, PROFILES["adobe"])
    gpuimg("profile", "srgb", "in.png", "out.png")
    expected = convert(pixels, PROFILES["adobe"], Image.open("out.png").info["icc_profile"], 65535)
    assert_close(pixels_of(gpuimg, "convert", "out.png"), expected, 1)


@pytest.mark.parametrize("maxval", [100, 4095])
def test_other_maxvals_are_converted_too(gpuimg, maxval):
    pixels = noise(31, 17, 3, maxval)
    actual = transform(gpuimg, f"profile {target_word('adobe')}", pixels, maxval)
    assert_close(actual, convert(pixels, None, PROFILES["adobe"], maxval), 1)


@pytest.mark.parametrize("device", ["shim", "gpu"])
@pytest.mark.parametrize("channels, maxval", [(3, 255), (4, 255), (3, 65535), (4, 65535)])
def test_table_profiles_give_the_same_bytes_on_every_device(cpu, on_device, device, channels, maxval):
    save("in.png", noise(67, 41, channels, maxval), PROFILES["table"])
    words = "profile", "srgb", "in.png"
    assert on_device(device)(*words) == cpu(*words) == cpu(*words, GPUIMG_ISA="plain")


def test_the_new_profile_is_embedded_and_describes_the_pixels(cpu):
    save("in.png", photo(), PROFILES["adobe"])
    for name, word in ("sRGB", "srgb"), ("Display P3", "P3"):
        result = Image.open(io.BytesIO(cpu("profile", word, "in.png", "--format", "png")))
        icc = result.info["icc_profile"]
        assert ImageCms.getProfileDescription(io.BytesIO(icc)).strip() == name
        assert_close(np.array(result), convert(photo(), PROFILES["adobe"], icc), 1)
    cpu("profile", target_word("table"), "in.png", "out.jpg")
    assert Image.open("out.jpg").info["icc_profile"] == PROFILES["table"]


def test_another_makers_srgb_changes_no_sample(cpu):
    pixels = noise(131, 97, 3)
    save("in.png", pixels, matrix_profile(SRGB, srgb_curve()))
    assert_same(pixels_of(cpu, "profile", "srgb", "in.png"), pixels)


@pytest.mark.parametrize("back, front", [("adobe", "srgb"), ("srgb", "table"), ("adobe", "gray"), ("gray", "dark")])
def test_composite_brings_the_overlay_to_the_images_profile(gpuimg, back, front):
    overlay = noise(20, 10, 1 if front in ("gray", "dark") else 3)
    save("back.png", noise(20, 10, 1 if back == "gray" else 3, seed=1), PROFILES[back])
    save("front.png", overlay, PROFILES[front])
    actual = pixels_of(gpuimg, "composite", "front.png", "back.png")
    assert_close(actual, convert(overlay, PROFILES[front], PROFILES[back]), 2)


@pytest.mark.parametrize(
    "icc, message",
    [
        (None, "cannot read target.icc: No such file"),
        (b"text" * 99, "target.icc is not an ICC profile"),
        (profile(b"CMYK", {}), "such as CMYK"),
        (PROFILES["adobe"][:200], "converted to target.icc, which is damaged"),
        (table_profile(both_ways=False), "only describes an input device"),
    ],
    ids=["missing", "text", "cmyk", "truncated", "scanner"],
)
def test_an_unusable_target_is_named(cpu, icc, message):
    save("in.png", noise(9, 9, 3), None)
    if icc:
        Path("target.icc").write_bytes(icc)
    assert message in cpu.refusal("profile", "target.icc", "in.png", "out.png")


def test_a_damaged_embedded_profile_stops_only_the_profile_op(cpu):
    pixels = noise(9, 9, 3)
    Image.fromarray(pixels).save("in.tif", icc_profile=PROFILES["adobe"].replace(b"gXYZ", b"none"))
    save("back.png", pixels * 0, PROFILES["adobe"])
    assert "in.tif: its colour profile is damaged" in cpu.refusal("profile", "srgb", "in.tif", "out.png")
    assert_same(pixels_of(cpu, "composite", "in.tif", "back.png"), pixels)


def test_collectors_bring_every_image_to_the_first_ones_profile(gpuimg):
    names, pixels = ["adobe", "srgb", "uneven"], noise(20, 10, 3)
    for name in names:
        save(f"{name}.png", pixels, PROFILES[name])
    gpuimg("append", "--down", "--to", "out.png", *[f"{name}.png" for name in names])
    result = Image.open("out.png")
    assert result.info["icc_profile"] == PROFILES["adobe"]
    assert_close(np.array(result), np.vstack([convert(pixels, PROFILES[name], PROFILES["adobe"]) for name in names]), 1)


@pytest.mark.parametrize("options", [["--strip"], ["--keep", "dpi"]])
@pytest.mark.parametrize("name, channels", [("adobe", 3), ("gray", 1)])
def test_a_profile_is_dropped_only_after_conversion_to_srgb(gpuimg, name, channels, options):
    pixels = noise(20, 10, channels)
    save("in.png", pixels, PROFILES[name])
    gpuimg("convert", *options, "in.png", "out.png")
    result = Image.open("out.png")
    assert "icc_profile" not in result.info
    assert_close(np.atleast_3d(result), convert(pixels, PROFILES[name], None)[..., :channels], 1)
