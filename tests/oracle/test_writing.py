"""Other programs read what we write, and so do we."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import LAYOUTS, assert_close, assert_magick_agrees, assert_same, from_pam, noise, photo, read, to_pam
from PIL import Image


@pytest.mark.parametrize("name", ["png", "tif", "btf", "bmp", "tga", "npy"])
@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_lossless_round_trip(cpu, name, channels, maxval):
    pixels = noise(401, 701, channels, maxval)
    pixels[300:] = pixels[300:] // 128 * 7 if name == "tga" else pixels[300]
    path = f"out.{name}"
    cpu("convert", "-", path, data=to_pam(pixels))
    if name in ("bmp", "tga") and maxval > 255:
        pixels = ((pixels.astype(int) * 255 + 32767) // 65535).astype(np.uint8)
    if name == "bmp" and channels == 2:
        pixels = pixels[..., [0, 0, 0, 1]]
    assert_same(read(cpu, path), pixels)
    if name == "npy":
        return
    if pixels.dtype == np.uint8:
        assert_same(np.atleast_3d(np.array(Image.open(path))), pixels)
    if name != "tga":  # ImageMagick 6 misreads which way up a TGA is
        assert_magick_agrees(pixels, "tiff64:" + path if name == "btf" else path)


@pytest.mark.parametrize(
    "name, reader", [("png", "pngtopam"), ("tif", "tifftopnm"), ("bmp", "bmptopnm"), ("tga", "tgatoppm")]
)
def test_netpbm_reads_what_we_write(cpu, name, reader):
    cpu("convert", "-", f"out.{name}", data=to_pam(photo()))
    assert_same(np.array(Image.open(io.BytesIO(subprocess.check_output([reader, "-quiet", f"out.{name}"])))), photo())


@pytest.mark.parametrize("maxval, bits", [(1, 1), (3, 2), (15, 4), (100, 8), (4095, 16)])
def test_png_keeps_a_depth_that_it_can_hold_and_rescales_others(cpu, maxval, bits):
    pixels = noise(37, 23, 1, maxval)
    cpu("convert", "-", "out.png", data=to_pam(pixels, maxval))
    assert Path("out.png").read_bytes()[24] == bits
    full = 65535 if bits == 16 else 255
    assert_magick_agrees(((pixels.astype(int) * full + maxval // 2) // maxval).astype(pixels.dtype), "out.png")


def test_png_pieces_join_at_every_bit_position(cpu):
    generator = np.random.default_rng(5)
    pieces = [generator.integers(0, levels, (4, 65536, 1), dtype=np.uint8) for levels in [*range(1, 40), 256]]
    pixels = np.vstack(pieces)
    assert_same(
        np.array(Image.open(io.BytesIO(cpu("convert", "--format", "png", data=to_pam(pixels))))), pixels[..., 0]
    )


@pytest.mark.parametrize("options, quality, subsampling", [((), 90, "4:4:4"), (("--quality", 60), 60, "4:2:0")])
def test_jpeg_equals_pillows(cpu, options, quality, subsampling):
    Image.fromarray(photo()).save("expected.jpg", quality=quality, subsampling=subsampling)
    cpu("convert", *options, "-", "OUT.JPG", data=to_pam(photo()))
    assert_same(np.array(Image.open("OUT.JPG")), np.array(Image.open("expected.jpg")))


def test_jpeg_flattens_alpha_and_rescales(cpu):
    clear = np.zeros((16, 16, 4), np.uint16)
    data = cpu("convert", "--format", "jpeg", "--background", "#4080c0", data=to_pam(clear))
    assert_close(np.array(Image.open(io.BytesIO(data))), np.full((16, 16, 3), [0x40, 0x80, 0xC0]), 1)


@pytest.mark.parametrize("name", ["png", "tiff", "jpeg"])
def test_files_do_not_depend_on_device_threads_or_bands(gpuimg, cpu, name):
    words = ("enlarge", 7, "--format", name)
    expected = cpu(*words, "--threads", 1, data=to_pam(photo()))
    assert gpuimg(*words, "--threads", 5, data=to_pam(photo()), GPUIMG_BAND_ROWS="3") == expected
    gpuimg(*words, "-", "out", data=to_pam(photo()))
    assert Path("out").read_bytes() == expected


def test_several_images_need_a_pattern_or_a_format_for_many(cpu):
    frames = [noise(9, 7, 3, seed=seed) for seed in range(3)]
    stream = b"".join(map(to_pam, frames))
    assert "%d" in cpu.refusal("convert", "-", "out.png", data=stream)
    assert not list(Path().iterdir())
    cpu("convert", "-", "%s%n 100%% %03d.png", data=stream)
    cpu("convert", "-", "pages.tif", data=stream)
    for number, frame in enumerate(frames):
        assert_same(np.array(Image.open(f"%s%n 100% {number:03}.png")), frame)
        assert_same(tifffile.imread("pages.tif", key=number), frame)
    cpu("convert", "-", "a%20dog%%.pam", data=to_pam(frames[0]))
    assert_same(from_pam(Path("a%20dog%%.pam").read_bytes()), frames[0])


@pytest.mark.parametrize("name", ["jpg", "tga"])
def test_a_side_too_long_for_the_format_is_refused(cpu, name):
    assert "limit" in cpu.refusal("init", "1x70000", f"out.{name}")


@pytest.mark.parametrize("name", ["png", "tiff", "jpeg", "bmp", "npy"])
def test_a_full_disk_is_reported(cpu, name):
    assert "/dev/full: No space left" in cpu.refusal("init", "99x99", "--format", name, "/dev/full")
