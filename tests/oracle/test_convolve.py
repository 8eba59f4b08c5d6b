"""convolve and sobel, against SciPy."""

import numpy as np
import pytest
from images import LAYOUTS, assert_close, assert_same, noise, transform, transform_all
from scipy import ndimage

IMAGES = [noise(*size, *layout) for layout in LAYOUTS for size in [(1, 1), (37, 29), (1700, 3), (2, 45)]]


def check(gpuimg, words, oracle):
    for pixels, result in zip(IMAGES, transform_all(gpuimg, words, IMAGES)):
        planes = [oracle(plane) for plane in np.moveaxis(pixels.astype(float), 2, 0)]
        expected = np.dstack(planes).clip(0, np.iinfo(pixels.dtype).max)
        if pixels.shape[2] % 2 == 0:
            expected[..., -1] = pixels[..., -1]
        assert_close(result, expected, 0.75)


@pytest.mark.parametrize(
    "kernel, options, divisor, offset",
    [
        ([[1, 2, 1], [2, 4, 2], [1, 2, 1]], "", 16, 0),
        ([[0, -1, 0], [-1.5, 5, -1], [0.25, -1, 0]], "--divide 2", 2, 0),
        ([[-1, -1, 0], [-1, 0, 1], [0, 1, 1]], "--offset 128", 1, 128),
        ([[0.1, 0.2, -0.3]], "--offset 9.5", 1, 9.5),
        ([[1, 0], [0, 3]], "--divide -4 --offset 255", -4, 255),
        ([[1], [2], [3], [4]], "", 10, 0),
        (np.arange(21 * 21).reshape(21, 21) % 11 - 3, "", 877, 0),
    ],
)
def test_convolve_matches_scipy(gpuimg, kernel, options, divisor, offset):
    text = ";".join(",".join(map(str, row)) for row in kernel)
    weights = np.array(kernel) / divisor
    words = ["convolve", text, *options.split()]
    check(gpuimg, words, lambda p: ndimage.correlate(p, weights, mode="nearest") + offset)


def test_sobel_matches_scipy(gpuimg):
    check(gpuimg, ["sobel"], lambda p: np.hypot(*(ndimage.sobel(p, axis, mode="nearest") for axis in (0, 1))) / 4)


def test_results_stop_at_the_maxval(gpuimg):
    pixels = noise(40, 30, 1, 1) * 100
    for chain in "sobel", "convolve 9 --divide 1":
        assert transform(gpuimg, chain, pixels, 100).max() == 100


def test_a_kernel_may_be_pasted_with_blanks_and_line_ends(cpu):
    [pasted] = transform_all(cpu, ["convolve", " 1 2,  1\r\n0\t0 -1 ;\n"], [IMAGES[1]])
    assert_same(pasted, transform(cpu, "convolve 1,2,1;0,0,-1", IMAGES[1]))


@pytest.mark.parametrize(
    "words, cause",
    [
        ("1,2;3", "row 2 has 1 numbers, but the first has 2"),
        ("1,x,3", "at 'x,3'"),
        ("1,,3", "at ',3'"),
        ("1,inf", "at 'inf'"),
        (";", "expected a kernel"),
        ("1," * 22, "at most 21 columns"),
        ("1;" * 22, "at most 21 rows"),
        ("1 --divide 0", "other than 0"),
    ],
)
def test_a_bad_kernel_is_refused(cpu, words, cause):
    assert cause in cpu.refusal("convolve", *words.split(), status=2)
