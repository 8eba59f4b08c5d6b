import io

import numpy as np
import pytest
from images import SAMPLES, assert_close, assert_same, from_pam, noise, photo, transform, transform_all
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio

FILTERS = ["box", "bilinear", "bicubic", "lanczos"]
EXIF_ORIENTATION = 0x112


def pillow(pixels, size, name="lanczos"):
    """Channel by channel, and the horizontal pass first. Floats stay floats."""
    method = getattr(Image, name.upper())
    planes = [Image.fromarray(np.ascontiguousarray(plane)) for plane in np.moveaxis(pixels, 2, 0)]
    return np.dstack([plane.resize((size[0], plane.height), method).resize(size, method) for plane in planes])


def resize_all(gpuimg, images, *words, maxval=None):
    return transform_all(gpuimg, ["resize", *words], images, maxval)


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("size", [(128, 128), (77, 301), (1, 1)])
def test_equals_pillow(gpuimg, name, size):
    random = np.random.default_rng(size)
    shapes = [*random.integers(1, 400, (20, 2)), (1, 1), (70000, 1), (1, 70000), (size[0], 50), (50, size[1])]
    images = [noise(width, height, 1 + 2 * (seed % 2), seed=seed) for seed, (width, height) in enumerate(shapes)]
    images += [noise(90, 200, 3, maxval=1) * 255]
    images += [np.atleast_3d(Image.open(SAMPLES / file)) for file in ("astronaut.ppm", "camera.pgm")]
    for pixels, result in zip(images, resize_all(gpuimg, images, "%dx%d!" % size, "--filter", name)):
        assert_same(result, pillow(pixels, size, name))


@pytest.mark.parametrize("size", [(201, 330), (37, 21), (90, 1500)])
def test_the_tensor_core_kernel_equals_pillow(on_device, size):
    images = [noise(333, 301, 3), noise(70, 410, 1, maxval=1) * 255]
    for pixels, result in zip(images, resize_all(on_device("shim"), images, "%dx%d!" % size)):
        assert_same(result, pillow(pixels, size))


def test_bands_do_not_show(gpuimg):
    pixels = noise(1500, 2000, 3)
    for size in (411, 547), (1600, 2300):
        assert_same(transform(gpuimg, "resize %dx%d! --threads 3" % size, pixels), pillow(pixels, size))


def test_one_pixel_becomes_a_long_row(gpuimg):
    pixels = noise(1, 2, 3)
    assert_same(transform(gpuimg, "resize 70000x3!", pixels), pillow(pixels, (70000, 3)))


@pytest.mark.parametrize("maxval", [1, 100, 1000, 65535])
def test_any_maxval_is_close_to_floats_and_never_exceeded(gpuimg, maxval):
    images = [noise(150, 31, 3, maxval), noise(33, 170, 1, maxval), noise(40, 40, 1, 1).astype(int) * maxval]
    for pixels, result in zip(images, resize_all(gpuimg, images, "71x59!", maxval=maxval)):
        across = pillow(pixels.astype(np.float32), (71, len(pixels))).clip(0, maxval)
        assert_close(result, pillow(across, (71, 59)).clip(0, maxval), 1.4)
        assert result.max() <= maxval


@pytest.mark.parametrize("maxval", [255, 65535])
@pytest.mark.parametrize("colors", [1, 3])
def test_alpha(gpuimg, colors, maxval):
    color = noise(61, 47, colors, maxval)
    opaque = np.dstack([color, np.full((47, 61), maxval)])
    alpha = noise(61, 47, 1, maxval, seed=1) >> np.arange(61)[:, None] // 8
    alpha[10:30, 10:30] = 0
    cut_out = np.dstack([np.where(alpha > 0, maxval // 3, color), alpha])
    plain, opaque, cut_out, alpha = resize_all(gpuimg, [color, opaque, cut_out, alpha], "37x90!", maxval=maxval)
    assert_same(opaque, np.dstack([plain, np.full((90, 37), maxval)]))
    assert_same(cut_out, np.dstack([np.where(alpha > 0, maxval // 3, 0)] * colors + [alpha]))


def test_colours_are_weighted_by_alpha(gpuimg):
    pixels = noise(120, 90, 4)
    floats = pixels.astype(np.float32)
    floats[..., :3] *= floats[..., 3:]
    expected = pillow(floats, (40, 30), "bilinear")
    expected[..., :3] /= expected[..., 3:]
    assert_close(transform(gpuimg, "resize 40x --filter bilinear", pixels), expected, 1.2)


@pytest.mark.parametrize(
    "geometry, size",
    [
        ("100x100", "100x75"),
        ("900X300", "400x300"),
        ("100x100!", "100x100"),
        ("100x100^", "133x100"),
        ("100x100>", "100x75"),
        ("900x900>", "200x150"),
        ("900x30>", "40x30"),
        ("50x", "50x38"),
        ("x600", "800x600"),
        ("900x>", "200x150"),
        ("25%", "50x38"),
        ("12.5%", "25x19"),
        ("0.001%", "1x1"),
        ("50", "50x38"),
        ("100x100<", "200x150"),
        ("400x400<", "400x300"),
        ("50%x20%", "100x30"),
        ("7500@", "100x75"),
        ("90000@>", "200x150"),
    ],
)
def test_geometry(cpu, geometry, size):
    assert cpu("init", "200x150", "then", "resize", geometry, "then", "info").split()[0].decode() == size


@pytest.mark.parametrize(
    "geometry, hint",
    [
        ("640px", "640x or 50%"),
        ("x", "expected WxH"),
        ("", "expected WxH"),
        ("4x4<>", "expected WxH"),
        ("1.5x2", "expected WxH"),
        ("0x10", "leave one out"),
        ("99999999999999999999x", "from 1 to"),
        ("64x!", "both sides"),
        ("0%", "above 0"),
        ("nan%", "percentage"),
        ("50%x20%x5%", "one percentage"),
        ("0@", "number of pixels"),
    ],
)
def test_bad_geometry(cpu, geometry, hint):
    assert hint in cpu.refusal("resize", geometry, status=2)


def test_limits_name_the_sizes(cpu):
    assert "3x2 to 30000000x20000000" in cpu.refusal("init", "3x2", "then", "resize", "30000000x")
    assert "two steps" in cpu.refusal("init", "2000000x1", "then", "resize", "1x1")
    assert "--max-pixels" in cpu.refusal("init", "3x2", "then", "resize", "200000x200000!")


def jpeg(pixels, orientation=1, **options):
    exif, file = Image.Exif(), io.BytesIO()
    exif[EXIF_ORIENTATION] = orientation
    Image.fromarray(pixels.squeeze()).save(file, "JPEG", quality=92, exif=exif, **options)
    return file.getvalue()


def fine_detail(width, height):
    """Noise, a photograph and a zone plate side by side."""
    pixels = np.tile(photo(300, 300), (height // 300 + 1, width // 300 + 1, 1))[:height, :width].copy()
    third = width // 3
    y, x = np.mgrid[:height, :third]
    pixels[:, :third] = noise(third, height, 3)
    pixels[:, -third:] = 127.5 + 127 * np.cos(np.pi / 2 * (x * x / third + y * y / height))[..., None]
    return pixels


@pytest.mark.parametrize(
    "orientation, box", [(1, "128x128"), (2, "83x200"), (3, "41x41"), (5, "200x80"), (6, "95x160"), (8, "9x30")]
)
def test_thumbnail_of_a_jpeg_is_close_to_resize(gpuimg, orientation, box):
    data = jpeg(fine_detail(1001, 755), orientation, subsampling=orientation % 3, progressive=orientation == 3)
    quick = from_pam(gpuimg("thumbnail", box, "--format", "pam", data=data))
    exact = from_pam(gpuimg("resize", box + ">", "--format", "pam", data=data))
    assert quick.shape == exact.shape
    assert 40 <= peak_signal_noise_ratio(exact, quick) < np.inf


def test_thumbnail_keeps_the_physical_size(cpu):
    data = jpeg(fine_detail(801, 401), 6, dpi=(801, 401))
    result = Image.open(io.BytesIO(cpu("thumbnail", "50x50", "--format", "jpeg", data=data)))
    assert result.size == result.info["dpi"] == (25, 50)


def test_thumbnail_is_resize_where_the_decoder_cannot_help(cpu):
    pixels = fine_detail(640, 480)
    assert_same(transform(cpu, "thumbnail 40x40", pixels), pillow(pixels, (40, 30)))
    assert_same(transform(cpu, "thumbnail 999x999", pixels), pixels)
    later = [cpu("convert", "then", *op, data=jpeg(pixels)) for op in (("thumbnail", "40x40"), ("resize", "40x40>"))]
    assert later[0] == later[1]
