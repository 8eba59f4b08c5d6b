"""Damaged, foreign and oversized input gets an error that names the cause."""

import io
import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import magick, photo, to_pam
from PIL import Image


def small_file(kind):
    if kind == "npy":
        buffer = io.BytesIO()
        np.save(buffer, photo(24, 20))
        return buffer.getvalue()
    *options, name = kind.split()
    return magick("pam:-", *options, f"{name}:-", data=to_pam(photo(24, 20)))


@pytest.mark.parametrize(
    "kind",
    [
        "ppm",
        "jpeg",
        "-interlace JPEG jpeg",
        "png",
        "-interlace PNG png",
        "tiff",
        "-compress lzw -duplicate 1 tiff",
        "bmp",
        "-colors 99 -compress rle bmp3",
        "tga",
        "-compress rle tga",
        "gif",
        "-duplicate 2 gif",
        "psd",
        "-compress rle psd",
        "npy",
    ],
)
def test_a_file_cut_anywhere_is_refused(cpu, kind):
    data = small_file(kind)
    cpu("convert", data=data)
    if kind.endswith(("jpeg", "gif")):
        data = data[:-2]  # without its end marker, it still has every pixel
    if kind.endswith("png"):
        data = data[: data.rindex(b"IDAT") + 8 + struct.unpack_from(">I", data, data.rindex(b"IDAT") - 4)[0]]
    if kind.endswith("rle bmp3"):
        data = data[:-6]  # nor do the codes that end the last row and the bitmap hold any
    for length in [*range(19, len(data), len(data) // 23), len(data) - 2, len(data) - 1]:
        Path("cut").write_bytes(data[:length])
        assert "truncated" in cpu.refusal(
            "convert", *(["cut"] if length % 2 else ["-"]), "out.pam", data=data[:length]
        ), length
        assert not Path("out.pam").exists()


def test_damage_inside_a_file_is_refused(cpu):
    jpeg, png = small_file("jpeg"), bytearray(small_file("png"))
    assert "premature end" in cpu.refusal("convert", data=jpeg[:-60] + jpeg[-2:])
    png[png.index(b"IDAT") + 99] ^= 1
    assert "damaged PNG" in cpu.refusal("convert", data=png)


@pytest.mark.parametrize(
    "start, name",
    [
        (b"\0\0\0\x18ftypheic", "HEIC"),
        (b"\0\0\0\x1cftypavif", "AVIF"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "WebP"),
        (b"\xff\x0a", "JPEG XL"),
        (b"\0\0\0\x0cJXL \r\n\x87\n", "JPEG XL"),
        (b"%PDF-1.7", "PDF"),
        (b"PF\n2 2\n-1.0\n", "PFM"),
        (b"\n <!DOCTYPE HTML>", "HTML"),
        (b"\xef\xbb\xbf<html>", "HTML"),
        (b"<?xml?><svg>", "SVG"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"Dear reader", "not an image"),
    ],
)
def test_other_kinds_of_file_are_named(cpu, start, name):
    assert name in cpu.refusal("convert", data=start + b" " * 40)


def test_sample_types_that_we_lack_are_named(cpu):
    np.save("in.npy", np.zeros((2, 2)))
    assert "float64" in cpu.refusal("convert", "in.npy")
    np.save("in.npy", np.zeros((2, 2), np.float32))
    assert "float32" in cpu.refusal("invert", "in.npy")
    assert "float32" in cpu.refusal("convert", "in.npy", "out.png")
    tifffile.imwrite("in.tif", np.zeros((2, 2), np.float32))
    assert "float32" in cpu.refusal("convert", "in.tif", "out.png")
    tifffile.imwrite("in.tif", np.zeros((2, 2), np.float64))
    assert "64-bit floating-point" in cpu.refusal("convert", "in.tif")


def test_a_bool_of_two_bytes_is_refused(cpu):
    np.save("in.npy", np.full((2, 2), 999, "<u2"))
    assert "dtype" in cpu.refusal("invert", data=Path("in.npy").read_bytes().replace(b"<u2", b"<b2"))


def test_a_raw_file_is_not_taken_for_its_thumbnail(cpu):
    with tifffile.TiffWriter("in.dng") as file:
        file.write(photo(16, 12), photometric="rgb", subfiletype=1, subifds=1)
        file.write(np.zeros((120, 160), np.uint16), photometric="cfa")
    assert "camera raw" in cpu.refusal("convert", "in.dng")
    with tifffile.TiffWriter("pyramid.tif") as file:
        file.write(photo(32, 24), photometric="rgb", subifds=1)
        file.write(photo(16, 12), photometric="rgb", subfiletype=1)
    assert cpu("info", "pyramid.tif").startswith(b"32x24 ")


def patched(kind, marker, offset, replacement):
    data = bytearray(small_file(kind))
    at = data.index(marker) + offset
    data[at : at + len(replacement)] = replacement
    return data


def bomb(name, side):
    if name == "png":
        header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 1)
        return patched("png", b"IHDR", 0, header + struct.pack(">I", zlib.crc32(header)))
    if name == "tiff":
        Image.new("L", (1, 1)).save("bomb.tif", compression="tiff_lzw")
        for tag in "278", "256", "257":
            subprocess.run(["tiffset", "-s", tag, str(side), "bomb.tif"], check=True, capture_output=True)
        return Path("bomb.tif").read_bytes()
    return patched(
        *{
            "jpeg": ("-interlace JPEG jpeg", b"\xff\xc2", 5, struct.pack(">HH", side, side)),
            "bmp": ("-colors 99 -compress rle bmp3", b"BM", 18, struct.pack("<II", side, side)),
            "gif": ("gif", b"GIF", 6, struct.pack("<HH", side, side)),
            "tga": ("-compress rle tga", b"", 12, struct.pack("<HH", side, side)),
            "psd": ("-compress rle psd", b"8BPS", 14, struct.pack(">II", side, side)),
        }[name]
    )


@pytest.mark.parametrize("name", ["png", "jpeg", "tiff", "bmp", "gif", "tga", "psd"])
def test_a_small_file_that_declares_a_huge_image_is_refused_under_a_memory_cap(cpu, name):
    Path("bomb").write_bytes(bomb(name, 20000))
    cap = "" if os.environ.get("SANITIZE") else "ulimit -v 200000;"  # AddressSanitizer reserves terabytes
    for source in "bomb", "- < <(cat bomb)":
        done = subprocess.run(
            ["bash", "-c", f"{cap} '{cpu.program}' rotate 90 --cpu {source}"], capture_output=True, text=True
        )
        assert done.returncode == 1
        assert "limit of 10000 pixels a byte" in done.stderr


def test_max_pixels_vouches_for_a_file_that_really_is_that_small(cpu):
    tifffile.imwrite("raw.tif", np.zeros((12000, 12000), bool), rowsperstrip=12000)
    subprocess.run("tiffcp -c g4 -r 12000 raw.tif blank.tif", shell=True, check=True)
    assert "--max-pixels" in cpu.refusal("info", "blank.tif")
    assert cpu("info", "--max-pixels", 12000**2, "blank.tif").startswith(b"12000x12000")


@pytest.mark.parametrize("name", ["ppm", "png", "jpg", "tif", "npy"])
def test_row_formats_stream(cpu, name):
    assert cpu.peak_kb("init", "2000x20000", "--color", "red", "--threads", 2, f"tall.{name}") < 40000
    assert cpu.peak_kb("reflect", "-v", "--threads", 2, f"tall.{name}") < 40000


def test_the_rule_against_bombs_counts_all_pages(cpu):
    page = Image.new("1", (9000, 9000))
    page.save("blank.tif", compression="group4", save_all=True, append_images=[page] * 3, strip_size=1 << 30)
    assert "earlier images" in cpu.refusal("info", "blank.tif")
    assert len(cpu("info", "--max-pixels", 9000**2, "blank.tif").splitlines()) == 4


def test_a_bmp_that_lacks_only_its_end_opens_with_a_warning(cpu):
    data = small_file("-colors 99 -compress rle bmp3")
    done = cpu.run("convert", data=data[:-2])
    assert (done.returncode, done.stdout) == (0, cpu("convert", data=data))
    assert b"end marker" in done.stderr
