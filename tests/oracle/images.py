"""Test images as NumPy arrays of (height, width, channels), and the ways to and from gpuimg and ImageMagick."""

import re
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
TUPLE_TYPES = ["GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"]
LAYOUTS = [(channels, maxval) for channels in (1, 2, 3, 4) for maxval in (255, 65535)]
PAM_HEADER = re.compile(rb"P7\nWIDTH (\d+)\nHEIGHT (\d+)\nDEPTH (\d+)\nMAXVAL (\d+)\nTUPLTYPE \w+\nENDHDR\n")


def sample_type(maxval):
    return np.dtype(np.uint16 if maxval > 255 else np.uint8)


def noise(width, height, channels, maxval=255, seed=0):
    return np.random.default_rng(seed).integers(0, maxval + 1, (height, width, channels)).astype(sample_type(maxval))


def to_pam(pixels, maxval=None):
    maxval = maxval or np.iinfo(pixels.dtype).max
    height, width, channels = pixels.shape
    kind = TUPLE_TYPES[channels - 1]
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL {maxval}\nTUPLTYPE {kind}\nENDHDR\n"
    return header.encode() + pixels.astype(sample_type(maxval).newbyteorder(">")).tobytes()


def all_from_pam(data):
    images = []
    while data:
        header = PAM_HEADER.match(data)
        width, height, channels, maxval = map(int, header.groups())
        samples = np.frombuffer(data, sample_type(maxval).newbyteorder(">"), width * height * channels, header.end())
        images.append(samples.astype(sample_type(maxval)).reshape(height, width, channels))
        data = data[header.end() + samples.nbytes :]
    return images


def from_pam(data):
    [image] = all_from_pam(data)
    return image


def transform(gpuimg, chain, pixels, maxval=None, **variables):
    return from_pam(gpuimg(*chain.split(), "--format", "pam", data=to_pam(pixels, maxval), **variables))


def transform_all(gpuimg, words, images, maxval=None):
    """One process for all of them."""
    results = all_from_pam(gpuimg(*words, "--format", "pam", data=b"".join(to_pam(each, maxval) for each in images)))
    assert len(results) == len(images)
    return results


def assert_same(actual, expected):
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)


def photo(width=131, height=97, name="astronaut.ppm"):
    return np.atleast_3d(np.array(Image.open(SAMPLES / name)))[60 : 60 + height, 150 : 150 + width]


def read(gpuimg, path, *options):
    """The first image of a file, which must read the same through a pipe."""
    data = gpuimg("convert", "--format", "pam", *options, path)
    assert data == gpuimg("convert", "--format", "pam", *options, data=Path(path).read_bytes())
    return all_from_pam(data)[0]


def magick(*words, data=b""):
    return subprocess.run(["convert", *map(str, words)], input=data, stdout=subprocess.PIPE, check=True).stdout


def as_rgba16(pixels):
    wide = pixels.astype(int) * (257 if pixels.dtype == np.uint8 else 1)
    alpha = wide[..., -1] if wide.shape[2] % 2 == 0 else np.full(wide.shape[:2], 65535)
    return np.dstack([wide[..., channel if wide.shape[2] > 2 else 0] for channel in range(3)] + [alpha])


def assert_magick_agrees(pixels, path, levels=0):
    """`levels` is in 8-bit steps."""
    data = magick(path, "-set", "colorspace", "sRGB", "-depth", "16", "-endian", "LSB", "rgba:-")
    assert_close(as_rgba16(pixels), np.frombuffer(data, "<u2").reshape(*pixels.shape[:2], 4), 257 * levels)


def assert_close(actual, expected, levels):
    assert actual.shape == expected.shape
    assert np.abs(actual.astype(float) - expected).max() <= levels


def make(*names):
    """Saves a small photo of a width of its own under each name."""
    for number, name in enumerate(names):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(photo(40 + number % 50, 30)).save(name)
    return names


def tree(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def png_chunk(name, data=b""):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
