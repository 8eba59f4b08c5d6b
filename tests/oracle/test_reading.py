"""Files made by other programs decode as those programs, or the pixels given to them, say."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import (
    LAYOUTS,
    all_from_pam,
    assert_close,
    assert_magick_agrees,
    assert_same,
    magick,
    noise,
    photo,
    read,
    to_pam,
)
from PIL import Image


def by_pillow(path, mode):
    return np.atleast_3d(np.array(Image.open(path).convert(mode)))


@pytest.mark.parametrize(
    "options", ["", "-progressive", "-arithmetic", "-grayscale", "-rgb", "-sample 1x1", "-restart 1"]
)
def test_jpeg_equals_djpeg(cpu, options):
    Image.fromarray(photo()).save("in.ppm")
    subprocess.run(f"cjpeg {options} in.ppm >misnamed.png && djpeg misnamed.png >out.pnm", shell=True, check=True)
    assert_same(read(cpu, "misnamed.png"), np.atleast_3d(np.array(Image.open("out.pnm"))))


def test_cmyk_and_ycck_jpeg(cpu):
    Image.fromarray(np.dstack([photo(), photo(name="camera.pgm")]), "CMYK").save("cmyk.jpg")
    magick("ppm:-", "-colorspace", "CMYK", "ycck.jpg", data=to_pam(photo()))
    assert [Image.open(name).info["adobe_transform"] for name in ("cmyk.jpg", "ycck.jpg")] == [0, 2]
    for name in "cmyk.jpg", "ycck.jpg":
        inks = np.array(Image.open(name)) / 255
        assert_close(read(cpu, name), 255 * (1 - inks[..., :3]) * (1 - inks[..., 3:]), 0.5)


@pytest.mark.parametrize("interlace", ["none", "PNG"])
@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_png_of_each_layout(cpu, channels, maxval, interlace):
    pixels = noise(37, 23, channels, maxval)
    magick("pam:-", "-interlace", interlace, "in.png", data=to_pam(pixels))
    assert_same(read(cpu, "in.png"), pixels)


@pytest.mark.parametrize(
    "mode, options, result",
    [
        ("1", {}, "L"),
        ("P", {"bits": 4}, "RGB"),
        ("P", {"transparency": b"\0\x80"}, "RGBA"),
        ("L", {"transparency": 7}, "LA"),
        ("RGB", {"transparency": (0, 0, 0)}, "RGBA"),
    ],
)
def test_png_palettes_and_transparency(cpu, mode, options, result):
    image = Image.fromarray(photo())
    (image.quantize(16) if mode == "P" else image.convert(mode)).save("in.png", **options)
    pixels = read(cpu, "in.png")
    assert pixels.shape[2] == len(result)
    assert_magick_agrees(pixels, "in.png")


def test_a_stream_of_pngs(cpu):
    frames = [noise(9, 7, 3, seed=seed) for seed in range(3)]
    stream = b"".join(magick("pam:-", "png:-", data=to_pam(frame)) for frame in frames)
    np.testing.assert_array_equal(all_from_pam(cpu("convert", "--format", "pam", data=stream)), frames)


@pytest.mark.parametrize(
    "options", ["-c none -B", "-c lzw:2 -r 7", "-c zip -t -w 16 -l 32", "-c packbits -8", "-c zstd"]
)
@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_tiff_strips_tiles_and_compressions(cpu, channels, maxval, options):
    pixels = noise(53, 41, channels, maxval)
    tifffile.imwrite(
        "plain.tif",
        pixels.squeeze(),
        photometric="rgb" if channels > 2 else "minisblack",
        planarconfig="contig" if channels > 1 else None,
    )
    subprocess.run(["tiffcp", *options.split(), "plain.tif", "in.tif"], check=True)
    assert_same(read(cpu, "in.tif"), pixels)


@pytest.mark.parametrize("tile", [None, (16, 16)])
def test_planar_tiff(cpu, tile):
    pixels = noise(53, 41, 3, 65535)
    tifffile.imwrite(
        "in.tif", pixels.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", tile=tile, rowsperstrip=9
    )
    assert_same(read(cpu, "in.tif"), pixels)


@pytest.mark.parametrize(
    "options, levels",
    [
        ("-monochrome -compress group4", 0),
        ("-colorspace gray -depth 4", 0),
        ("-colors 16 -type palette", 1),
        ("-compress jpeg", 0),
    ],
)
def test_tiff_bilevel_palette_and_jpeg(cpu, options, levels):
    magick("pam:-", *options.split(), "in.tif", data=to_pam(photo()))
    assert_magick_agrees(read(cpu, "in.tif"), "in.tif", levels)


def test_tiff_of_other_colour_models(cpu):
    pixels = photo()
    for mode, levels in ("CMYK", 0), ("YCbCr", 3):
        Image.fromarray(pixels).convert(mode).save("in.tif")
        assert_close(read(cpu, "in.tif"), pixels, levels)
    Image.fromarray(pixels).save("rgb.tif")
    subprocess.run("tiffcp -c jpeg:95 -r 16 rgb.tif in.tif", shell=True, check=True)
    assert_same(read(cpu, "in.tif"), by_pillow("in.tif", "RGB"))
    tifffile.imwrite("in.tif", np.uint8([[[50, 100, 0, 128]]]), photometric="rgb", extrasamples=["assocalpha"])
    assert read(cpu, "in.tif").tolist() == [[[100, 199, 0, 128]]]


def test_twelve_bit_tiff_keeps_its_maxval(cpu):
    Image.frombytes("L", (6, 1), bytes.fromhex("001 3e8 8ae fff".replace(" ", ""))).save("in.tif")
    subprocess.run("tiffset -s 256 4 in.tif && tiffset -s 258 12 in.tif", shell=True, check=True)
    assert cpu("convert", "--plain", "in.tif").split() == b"P2 4 1 4095 1 1000 2222 4095".split()


def test_tiff_pages_are_a_stream_without_their_previews(cpu):
    pages = [noise(9, 7, 3), noise(20, 5, 3, 65535)]
    with tifffile.TiffWriter("in.tif") as file:
        for page in pages:
            file.write(page, photometric="rgb")
            file.write(page[::2, ::2], photometric="rgb", subfiletype=1)
    for actual, expected in zip(all_from_pam(cpu("convert", "--format", "pam", "in.tif")), pages, strict=True):
        assert_same(actual, expected)


@pytest.mark.parametrize(
    "options, name, levels",
    [
        ("", "bmp:in", 0),
        ("", "bmp2:in", 0),
        ("-colors 256 -compress none", "bmp2:in", 0),
        ("-colors 200 -compress rle", "bmp3:in", 0),
        ("-colors 16", "bmp3:in", 0),
        ("-monochrome", "bmp3:in", 0),
        ("-define bmp:subtype=RGB565", "bmp:in", 1),
        ("-alpha copy", "bmp:in", 0),
        ("", "gif:in", 0),
        ("-interlace GIF -transparent black", "gif:in", 0),
        ("", "psd:in", 0),
        ("-compress rle", "psd:in", 0),
        ("-depth 16 -compress none", "psd:in", 0),
        ("-colorspace gray -compress rle", "psd:in", 0),
    ],
)
def test_bmp_gif_and_psd(cpu, options, name, levels):
    magick("pam:-", *options.split(), name, data=to_pam(photo()))
    pixels = read(cpu, "in")
    assert_magick_agrees(pixels, name + "[0]", levels)


@pytest.mark.parametrize("layer_count, pixel", [(-1, [0, 100, 255, 128]), (1, [127, 177, 255])])
def test_a_fourth_psd_plane_is_alpha_only_if_the_file_says_so(cpu, layer_count, pixel):
    header = struct.pack(">4sH6xHIIHH", b"8BPS", 1, 4, 1, 1, 8, 3)
    Path("in.psd").write_bytes(header + struct.pack(">IIIIhH4B", 0, 0, 6, 2, layer_count, 0, 127, 177, 255, 128))
    assert read(cpu, "in.psd").tolist() == [[pixel]]


def bmp(width, height, bits, compression, palette, body):
    start = 54 + len(palette)
    header = struct.pack(
        "<IIIIiiHHIIIIII",
        start + len(body),
        0,
        start,
        40,
        width,
        height,
        1,
        bits,
        compression,
        0,
        0,
        0,
        len(palette) // 4,
        0,
    )
    Path("in.bmp").write_bytes(b"BM" + header + palette + body)
    return "in.bmp"


def test_bmp_kinds_that_stb_refuses(cpu):
    grays = b"".join(bytes([10 * i] * 4) for i in range(16))
    runs_literals_and_a_jump = bytes([3, 0x12, 0, 3, 0x34, 0x50, 0, 0, 0, 2, 2, 0, 2, 0xFF, 0, 1])
    pixels = read(cpu, bmp(6, 2, 4, 2, grays, runs_literals_and_a_jump))
    assert pixels[..., 0].tolist() == [[0, 0, 150, 150, 0, 0], [10, 20, 10, 30, 40, 50]]
    true_colour_with_palette = bmp(1, -2, 24, 0, grays * 19, bytes([1, 2, 3, 0, 4, 5, 6, 0]))
    assert read(cpu, true_colour_with_palette).tolist() == [[[3, 2, 1]], [[6, 5, 4]]]


@pytest.mark.parametrize("options", [{}, {"rle": True}, {"orientation": 1}])
@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
def test_tga(cpu, mode, options):
    image = Image.fromarray(noise(37, 23, 4) // 128 * 200)
    image = image.convert("RGB").quantize() if mode == "P" else image.convert(mode)
    image.save("in.tga", **options)
    assert_same(read(cpu, "in.tga"), np.atleast_3d(np.array(image.convert("RGB" if mode == "P" else mode))))


@pytest.mark.parametrize("disposal", ["none", "background", "previous"])
def test_gif_frames_are_what_the_screen_shows(cpu, disposal):
    patches = "( xc:blue -repage +2+3 ) ( xc:lime -repage +5+5 ) ( xc:white -repage +9+1 )"
    frames = f"-size 20x16 xc:red -dispose {disposal} -size 6x5 {patches}"
    magick("-dispose", "none", *frames.split(), "in.gif")
    magick("in.gif", "-background", "none", "-coalesce", "frame-%d.png")
    screens = all_from_pam(cpu("convert", "--format", "pam", "in.gif"))
    assert len(screens) == 4
    for number, screen in enumerate(screens):
        expected = by_pillow(f"frame-{number}.png", "RGBA")
        assert_same(screen, (expected * (expected[..., 3:] > 0))[..., : screen.shape[2]])
        assert screen.shape[2] == 4 or expected[..., 3].all()


@pytest.mark.parametrize("dtype", ["u1", "<u2", ">u2", "<i4", ">i4", "<i8", ">i8", "<f4", ">f4"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy_of_each_type_and_order(cpu, dtype, order):
    for shape in (5, 7), (5, 7, 3), (11,), (0,), (2, 3, 2, 2):
        array = np.asarray(np.random.default_rng(0).integers(0, 250, shape), dtype, order)
        np.save("in.npy", array)
        done = cpu.run("convert", "in.npy", "out.npy")
        assert (done.returncode, b"flat list" in done.stderr) == (0, array.ndim > 3)
        assert_same(np.load("out.npy"), array.ravel() if array.ndim > 3 else array)


def test_a_boolean_npy_is_a_bitmap(cpu):
    np.save("in.npy", np.array([[True, False]]))
    assert cpu("convert", "--plain", "in.npy") == b"P1\n2 1\n01\n"
