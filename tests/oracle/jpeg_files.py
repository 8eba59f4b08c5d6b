"""JPEG files for tests: those that libjpeg-turbo's cjpeg writes, and unusual or damaged ones."""

import io
import subprocess
from pathlib import Path

import numpy as np
from images import noise, photo
from PIL import Image

END_MARKER = b"\xff\xd9"


def cjpeg(pixels, options=""):
    height, width, channels = pixels.shape
    data = f"P{5 if channels == 1 else 6} {width} {height} 255\n".encode() + pixels.tobytes()
    return subprocess.run(["cjpeg", *options.split()], input=data, capture_output=True, check=True).stdout


def djpeg(data):
    plain = subprocess.run(["djpeg"], input=data, capture_output=True, check=True).stdout
    return np.atleast_3d(np.array(Image.open(io.BytesIO(plain))))


def pillow_jpeg(pixels, mode=None, **options):
    file = io.BytesIO()
    Image.fromarray(pixels, mode).save(file, "JPEG", **options)
    return file.getvalue()


def patchwork(width, height, channels, seed):
    """Stripes of photo, noise, black and white, so that bands end in every kind of block."""
    rng = np.random.default_rng(seed)
    pixels = np.resize(photo()[..., :channels], (height, width, channels))
    grain = noise(width, height, channels, seed=seed)
    for top in range(0, height, 8):
        rows = slice(top, top + 8)
        pixels[rows] = [pixels[rows], grain[rows], grain[rows] // 128 * 255, 0, 255][rng.integers(5)]
    return pixels


def with_scans(pixels, script):
    Path("scans.txt").write_text(script)
    return cjpeg(pixels, "-scans scans.txt")


def scan_start(data):
    header = data.index(b"\xff\xda")
    return header + 2 + data[header + 3]


def spliced(data, at, removed, inserted):
    return data[:at] + inserted + data[at:][removed:]


UNUSUAL = {
    "progressive": lambda pixels: cjpeg(pixels, "-progressive"),
    "arithmetic": lambda pixels: cjpeg(pixels, "-arithmetic"),
    "rgb": lambda pixels: cjpeg(pixels, "-rgb"),
    "4:1:1": lambda pixels: cjpeg(pixels, "-sample 4x1"),
    "cmyk": lambda pixels: pillow_jpeg(np.dstack([pixels, pixels[..., 0]]), "CMYK"),
    "a scan a channel": lambda pixels: with_scans(pixels, "0; 1; 2;"),
    "no fine detail": lambda pixels: with_scans(pixels, "0 1 2: 0 0 0 0; 0: 1 5 0 1;"),
}

# Each takes a sound file, and leaves all of its pixels. The key is part of the warning.
BLEMISHES = {
    "every pixel but no end marker": lambda data: data[:-2],
    "extraneous bytes before marker 0xd9": lambda data: data[:-2] + b"junk" * 9 + END_MARKER,
    "extraneous bytes before marker 0x5a": lambda data: data[:-2] + b"junk" * 9 + b"\xff\x5a" + END_MARKER,
    "3 extraneous bytes before marker 0xdb": lambda data: spliced(data, data.index(b"\xff\xdb"), 0, b"odd"),
    "bad ICC marker": lambda data: spliced(data, 2, 0, b"\xff\xe2\0\x14ICC_PROFILE\0\2\1data"),
}


def ruined_files(count):
    """Files with a stretch of the scan zeroed, scrambled or removed."""
    rng = np.random.default_rng(5)
    for number in range(count):
        data = cjpeg(photo(), ["", "-restart 2", "-sample 1x1 -optimize"][number // 3 % 3])
        size = int(rng.choice([1, 16, 128]))
        at = int(rng.integers(scan_start(data), len(data) - 2 - size))
        yield spliced(data, at, size, [bytes(size), rng.bytes(size), b""][number % 3])
