"""JPEG output has the bytes that libjpeg-turbo's own cjpeg writes with the same settings."""

import subprocess

import numpy as np
import pytest
from images import noise, photo, to_pam


def cjpeg(pixels, options=""):
    height, width, channels = pixels.shape
    data = f"P{5 if channels == 1 else 6} {width} {height} 255\n".encode() + pixels.tobytes()
    return subprocess.run(["cjpeg", *options.split()], input=data, capture_output=True, check=True).stdout


def write(gpuimg, pixels, options="", **variables):
    return gpuimg("convert", "--format", "jpeg", *options.split(), data=to_pam(pixels), **variables)


def patchwork(width, height, channels, seed):
    """Stripes of photo, noise, black and white, so that bands end in every kind of block."""
    rng = np.random.default_rng(seed)
    pixels = np.resize(photo()[..., :channels], (height, width, channels))
    grain = noise(width, height, channels, seed=seed)
    for top in range(0, height, 8):
        rows = slice(top, top + 8)
        pixels[rows] = [pixels[rows], grain[rows], grain[rows] // 128 * 255, 0, 255][rng.integers(5)]
    return pixels


@pytest.mark.parametrize("seed", range(12))
def test_threads_share_a_picture_without_changing_its_bytes(cpu, seed):
    rng = np.random.default_rng(seed)
    channels, quality = [3, 3, 1][seed % 3], [100, 90, 75, 4][seed % 4]
    width = [5000, 700, 33, 20000][seed // 3] + int(rng.integers(16))
    pixels = patchwork(width, 2_000_000 // (width * channels) + int(rng.integers(16)), channels, seed)
    sampling = "1x1" if quality >= 90 or channels == 1 else "2x2"
    expected = cjpeg(pixels, f"-baseline -quality {quality} -sample {sampling}")
    assert write(cpu, pixels, f"--quality {quality} --threads 3") == expected
    assert write(cpu, pixels, f"--quality {quality} --threads 1", GPUIMG_BAND_ROWS="1") == expected
