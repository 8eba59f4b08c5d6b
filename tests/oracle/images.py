"""Test images as NumPy arrays of (height, width, channels), and their PAM bytes."""

import re

import numpy as np

LAYOUTS = [(channels, maxval) for channels in (1, 2, 3, 4) for maxval in (255, 65535)]
PAM_HEADER = re.compile(rb"P7\nWIDTH (\d+)\nHEIGHT (\d+)\nDEPTH (\d+)\nMAXVAL (\d+)\nTUPLTYPE \w+\nENDHDR\n")


def sample_type(maxval):
    return np.dtype(np.uint16 if maxval > 255 else np.uint8)


def noise(width, height, channels, maxval=255, seed=0):
    return np.random.default_rng(seed).integers(0, maxval + 1, (height, width, channels)).astype(sample_type(maxval))


def to_pam(pixels, maxval=None):
    maxval = maxval or np.iinfo(pixels.dtype).max
    height, width, channels = pixels.shape
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL {maxval}\nENDHDR\n"
    return header.encode() + pixels.astype(sample_type(maxval).newbyteorder(">")).tobytes()


def from_pam(data):
    header = PAM_HEADER.match(data)
    width, height, channels, maxval = map(int, header.groups())
    samples = np.frombuffer(data, sample_type(maxval).newbyteorder(">"), offset=header.end())
    return samples.astype(sample_type(maxval)).reshape(height, width, channels)


def transform(gpuimg, chain, pixels, maxval=None, **variables):
    return from_pam(gpuimg(*chain.split(), "--format", "pam", data=to_pam(pixels, maxval), **variables))


def assert_same(actual, expected):
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)
