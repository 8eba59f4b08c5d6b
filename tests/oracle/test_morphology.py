import numpy as np
import pytest
from images import assert_same, noise, photo, transform, transform_all
from scipy import ndimage

FILTERS = {"erode": ndimage.minimum_filter, "dilate": ndimage.maximum_filter}


def assert_equals_scipy(gpuimg, op, radius, images, maxval=255):
    for image, result in zip(images, transform_all(gpuimg, [op, radius], images, maxval)):
        sides = [2 * min(radius, side) + 1 for side in image.shape[:2]]
        assert_same(result, FILTERS[op](image, (*sides, 1), mode="nearest"))


def specks(op, radius, width, height, channels, maxval):
    """Noise so sparse that each window has an extreme of its own."""
    area = min(2 * radius + 1, width) * min(2 * radius + 1, height)
    chosen = np.random.default_rng(radius).random((height, width, channels)) < 3 / area
    return np.where(chosen, noise(width, height, channels, maxval), maxval if op == "erode" else 0).astype(np.uint16)


@pytest.mark.parametrize("op, radius", [("erode", 0), ("erode", 1), ("dilate", 2), ("dilate", 20)])
def test_photographs_equal_scipy(gpuimg, op, radius):
    assert_equals_scipy(gpuimg, op, radius, [photo(331, 400), photo(320, 400, "camera.pgm")])


@pytest.mark.parametrize(
    "op, radius, maxval",
    [
        ("dilate", 1, 65535),
        ("erode", 2, 1000),
        ("erode", 3, 255),
        ("dilate", 3, 65535),
        ("erode", 4, 100),
        ("dilate", 11, 255),
        ("erode", 12, 65535),
        ("dilate", 45, 255),
        ("erode", 200, 255),
        ("dilate", 700, 4095),
        ("erode", 2147483647, 255),
    ],
)
def test_random_shapes_equal_scipy(gpuimg, op, radius, maxval):
    sizes = [(1, 1), (1, 3000), (5003, 2), (1024, 50), *np.random.default_rng(radius).integers(2, 500, (4, 2))]
    images = [specks(op, radius, *map(int, size), (i + radius) % 4 + 1, maxval) for i, size in enumerate(sizes)]
    assert_equals_scipy(gpuimg, op, radius, images, maxval)


def test_an_opening_in_many_bands_equals_scipy(gpuimg):
    pixels = noise(2001, 900, 3)
    expected = ndimage.grey_opening(pixels, (11, 11, 1), mode="nearest")
    assert_same(transform(gpuimg, "erode 5 then dilate 5", pixels), expected)


def test_a_radius_is_a_whole_number(cpu):
    assert "whole number from 0" in cpu.refusal("erode", "1.5", status=2)
