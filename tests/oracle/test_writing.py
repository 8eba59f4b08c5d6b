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


def bmp_bits(path):
    return Path(path).read_bytes()[28]


@pytest.mark.parametrize("colors, bits", [(2, 1), (3, 4), (16, 4), (17, 8), (256, 8)])
@pytest.mark.parametrize("width", [1, 7, 33, 64])
@pytest.mark.parametrize("header", [[], ["--srgb-header"]])
def test_bmp_with_a_palette_takes_the_fewest_bits(cpu, colors, bits, width, header):
    pixels = noise(colors, 1, 3)[0][np.arange(300 * width).reshape(300, width) % colors]
    cpu("convert", "--colors", 256, *header, "-", "out.bmp", data=to_pam(pixels))
    assert bmp_bits("out.bmp") == bits
    assert_same(np.array(Image.open("out.bmp").convert("RGB")), pixels)


@pytest.mark.parametrize("channels, bits", [(1, 4), (3, 4), (4, 32)])
def test_bmp_has_at_most_the_colors_asked_for_and_keeps_its_alpha(cpu, channels, bits):
    cpu("convert", "--colors", 9, "-", "out.bmp", data=to_pam(noise(40, 30, channels, 65535)))
    assert (bmp_bits("out.bmp"), len(Image.open("out.bmp").getcolors())) == (bits, 9)


@pytest.mark.parametrize("words, dpi", [("", 0), ("--keep dpi", 150), ("--dpi 300 --srgb-header", 300)])
def test_bmp_records_a_resolution_on_request(cpu, words, dpi):
    Image.fromarray(photo()).save("in.png", dpi=(150, 150))
    cpu("convert", *words.split(), "in.png", "out.bmp")
    assert Image.open("out.bmp").info.get("dpi", (0, 0)) == pytest.approx((dpi, dpi), abs=0.02)


@pytest.mark.parametrize(
    "words", ["out.bmp", *(f"--compression {name} out.tif" for name in ("none", "lzw", "deflate", "packbits", "g4"))]
)
def test_one_bit_stores_black_and_white_so(cpu, words):
    pixels = noise(2003, 1500, 1, 1)
    cpu("convert", "--one-bit", "-", *words.split(), data=to_pam(pixels, 1))
    result = Image.open(words.split()[-1])
    assert result.mode == "1"
    assert np.array_equal(np.array(result), pixels[..., 0])


@pytest.mark.parametrize("name", ["bmp", "tiff"])
@pytest.mark.parametrize("channels, maxval", [(1, 255), (2, 1), (3, 1)])
def test_one_bit_leaves_other_images_alone(cpu, name, channels, maxval):
    data = to_pam(noise(9, 7, channels, maxval), maxval)
    assert cpu("convert", "--one-bit", "--format", name, data=data) == cpu("convert", "--format", name, data=data)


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
