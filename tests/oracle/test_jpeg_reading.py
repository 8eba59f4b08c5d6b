"""Damaged JPEG files, and files that are read at several scales."""

import io
import os
import struct
import subprocess
from pathlib import Path

import pytest
from images import assert_same, from_pam, photo
from jpeg_files import BLEMISHES, END_MARKER, UNUSUAL, cjpeg, djpeg, ruined_files, spliced
from PIL import Image

USUAL = {
    "4:2:0": cjpeg,
    "4:2:2": lambda pixels: cjpeg(pixels, "-sample 2x1 -restart 1"),
    "gray": lambda pixels: cjpeg(pixels, "-grayscale"),
}


@pytest.mark.parametrize("options", ["", "-progressive"])
@pytest.mark.parametrize("warning", BLEMISHES)
def test_a_file_with_every_pixel_opens_with_a_warning(cpu, warning, options):
    sound = cjpeg(photo(), options)
    Path("in.jpg").write_bytes(BLEMISHES[warning](sound))
    done = cpu.run("convert", "--format", "pam", "in.jpg")
    [line] = done.stderr.decode().splitlines()
    assert done.returncode == 0 and all(part in line for part in ("in.jpg", "warning", warning))
    assert_same(from_pam(done.stdout), djpeg(sound))
    assert warning in cpu.refusal("convert", "--strict", "in.jpg", "out.pam")
    assert not Path("out.pam").exists()


def test_what_djpeg_calls_corrupt_never_passes_in_silence(cpu):
    complaints = 0
    for data in ruined_files(45):
        theirs = subprocess.run(["djpeg"], input=data, capture_output=True)
        ours = cpu.run("convert", data=data)
        assert bool(ours.stderr) == bool(theirs.stderr)
        assert ours.returncode == 1 or ours.stdout == theirs.stdout
        assert cpu.run("convert", "--strict", data=data).returncode == bool(theirs.stderr)
        complaints += bool(theirs.stderr)
    assert complaints >= 15


def test_a_progressive_file_cut_between_scans_lacks_pixels(cpu):
    data = cjpeg(photo(), "-progressive")
    assert "truncated" in cpu.refusal("convert", data=data[: data.rindex(b"\xff\xc4")])


def test_deeper_samples_are_named(cpu):
    data = bytearray(cjpeg(photo()))
    data[data.index(b"\xff\xc0") + 4] = 12
    assert "12-bit" in cpu.refusal("convert", data=data)


def test_a_lossless_file_is_read_unscaled_or_named(cpu):
    """libjpeg-turbo reads these from version 3 on. This one is 256x256, and each sample repeats the last."""
    frame, codes, scan = "ffc3 000b 08 0100 0100 01 011100", "ffc4 0014 00 01" + "00" * 16, "ffda 0008 01 0100 010000"
    data = bytes.fromhex(f"ffd8 {frame} {codes} {scan}") + bytes(256 * 256 // 8) + END_MARKER
    done = cpu.run("thumbnail", "9x9", data=data)
    is_named = done.returncode == 1 and b"lossless JPEG" in done.stderr
    assert is_named or (done.returncode, done.stdout) == (0, b"P5\n9 9\n255\n" + b"\x80" * 81)


@pytest.mark.parametrize("kind", USUAL | UNUSUAL)
def test_several_scales_equal_those_read_alone(cpu, kind):
    data = (USUAL | UNUSUAL)[kind](photo(203, 181))
    Path("in.jpg").write_bytes(data)
    widths = 150, 40, 20, 8
    alone = [cpu("thumbnail", f"{width}x{width}", "--format", "pam", "in.jpg") for width in widths]
    for source in "in.jpg", "-":
        chains = " also ".join(f"thumbnail {width}x{width} --to {width}.pam" for width in widths)
        cpu(*chains.split(), source, data=data)
        assert [Path(f"{width}.pam").read_bytes() for width in widths] == alone


def multi_picture(second_type):
    """Two pictures, and the index of the Multi-Picture Format that lists them."""
    first, second = cjpeg(photo()), cjpeg(photo()[::-1])
    fields = struct.pack(">H" + "HHLL" * 2 + "L", 2, 0xB001, 4, 1, 2, 0xB002, 7, 32, 38, 0)
    size = len(first) + 78
    entries = struct.pack(">8L", 0x030000, size, 0, 0, second_type, len(second), size - 10, 0)
    return spliced(first, 2, 0, b"\xff\xe2\0\x4cMPF\0MM\0*\0\0\0\x08" + fields + entries) + second


def test_only_a_file_with_another_picture_is_not_replaced_in_place(cpu):
    stereo, with_preview = multi_picture(0x020002), multi_picture(0x010001)
    assert Image.open(io.BytesIO(stereo)).n_frames == 2
    Path("in.jpg").write_bytes(stereo)
    assert "images" in cpu.refusal("invert", "--in-place", "in.jpg")
    assert Path("in.jpg").read_bytes() == stereo
    for data in with_preview, stereo[: stereo.index(END_MARKER) + 2]:
        Path("in.jpg").write_bytes(data)
        assert cpu.run("invert", "--in-place", "in.jpg").returncode == 0
        assert Path("in.jpg").read_bytes() == cpu("invert", "--format", "jpeg", data=data)


def test_a_batch_counts_the_coefficients_that_progressive_files_hold(cpu):
    """Each of these holds 54 MB, though it is decoded at an eighth of its size."""
    names = [f"{number}.jpg" for number in range(4)]
    Image.new("RGB", (3000, 3000), "teal").save(names[0], progressive=True, subsampling=0)
    for name in names[1:]:
        os.link(names[0], name)
    assert cpu.peak_kb("thumbnail", "16x16", "--threads", 4, "--memory", 70, "--out-dir", "out", *names) < 90_000
