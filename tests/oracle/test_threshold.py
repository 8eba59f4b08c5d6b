import numpy as np
import pytest
from images import assert_same, noise, photo, to_pam, transform, transform_all
from skimage.filters import threshold_sauvola


def thresholded(pixels, maxval, level_of):
    expected = pixels.copy()
    for channel in range(3 if pixels.shape[2] > 2 else 1):
        plane = pixels[..., channel]
        expected[..., channel] = np.where(plane > level_of(plane), maxval, 0)
    return expected


def assert_equals_scikit_image(gpuimg, options, window, k, images, maxval):
    for image, result in zip(images, transform_all(gpuimg, ["threshold", "sauvola", *options], images, maxval)):
        assert_same(result, thresholded(image, maxval, lambda plane: threshold_sauvola(plane, window, k, maxval / 2)))


@pytest.mark.parametrize(
    "word, channels, maxval, level",
    [("100", 4, 255, 100), ("255", 1, 255, 255), ("50%", 2, 65535, 32767), ("32.3%", 3, 1000, 323), ("0%", 1, 1, 0)],
)
def test_a_fixed_level(gpuimg, word, channels, maxval, level):
    pixels = noise(331, 203, channels, maxval)
    assert_same(transform(gpuimg, f"threshold {word}", pixels, maxval), thresholded(pixels, maxval, lambda _: level))


def test_sauvola_by_default_on_photographs(gpuimg):
    images = [photo(360, 450), photo(360, 450, "camera.pgm"), np.tile(photo(), (9, 15, 1))]
    assert_equals_scikit_image(gpuimg, [], 15, 0.2, images, 255)


@pytest.mark.parametrize(
    "window, k, maxval",
    [(1, 0.2, 255), (3, 0, 3), (3, 1, 65535), (5, 0.5, 1), (25, -0.2, 4095), (51, 10, 255), (201, 0.05, 65535)],
)
def test_sauvola_on_random_shapes(gpuimg, window, k, maxval):
    sizes = [(1, 1), (1, 700), (2003, 2), (3, 5), *np.random.default_rng(window).integers(2, 300, (4, 2))]
    images = [noise(*size, (i + window) % 4 + 1, maxval, i) for i, size in enumerate(sizes)]
    images += [np.full((20, 30, 1), value, images[0].dtype) for value in (0, maxval // 2, maxval)]
    assert_equals_scikit_image(gpuimg, ["--window", window, "--k", k], window, k, images, maxval)


@pytest.mark.parametrize("window", [1025, 1027, 2047])
def test_sauvola_with_the_largest_sums(gpuimg, window):
    """The first two windows stand on either side of the largest whose sums share 64 bits."""
    images = [255 - noise(97, 41, 1, 1), noise(1700, 3, 1)]
    assert_equals_scikit_image(gpuimg, ["--window", window, "--k", 0.001], window, 0.001, images, 255)


def test_a_level_above_the_maxval_names_it(cpu):
    assert "maxval, 100" in cpu.refusal("threshold", 101, data=to_pam(noise(2, 2, 1, 100), 100))


@pytest.mark.parametrize(
    "words, cause",
    [
        ("50% --window 15", "--window applies only"),
        ("7 --k 0.2", "--k applies only"),
        ("sauvola --window 16", "must be odd"),
        ("sauvola --window 2049", "1 to 2047"),
        ("101%", "percentage"),
        ("0.5", "whole number"),
    ],
)
def test_usage_errors(cpu, words, cause):
    assert cause in cpu.refusal("threshold", *words.split(), status=2)
