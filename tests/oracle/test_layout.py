"""crop, shave, extent, pad, tile and trim, against ImageMagick and NumPy."""

import numpy as np
import pytest
from images import LAYOUTS, all_from_pam, as_rgba16, assert_close, assert_same, magick, noise, to_pam, transform
from images import transform_all

GRAVITIES = "northwest north northeast west center east southwest south southeast".split()


def assert_imagemagick_agrees(result, pixels, words, levels=0):
    """`levels` is in 8-bit steps. Colour does not count where nothing is visible."""
    data = magick("-", *words.split(), "-depth", 16, "-endian", "LSB", "rgba:-", data=to_pam(pixels))
    ours, theirs = as_rgba16(result), np.frombuffer(data, "<u2").reshape(*result.shape[:2], 4)
    assert_close(ours * (ours[..., 3:] > 0), theirs * (ours[..., 3:] > 0), 257 * levels)
    assert_close(ours[..., 3], theirs[..., 3], 257 * levels)


@pytest.mark.parametrize("gravity", GRAVITIES)
def test_crop_and_extent_place_as_imagemagick_does(gpuimg, gravity):
    pixels = noise(41, 30, 3)
    for op, geometry in ("crop", "21x10+3+2"), ("extent", "61x20"), ("extent", "31x44-4+7"):
        result = transform(gpuimg, f"{op} {geometry} --gravity {gravity} --background navy", pixels)
        assert_imagemagick_agrees(result, pixels, f"-background navy -gravity {gravity} -{op} {geometry}")


def test_an_odd_pixel_goes_right_and_down_as_in_imagemagick_7(cpu):
    pixels = noise(10, 8, 1)
    assert_same(transform(cpu, "crop 5x3 --gravity center", pixels), pixels[2:5, 2:7])
    assert_same(transform(cpu, "extent 5x3", pixels), pixels[2:5, 2:7])
    assert_same(transform(cpu, "extent 13x9", pixels), np.pad(pixels, [(0, 1), (1, 2), (0, 0)], constant_values=255))


@pytest.mark.parametrize(
    "words, rows, columns",
    [
        ("crop 1:1", (0, 60), (20, 80)),
        ("crop 16:9", (2, 58), (0, 100)),
        ("crop 2.5:1 --gravity south", (20, 60), (0, 100)),
        ("crop 1:2+5+0 --gravity east", (0, 60), (65, 95)),
        ("crop 1000:1", (29, 30), (0, 100)),
        ("crop 7x9", (0, 9), (0, 7)),
        ("shave 4", (4, 56), (4, 96)),
        ("shave 0x29", (29, 31), (0, 100)),
    ],
)
def test_rectangles(gpuimg, words, rows, columns):
    images = [noise(100, 60, *layout) for layout in LAYOUTS]
    for pixels, result in zip(images, transform_all(gpuimg, words.split(), images)):
        assert_same(result, pixels[slice(*rows), slice(*columns)])


@pytest.mark.parametrize("background", ["white", "#4080c0", "none", "#4080c060"])
def test_extent_shows_its_background_through_alpha(gpuimg, background):
    images = [noise(21, 14, *layout) for layout in LAYOUTS]
    results = transform_all(gpuimg, ["extent", "31x10", "--background", background], images)
    for pixels, result in zip(images, results):
        words = f"-colorspace sRGB -type TrueColorAlpha -background {background} -gravity center -extent 31x10"
        assert_imagemagick_agrees(result, pixels, words, 1)


def test_a_canvas_beside_the_image_is_all_background(gpuimg):
    result = transform(gpuimg, "extent 9x7+2000000000-50 --background #123", noise(5, 5, 1))
    assert_same(result, np.tile([0x11, 0x22, 0x33], (7, 9, 1)))


def test_pad_with_no_colour_adds_alpha(gpuimg):
    images = [noise(9, 7, *layout) for layout in LAYOUTS]
    for pixels, result in zip(images, transform_all(gpuimg, ["pad", 2, "--color", "none"], images)):
        if pixels.shape[2] % 2:
            pixels = np.dstack([pixels, np.full((7, 9), np.iinfo(pixels.dtype).max)])
        assert_same(result, np.pad(pixels, [(2, 2), (2, 2), (0, 0)]))


@pytest.mark.parametrize(
    "size, overlap, tops, lefts",
    [
        ((20, 10), 0, [0, 10, 20], [0, 20, 40]),
        ((25, 15), 5, [0, 10], [0, 20, 40]),
        ((50, 24), 23, [0, 1], [0]),
        ((99, 99), 60, [0], [0]),
    ],
)
def test_tiles_come_row_by_row(gpuimg, size, overlap, tops, lefts):
    images = [noise(50, 25, *layout) for layout in LAYOUTS]
    data = gpuimg("tile", "%dx%d" % size, "--overlap", overlap, "--format", "pam", data=b"".join(map(to_pam, images)))
    expected = [pixels[y : y + size[1], x : x + size[0]] for pixels in images for y in tops for x in lefts]
    for result, tile in zip(all_from_pam(data), expected, strict=True):
        assert_same(result, tile)


def framed(channels, maxval, seed, speckle=0):
    """Noise on an opaque border of random widths, whose samples are up to `speckle` percent off."""
    random = np.random.default_rng(seed)
    (top, bottom), (left, right) = random.integers(0, 9, 2), random.integers(0, 300, 2)
    inner = noise(*random.integers(1, 30, 2), channels, maxval, seed) // 3
    size = left + inner.shape[1] + right + 2, top + len(inner) + bottom + 2
    pixels = maxval - noise(*size, channels, maxval * speckle // 100).astype(inner.dtype)
    pixels[top + 1 :, left + 1 :][: len(inner), : inner.shape[1]] = inner
    if channels % 2 == 0:
        pixels[..., -1] = maxval
    return pixels


@pytest.mark.parametrize("fuzz, speckle", [(0, 0), (10, 5)])
def test_trim_equals_imagemagick(gpuimg, fuzz, speckle):
    images = [framed(*layout, seed, speckle) for seed, layout in enumerate(LAYOUTS)]
    for pixels, result in zip(images, transform_all(gpuimg, ["trim", "--fuzz", f"{fuzz}%"], images)):
        assert result.size < pixels.size
        assert_imagemagick_agrees(result, pixels, f"-fuzz {fuzz}% -trim")


def test_trim_ignores_colour_that_cannot_be_seen(gpuimg):
    pixels = noise(40, 30, 4) * np.uint8([1, 1, 1, 0])
    pixels[5:9, 11:30, 3] = 1
    assert_same(transform(gpuimg, "trim", pixels), pixels[5:9, 11:30])


def test_trim_leaves_one_pixel_of_a_plain_image(gpuimg):
    assert_same(transform(gpuimg, "trim", np.full((20, 30, 3), 77, np.uint8)), np.full((1, 1, 3), 77))


def test_ops_after_trim_are_planned_for_its_result(gpuimg):
    inner = noise(30, 200, 3) // 2
    pixels = np.pad(inner, [(90, 3), (7, 160), (0, 0)], constant_values=200)
    result = transform(gpuimg, "trim then pad 2 then trim then rotate 90", pixels, GPUIMG_BAND_ROWS="7")
    assert_same(result, np.rot90(inner, -1))


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("crop 9x9+2+0 --gravity east", 1, "9x9-1+0 reaches outside the image, which is 10x10"),
        ("crop 16:0", 2, "above 0"),
        ("crop 5x5 --gravity up", 2, "northwest"),
        ("shave 5", 1, "leaves nothing"),
        ("tile 8x4 --overlap 4", 2, "less than both sides"),
        ("trim --fuzz 101%", 2, "100"),
        ("extent 2000000000x2000000000", 1, "2000000000x2000000000"),
    ],
)
def test_refusals_name_the_cause(cpu, words, status, cause):
    assert cause in cpu.refusal(*words.split(), data=to_pam(noise(10, 10, 3)), status=status)
