import numpy as np
import pytest
from images import LAYOUTS, assert_same, noise, photo, to_pam, transform
from scipy import ndimage


def scipy_median(pixels, radius):
    side = 2 * radius + 1
    return ndimage.median_filter(pixels, size=(side, side, 1), mode="nearest")


def weighted_median(pixels, radius):
    """For windows too large for SciPy: each pixel counts as often as the window repeats it."""
    height, width, channels = pixels.shape

    def repeats(centre, length):
        return np.bincount(np.arange(centre - radius, centre + radius + 1).clip(0, length - 1), minlength=length)

    result = np.empty_like(pixels)
    for y, x, channel in np.ndindex(pixels.shape):
        weights = np.outer(repeats(y, height), repeats(x, width))
        through = np.bincount(pixels[..., channel].ravel(), weights.ravel()).cumsum()
        result[y, x, channel] = np.searchsorted(through, through[-1] / 2)
    return result


@pytest.mark.parametrize("name, radius", [("astronaut.ppm", 1), ("astronaut.ppm", 3), ("camera.pgm", 15)])
def test_photographs_equal_scipy(gpuimg, name, radius):
    pixels = photo(name=name)
    assert_same(transform(gpuimg, f"median {radius}", pixels), scipy_median(pixels, radius))


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("radius", range(14))
def test_every_small_radius_equals_scipy(gpuimg, radius, wide):
    random = np.random.default_rng([radius, wide])
    width, height = random.integers(1, 150), random.integers(1, 40)
    maxval = int(random.choice([256, 4095, 65535] if wide else [3, 200, 255]))
    pixels = noise(width, height, radius % 4 + 1, maxval, seed=radius)
    assert_same(transform(gpuimg, f"median {radius}", pixels, maxval), scipy_median(pixels, radius))


@pytest.mark.parametrize("radius, maxval", [(2, 255), (13, 255), (13, 65535)])
def test_rows_wider_than_a_tile_equal_scipy(gpuimg, radius, maxval):
    pixels = noise(1100, 9, 2, maxval)
    assert_same(transform(gpuimg, f"median {radius}", pixels), scipy_median(pixels, radius))


@pytest.mark.parametrize("layout, radius", list(zip(LAYOUTS, [1000, 1000, 128, 128, 127, 50, 50, 14])))
def test_windows_larger_than_the_image(gpuimg, layout, radius):
    pixels = noise(13, 11, *layout)
    assert_same(transform(gpuimg, f"median {radius}", pixels), weighted_median(pixels, radius))


@pytest.mark.parametrize("radius, maxval", [(5, 65535), (15, 4095)])
def test_the_sorted_tiles_of_the_16_bit_kernel_equal_scipy(on_device, radius, maxval):
    pixels = noise(75, 60, 2, maxval)
    pixels[20:, 30:] = maxval
    assert_same(transform(on_device("shim"), f"median {radius}", pixels, maxval), scipy_median(pixels, radius))


@pytest.mark.parametrize("layout, window", list(zip(LAYOUTS, "2x2 4x4 1x6 9x1 3x5 7x7 2x40 16x3".split())))
def test_rectangles_equal_scipy(gpuimg, layout, window):
    pixels, (width, height) = noise(530, 17, *layout), map(int, window.split("x"))
    expected = ndimage.median_filter(pixels, size=(height, width, 1), mode="nearest")
    assert_same(transform(gpuimg, f"median {window}", pixels), expected)


def test_a_rectangle_past_the_limit_is_refused(cpu):
    assert "4096 pixels" in cpu.refusal("median", "65x64", data=to_pam(noise(2, 2, 1)), status=2)


def test_a_radius_past_the_limit_is_refused(cpu):
    assert "0 to 1000" in cpu.refusal("median", 1001, data=to_pam(noise(2, 2, 1)), status=2)
