"""The filters that resize has beyond Pillow's four, --linear, thumbnail --cover, and memory at extreme ratios."""

import numpy as np
import pytest
from images import LAYOUTS, as_rgba16, assert_close, assert_same, from_pam, magick, noise, photo, to_pam, transform
from images import transform_all
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio
from test_resize import fine_detail, jpeg, pillow

SIZES = [(40, 31), (150, 7), (1, 1), (211, 190)]


@pytest.mark.parametrize("size", SIZES)
def test_nearest_equals_pillow(gpuimg, size):
    images = [noise(width, height, *layout) for layout in LAYOUTS for width, height in [(80, 62), (97, 3)]]
    words = ["resize", "%dx%d!" % size, "--filter", "nearest"]
    for pixels, result in zip(images, transform_all(gpuimg, words, images)):
        places = np.arange(pixels[..., 0].size, dtype=np.int32).reshape(pixels.shape[:2])
        picks = np.array(Image.fromarray(places).resize(size, Image.NEAREST))
        assert_same(result, pixels.reshape(-1, pixels.shape[2])[picks])


@pytest.mark.parametrize("dtype, channels", [(np.int32, 1), (np.float32, 3), (np.float32, 4)])
def test_only_nearest_takes_wide_samples(gpuimg, dtype, channels):
    values = ((noise(30, 21, channels, 65535) - 30000.5) * 77).astype(dtype).squeeze()
    np.save("values.npy", values)
    result = gpuimg.array("resize", "10x42!", "--filter", "nearest", "values.npy")
    assert result.dtype == dtype
    assert_same(result, values[:, 1::3].repeat(2, axis=0))
    assert "cast it first" in gpuimg.refusal("resize", "50%", "values.npy")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "name, words, levels",
    [
        ("mitchell", "-filter mitchell -resize", 1),
        ("catrom", "-filter catrom -resize", 1),
        ("area", "-scale", 1),
        ("sample", "-sample", 0),
    ],
)
def test_imagemagicks_filters(gpuimg, name, words, levels, size):
    pixels = (photo(80, 62).astype(np.uint16) + 128) * 128  # clear of clipping, which depends on the passes' order
    data = magick("-", *words.split(), "%dx%d!" % size, "-depth", 16, "-endian", "LSB", "rgba:-", data=to_pam(pixels))
    result = transform(gpuimg, "resize %dx%d! --filter " % size + name, pixels)
    assert_close(as_rgba16(result), np.frombuffer(data, "<u2").reshape(size[1], size[0], 4), 4 * levels)


@pytest.mark.parametrize("size", SIZES)
def test_linear_matches_floats(gpuimg, size):
    images = [noise(80, 62, *layout) for layout in LAYOUTS]
    words = ["resize", "%dx%d!" % size, "--linear", "--filter", "bilinear"]
    for pixels, result in zip(images, transform_all(gpuimg, words, images)):
        maxval, colors = np.iinfo(pixels.dtype).max, 1 if pixels.shape[2] < 3 else 3
        values = pixels[..., :colors] / maxval
        alpha = pixels[..., colors:] / maxval if pixels.shape[2] > colors else np.ones((62, 80, 1))
        light = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
        resized = pillow(np.dstack([light * alpha, alpha]).astype(np.float32), size, "bilinear").astype(float)
        light, alpha = resized[..., :-1] / resized[..., -1:], resized[..., -1:]
        values = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
        expected = np.dstack([values * (result[..., -1:] > 0 if pixels.shape[2] > colors else 1), alpha])
        assert_close(result, maxval * expected[..., : pixels.shape[2]], 1)


def test_linear_keeps_the_brightness_of_fine_detail(gpuimg):
    stripes = np.tile(np.uint8([[0], [255]]), (64, 32, 1))
    assert_same(transform(gpuimg, "resize 50% --linear --filter box", stripes), np.full((32, 32, 1), 188))


@pytest.mark.parametrize("gravity", ["", "--gravity west", "--gravity south"])
@pytest.mark.parametrize("size", ["40x40", "300x50"])
def test_cover_is_resize_and_then_crop(gpuimg, size, gravity):
    expected = transform(gpuimg, f"resize {size}^ then crop {size} {gravity or '--gravity center'}", photo())
    assert_same(transform(gpuimg, f"thumbnail {size} --cover {gravity}", photo()), expected)


@pytest.mark.parametrize("orientation", [1, 3, 6, 7])
def test_cover_crops_a_jpeg_as_it_is_seen(gpuimg, orientation):
    data = jpeg(fine_detail(1001, 755), orientation)
    quick = gpuimg(*"thumbnail 60x20 --cover --gravity north --format pam".split(), data=data)
    exact = gpuimg(*"resize 60x20^ then crop 60x20 --gravity north --format pam".split(), data=data)
    assert 40 <= peak_signal_noise_ratio(from_pam(exact), from_pam(quick)) < np.inf


@pytest.mark.parametrize(
    "geometry, size",
    [("100", "100x75"), ("800x", "200x150"), ("x30", "40x30"), ("300x300^", "400x300"), ("200%", "400x300")],
)
def test_thumbnail_geometry(cpu, geometry, size):
    assert cpu("init", "200x150", "then", "thumbnail", geometry, "then", "info").split()[0].decode() == size


@pytest.mark.parametrize("words, cause", [("90 --cover", "needs a plain WxH"), ("9x9 --gravity n", "is for --cover")])
def test_thumbnail_refusals(cpu, words, cause):
    assert cause in cpu.refusal("thumbnail", *words.split(), status=2)


def test_a_strong_shrink_keeps_its_bytes(gpuimg):
    pixels = noise(2000, 1500, 3)
    assert_same(transform(gpuimg, "resize 7x5!", pixels), pillow(pixels, (7, 5)))


@pytest.mark.parametrize(
    "chain, megabytes",
    [("init 20000x20000 --color red then thumbnail 16x16", 50), ("init 512x512 then resize 1048576x1!", 120)],
)
def test_extreme_ratios_take_little_memory(cpu, chain, megabytes):
    assert cpu.peak_kb(*chain.split(), "--threads", 2) < megabytes * 1000
