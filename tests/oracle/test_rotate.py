"""rotate by any angle, against Pillow and a cubic in NumPy."""

import numpy as np
import pytest
from images import LAYOUTS, assert_close, assert_same, noise, photo, transform, transform_all
from PIL import Image
from scipy.ndimage import binary_erosion
from skimage.metrics import peak_signal_noise_ratio


def catrom(distance):
    x = abs(distance)
    return np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((2.5 - 0.5 * x) * x - 4) * x + 2)


def turned(values, degrees, height, width):
    """Floats, with zeros outside the image."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    y, x = np.mgrid[:height, :width] - np.array([height - 1, width - 1])[:, None, None] / 2
    u, v = cos * x + sin * y + (values.shape[1] - 1) / 2, cos * y - sin * x + (len(values) - 1) / 2
    padded, result = np.pad(values, [(1, 1), (1, 1), (0, 0)]), 0
    for row, column in np.ndindex(4, 4):
        j, i = np.floor(v).astype(int) + row - 1, np.floor(u).astype(int) + column - 1
        inputs = padded[j.clip(-1, len(values)) + 1, i.clip(-1, values.shape[1]) + 1]
        result += (catrom(j - v) * catrom(i - u))[..., None] * inputs
    return result


@pytest.mark.parametrize("degrees", [17, -2.5, 45, 100.25, -200, 719])
@pytest.mark.parametrize("name", ["astronaut.ppm", "camera.pgm"])
def test_a_photograph_is_close_to_pillow(gpuimg, name, degrees):
    pixels = photo(name=name)
    expected = np.atleast_3d(Image.fromarray(pixels.squeeze()).rotate(-degrees, Image.BICUBIC, expand=True))
    inside = binary_erosion(Image.new("1", (131, 97), 1).rotate(-degrees, expand=True), iterations=3)
    result = transform(gpuimg, f"rotate {degrees}", pixels)
    assert result.shape == expected.shape
    assert peak_signal_noise_ratio(expected[inside], result[inside]) >= 35


@pytest.mark.parametrize("degrees", [17, -112.5])
def test_every_layout_is_close_to_floats_up_to_its_edges(gpuimg, degrees):
    images = [noise(width, height, *layout) for layout in LAYOUTS for width, height in [(150, 41), (1, 1), (2, 70)]]
    for pixels, result in zip(images, transform_all(gpuimg, ["rotate", degrees, "--background", "none"], images)):
        maxval = np.iinfo(pixels.dtype).max
        alpha = pixels[..., -1:] / maxval if pixels.shape[2] % 2 == 0 else np.ones((*pixels.shape[:2], 1))
        colors = pixels[..., : 1 if pixels.shape[2] < 3 else 3] / maxval
        expected = turned(np.dstack([colors * alpha, alpha]), degrees, *result.shape[:2])
        # Places are rounded to 1/256 of a pixel, which noise shows.
        assert_close(result[..., -1] / maxval, expected[..., -1].clip(0, 1), 0.008)
        solid = expected[..., -1:] > 0.4
        colors = (expected[..., :-1] / expected[..., -1:].clip(0.4)).clip(0, 1)
        assert_close(solid * result[..., :-1] / maxval, solid * colors, 0.02)


def test_a_picture_of_the_background_stays_plain(gpuimg):
    images = [np.full((33, 70, channels), maxval, noise(1, 1, 1, maxval).dtype) for channels, maxval in LAYOUTS]
    for pixels, result in zip(images, transform_all(gpuimg, ["rotate", 31], images)):
        assert_same(result, np.broadcast_to(pixels[0, 0], (64 + 1, 78, pixels.shape[2])))


def test_a_coloured_background_makes_gray_rgb(gpuimg):
    assert transform(gpuimg, "rotate 45 --background #f80", noise(20, 20, 1))[0, 0].tolist() == [255, 136, 0]


@pytest.mark.parametrize("degrees, turns", [("-90", 1), ("450", 3), ("-180.0", 2), ("0", 0), ("-720", 0)])
def test_quarter_turns_are_exact(gpuimg, degrees, turns):
    images = [noise(271, 259, *layout) for layout in LAYOUTS]
    for pixels, result in zip(images, transform_all(gpuimg, ["rotate", degrees, "--background", "none"], images)):
        assert_same(result, np.rot90(pixels, turns))


@pytest.mark.parametrize("degrees", ["nan", "1e9", "left"])
def test_a_bad_angle_is_refused(cpu, degrees):
    assert "number" in cpu.refusal("rotate", degrees, status=2)
