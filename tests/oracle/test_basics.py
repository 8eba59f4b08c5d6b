import json

import numpy as np
import pytest
from images import LAYOUTS, assert_same, noise, to_pam, transform


@pytest.mark.parametrize(
    "view, iterations, total",
    [
        (1, 256, 133211946),
        (1, 1000, 493736226),
        (1, 100000, 48248179312),
        (2, 256, 76757072),
        (2, 1000, 99855128),
        (2, 100000, 2890243985),
    ],
)
def test_mandel_counts_have_the_known_sums(gpuimg, view, iterations, total):
    counts = gpuimg.array("mandel", "--view", view, "--iter", iterations)
    assert (counts.shape, counts.dtype) == ((1200, 1600), np.int32)
    assert counts.sum(dtype=np.int64) == total


def test_mandel_equals_float32_numpy_at_another_size(gpuimg):
    width, height, limit, f = 101, 67, 777, np.float32
    c_re, c_im = np.meshgrid(
        f(-2) + np.arange(width, dtype=f) * (f(3) / f(width)), f(-1) + np.arange(height, dtype=f) * (f(2) / f(height))
    )
    re, im, counts, alive = c_re, c_im, np.zeros(c_re.shape, int), np.ones(c_re.shape, bool)
    with np.errstate(all="ignore"):
        for _ in range(limit):
            alive &= re * re + im * im <= 4
            counts += alive
            re, im = c_re + (re * re - im * im), c_im + (f(2) * re) * im
    words = ("mandel", "--size", f"{width}x{height}", "--iter", limit)
    assert_same(gpuimg.array(*words), counts)
    shades = np.floor(f(255) * np.sqrt(counts.astype(f) / f(limit)))
    assert_same(gpuimg.array(*words, "then", "convert"), np.dstack([shades] * 3))


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_reflect_enlarge_and_sum_equal_numpy(gpuimg, channels, maxval):
    pixels = noise(331, 203, channels, maxval)
    expected = pixels[::-1, ::-1].repeat(2, axis=1).repeat(3, axis=0)
    assert_same(transform(gpuimg, "reflect -h -v then enlarge 2x3", pixels), expected)
    report = json.loads(gpuimg("sum", "--channels", "--json", data=to_pam(pixels)))
    assert report == {"file": "-", "page": 0, "sums": pixels.sum(axis=(0, 1), dtype=np.int64).tolist()}


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_numpy_loads_our_npy(cpu, channels, maxval):
    pixels = noise(7, 5, channels, maxval)
    loaded = cpu.array("convert", data=to_pam(pixels))
    assert loaded.dtype == pixels.dtype
    assert_same(loaded, pixels.squeeze())
