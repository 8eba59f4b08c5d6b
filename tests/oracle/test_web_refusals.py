"""Damaged and oversized files in the web formats, and missing libraries."""

import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from images import photo, to_pam
from PIL import Image
from web import encode, save_animation, save_png, sprite_frames

NAMES = ["in.webp", "in.avif", "in.heic", "in.jxl", "in.ico", "animation.webp"]


def small_file(name):
    if name.startswith("animation"):
        save_animation(name, sprite_frames())
    elif name in ("in.ico", "in.gif"):
        Image.fromarray(photo(32, 32)).save(name, bitmap_format="bmp")
    else:
        encode(name, save_png(photo(64, 64)))
    return bytearray(Path(name).read_bytes())


@pytest.mark.parametrize("name", NAMES)
def test_a_file_cut_anywhere_is_refused(cpu, name):
    data = small_file(name)
    for length in [19, 40, 150, *range(300, len(data), len(data) // 9), len(data) - 1]:
        assert "truncated" in cpu.refusal("convert", "-", "out.pam", data=data[:length]), length
        assert not Path("out.pam").exists()


@pytest.mark.parametrize("name", NAMES + ["animation.gif"])
def test_changed_bytes_give_a_picture_or_a_message(cpu, name):
    whole, random = small_file(name), np.random.default_rng(7)
    for _ in range(12):
        data = whole.copy()
        data[random.integers(12, min(len(data), 500))] = random.integers(256)
        done = cpu.run("convert", "--format", "pam", data=data)
        assert done.returncode == 0 and done.stdout or done.returncode == 1 and b"gpuimg: " in done.stderr


def jxl_header(side):
    """The signature, a square's side in 18 bits, and the bits that ask for the default of everything else."""
    return b"\xff\x0a" + (2 << 1 | side - 1 << 3 | 1 << 21 | 3 << 24).to_bytes(4, "little") + bytes(20)


def bomb(name, side):
    if name == "in.jxl":
        return jxl_header(side)
    data = small_file(name)
    marker, offset, size = {
        "in.webp": (b"VP8L", 9, struct.pack("<I", side - 1 | side - 1 << 14)),
        "animation.webp": (b"VP8X", 12, (side - 1).to_bytes(3, "little") * 2),
        "in.avif": (b"ispe", 8, struct.pack(">II", side, side)),
        "in.heic": (b"ispe", 8, struct.pack(">II", side, side)),
    }[name]
    at = data.index(marker) + offset
    data[at : at + len(size)] = size
    return data


def refusal_in_little_memory(cpu, data):
    Path("bomb").write_bytes(data)
    command = ["time", "-opeak", "-qf%M", cpu.program, "rotate", "90", "bomb", "out.pam"]
    done = subprocess.run(command, env=cpu.environment(), capture_output=True, text=True)
    assert done.returncode == 1
    assert os.environ.get("SANITIZE") or int(Path("peak").read_text()) < 60000
    return done.stderr


@pytest.mark.parametrize("name", [name for name in NAMES if name != "in.ico"])
def test_a_small_file_that_declares_a_huge_image_is_refused_before_it_is_decoded(cpu, name):
    assert "limit of 10000 pixels a byte" in refusal_in_little_memory(cpu, bomb(name, 16000))


def test_a_small_gif_of_many_huge_frames_is_refused(cpu):
    """Each frame draws one pixel, and one screen alone would pass."""
    screen = b"GIF89a" + struct.pack("<HHBBB", 11500, 11500, 0x80, 0, 0) + bytes(6)
    frame = b"," + struct.pack("<HHHHB", 0, 0, 1, 1, 0) + b"\x02\x02\x44\x01\0"
    assert b"11500x11500" in cpu("info", data=screen + frame + b";")
    assert "decompression bomb" in cpu.refusal("sum", data=screen + frame * 1000 + b";")


@pytest.mark.parametrize("name", NAMES)
def test_max_pixels_bounds_every_format(cpu, name):
    assert "--max-pixels" in cpu.refusal("convert", "--max-pixels", 1000, data=small_file(name))


@pytest.mark.parametrize(
    "name, soname, package",
    [
        ("in.gif", "libgif.so.7", "libgif7"),
        ("in.webp", "libwebp.so.7", "libwebp7"),
        ("in.webp", "libwebpdemux.so.2", "libwebpdemux2"),
        ("in.heic", "libheif.so.1", "libheif1"),
        ("in.avif", "libavif.so.15 libavif.so.16", "libavif1"),
        ("in.jxl", " ".join(f"libjxl.so.0.{minor}" for minor in range(7, 13)), "libjxl0."),
        ("out.webp", "libwebpmux.so.3", "libwebpmux3"),
        ("out.gif", "libimagequant.so.0", "libimagequant0"),
    ],
)
def test_a_missing_library_is_named_with_its_package(cpu, name, soname, package):
    data, result = (to_pam(photo()), name) if name.startswith("out") else (small_file(name), "out.png")
    os.mkdir("empty")
    for each in soname.split():
        Path("empty", each).touch()
    assert f"install the package {package}" in cpu.refusal("convert", "-", result, data=data, LD_LIBRARY_PATH="empty")
    assert not Path(result).exists()
    cpu("convert", "-", "other.png", data=to_pam(photo()), LD_LIBRARY_PATH="empty")
