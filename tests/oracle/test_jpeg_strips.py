"""Larger JPEG files are read by our own decoder, on several threads. A pipe is read by libjpeg-turbo alone."""

from pathlib import Path

import numpy as np
import pytest
from images import assert_same, from_pam, photo
from jpeg_files import BLEMISHES, cjpeg, djpeg, patchwork, spliced


@pytest.mark.parametrize("made", ["", "-sample 1x1 -optimize", "-sample 2x1 -restart 3", "-sample 1x2", "-grayscale"])
def test_threads_share_a_file_without_changing_its_pixels(cpu, made):
    data = cjpeg(patchwork(1203, 917, 3, seed=2), f"-quality 95 {made}")
    Path("in.jpg").write_bytes(data)
    assert len(data) > 300_000
    for threads in 1, 4:
        words = "--format", "pam", "--threads", threads, "in.jpg"
        assert_same(from_pam(cpu("convert", *words)), djpeg(data))
        assert_same(from_pam(cpu("transpose", *words)), djpeg(data).swapaxes(0, 1))
        for size in "150x150", "20x20":
            assert cpu("thumbnail", size, *words) == cpu("thumbnail", size, *words[:-1], data=data)


@pytest.mark.parametrize("threads", [1, 2])
def test_damage_late_in_a_large_file_is_judged_by_the_library(cpu, threads):
    sound = cjpeg(np.tile(photo(), (24, 16, 1)))
    files = [spoil(sound) for spoil in BLEMISHES.values()]
    files += [spliced(sound, len(sound) - 9000, 128, filling) for filling in (bytes(128), b"\xff\0" * 64, b"")]
    for data in [*files, sound[:-9000]]:
        Path("in.jpg").write_bytes(data)
        from_file = cpu.run("convert", "--threads", threads, "in.jpg")
        from_pipe = cpu.run("convert", data=data)
        assert from_file.returncode == from_pipe.returncode
        assert from_file.stderr.replace(b"in.jpg", b"standard input") == from_pipe.stderr
        assert from_file.returncode == 1 or from_file.stdout == from_pipe.stdout
