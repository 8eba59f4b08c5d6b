"""The ops for channels and tone, against ImageMagick and NumPy."""

import numpy as np
import pytest
from images import LAYOUTS, as_rgba16, assert_close, assert_same, magick, noise, to_pam, transform


def in_magick(words, pixels):
    data = magick(*f"- {words} -set colorspace sRGB -depth 16 -endian LSB rgba:-".split(), data=to_pam(pixels))
    return np.frombuffer(data, "<u2").reshape(*pixels.shape[:2], 4)


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
@pytest.mark.parametrize(
    "ours, theirs",
    [
        ("levels 10%,80%,1.4", "-level 10%,80%,1.4"),
        ("levels 90%,20%", "-level 90%,20%"),
        ("levels 20%,70% --inverse", "+level 20%,70%"),
        ("saturate 160%", "-modulate 100,160"),
        ("saturate 40% --lightness 120%", "-modulate 120,40"),
        ("brighten -15%", "-brightness-contrast -15"),
        ("gray --luma rec709", "-grayscale rec709luma"),
        ("gray --luma lightness", "-grayscale lightness"),
        ("gray --luma brightness", "-grayscale brightness"),
        ("gray --luma rms", "-grayscale rms"),
        ("flatten --background #808080", "-background #808080 -alpha remove"),
    ],
)
def test_within_a_level_of_imagemagick(gpuimg, ours, theirs, channels, maxval):
    pixels = noise(53, 47, channels, maxval)
    assert_close(as_rgba16(transform(gpuimg, ours, pixels)), in_magick(theirs, pixels), 257 if maxval == 255 else 2)


@pytest.mark.parametrize("maxval", [255, 65535])
@pytest.mark.parametrize("fuzz", [0, 25])
def test_transparent_equals_imagemagick(gpuimg, fuzz, maxval):
    pixels = noise(53, 47, 3, maxval)
    pixels[:3] = np.array([0x40, 0x80, 0xC0]) * (maxval // 255)
    actual = transform(gpuimg, f"transparent #4080c0 --fuzz {fuzz}%", pixels)
    assert_same(as_rgba16(actual), in_magick(f"-fuzz {fuzz}% -transparent #4080c0", pixels))
    others = transform(gpuimg, f"transparent #4080c0 --fuzz {fuzz}% --others", pixels)
    assert_same(others, np.dstack([pixels, maxval - actual[..., 3]]))


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_alpha_from_gray(gpuimg, channels, maxval):
    pixels = noise(53, 47, channels, maxval)
    colors = pixels[..., : 3 if channels > 2 else 1]
    gray = colors @ ([0.212656, 0.715158, 0.072186] if channels > 2 else [1])
    assert_close(transform(gpuimg, "alpha copy", pixels), np.dstack([colors, gray]), 1.5 if maxval > 255 else 0.51)
    painted = np.dstack([np.full((47, 53, 3), [0x40, 0x80, 0xC0]) * (maxval // 255), gray])
    assert_close(transform(gpuimg, "alpha shape --background #4080c0", pixels), painted, 1.5 if maxval > 255 else 0.51)


@pytest.mark.parametrize("channels, maxval", [layout for layout in LAYOUTS if layout[0] % 2 == 0])
def test_colours_from_alpha(gpuimg, channels, maxval):
    pixels = noise(53, 47, channels, maxval)
    pixels[:9, :, -1] = 0
    colors, alpha = pixels[..., :-1], pixels[..., -1:]
    filled = np.where(alpha == 0, 0x40 * (maxval // 255), colors)
    assert_same(transform(gpuimg, "alpha background --background #404040", pixels), np.dstack([filled, alpha]))
    divided = np.minimum(colors / np.maximum(alpha, 1e-9), 1) * maxval
    assert_close(transform(gpuimg, "alpha unmultiply", pixels), np.dstack([divided, alpha]), 0.501)


def test_inverse_levels_have_the_inverse_gamma(gpuimg):
    pixels = noise(53, 47, 3)
    assert_close(transform(gpuimg, "levels 30,200,1.8 --inverse", pixels), 30 + 170 * (pixels / 255) ** 1.8, 0.501)


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_levels_as_values_and_from_the_image(gpuimg, channels, maxval):
    pixels = noise(53, 47, channels, maxval) // 2 + 20
    colors = pixels[..., : 3 if channels > 2 else 1]
    low, high = colors.min(), colors.max()
    expected = np.dstack([(colors - low) / (high - low) * maxval, pixels[..., colors.shape[2] :]])
    for words in f"levels {low},{high}", "levels auto":
        assert_close(transform(gpuimg, words, pixels), expected, 0.501)


@pytest.mark.parametrize("contrast, slope", [(-50, 0.5), (50, 2)])
def test_contrast_turns_about_middle_gray(gpuimg, contrast, slope):
    pixels = noise(53, 47, 3)
    expected = ((pixels + 25.5 - 127.5) * slope + 127.5).clip(0, 255)
    assert_close(transform(gpuimg, f"brighten 10% --contrast {contrast}%", pixels), expected, 0.501)


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_channels_and_extract(gpuimg, channels, maxval):
    pixels = noise(53, 47, channels, maxval)
    rgba = as_rgba16(pixels) // (65535 // maxval)
    assert_same(transform(gpuimg, "channels rgba", pixels), rgba)
    on_white = (rgba[..., :3] * rgba[..., 3:] + maxval * (maxval - rgba[..., 3:]) + maxval // 2) // maxval
    assert_same(transform(gpuimg, "channels rgb", pixels), on_white)
    assert_same(transform(gpuimg, "channels gray", pixels), transform(gpuimg, "flatten then gray", pixels))
    assert_same(transform(gpuimg, "extract alpha", pixels), rgba[..., 3:])
    for channel in range(channels):
        assert_same(transform(gpuimg, f"extract {channel}", pixels), pixels[..., channel : channel + 1])
    if channels < 4:
        assert f"no channel {channels}" in gpuimg.refusal("extract", channels, data=to_pam(pixels))


@pytest.mark.parametrize("bits", [8, 16])
def test_depth_takes_bits_and_warns_of_a_maxval_that_looks_like_them(cpu, bits):
    data = to_pam(noise(9, 9, 1, 1000), 1000)
    assert cpu("depth", f"{bits}bit", data=data) == cpu("depth", 2**bits - 1, data=data)
    done = cpu.run("depth", bits, data=data)
    assert done.returncode == 0 and done.stdout.startswith(b"P5\n9 9\n%d\n" % bits)
    assert f"write 'depth {bits}bit'" in done.stderr.decode()
