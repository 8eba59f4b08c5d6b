import numpy as np
import pytest
from images import LAYOUTS, all_from_pam, assert_close, assert_same, noise, photo, to_pam, transform
from scipy.ndimage import gaussian_filter

# Against the unrounded result: half a level is the rounding's.
TOLERANCE = 0.6


def blurred(pixels, sigma):
    def gaussian(planes):
        return gaussian_filter(planes, (sigma, sigma, 0), mode="nearest")

    values = pixels.astype(float)
    if pixels.shape[2] % 2:
        return gaussian(values)
    color, alpha = gaussian(values[..., :-1] * values[..., -1:]), gaussian(values[..., -1:])
    return np.dstack([np.divide(color, alpha, out=np.zeros_like(color), where=alpha > 0), alpha])


def sharpened(pixels, maxval, sigma, amount):
    soft = blurred(pixels, sigma)
    result = np.clip(pixels + amount * (pixels - soft), 0, maxval)
    if pixels.shape[2] % 2 == 0:
        result[..., -1] = pixels[..., -1]
        result = np.where(soft[..., -1:] > 0, result, pixels)
    return result


def each_result(gpuimg, chain, images):
    """Runs (pixels, maxval) pairs as one stream, and gives each with its result."""
    results = all_from_pam(gpuimg(*chain.split(), "--format", "pam", data=b"".join(to_pam(*i) for i in images)))
    return [(*image, result) for image, result in zip(images, results, strict=True)]


def assorted_images(seed):
    random = np.random.default_rng(seed)
    images = [(photo(), 255), (photo(name="camera.pgm"), 255), (photo().astype(np.uint16) * 257, 65535)]
    for channels, maxval in LAYOUTS + [(3, 1), (4, 100), (2, 1000)]:
        sizes = [(1, 1), random.integers(1, 60, 2), (random.integers(1100, 1300), 3), (2, random.integers(130, 300))]
        images += [(noise(*size, channels, maxval, seed), maxval) for size in sizes]
        patchy = noise(40, 30, channels, maxval, seed)
        patchy[5:, 12:, -1] = 0
        images.append((patchy, maxval))
    return images


@pytest.mark.parametrize("sigma", [0.125, 0.7, 1.5, 8, 9.2, 100])
def test_blur_matches_scipy(gpuimg, sigma):
    for pixels, _, result in each_result(gpuimg, f"blur {sigma}", assorted_images(int(10 * sigma))):
        assert_close(result, blurred(pixels, sigma), TOLERANCE)


@pytest.mark.parametrize("sigma, radius", [(3, 2), (0.7, 50)])
def test_a_radius_cuts_the_gaussian_off(gpuimg, sigma, radius):
    expected = gaussian_filter(photo().astype(float), (sigma, sigma, 0), mode="nearest", truncate=radius / sigma)
    assert_close(transform(gpuimg, f"blur {sigma} --radius {radius}", photo()), expected, TOLERANCE)


@pytest.mark.parametrize("threshold, levels", [("6", 6), ("4%", 10.2)])
def test_sharpen_leaves_faint_detail_alone(gpuimg, threshold, levels):
    detail = abs(photo() - blurred(photo(), 2))
    result = transform(gpuimg, f"sharpen 2 --threshold {threshold}", photo())
    expected = np.where(detail < levels, photo(), sharpened(photo(), 255, 2, 1))
    clear = abs(detail - levels) > 0.001
    assert_close(result[clear], expected[clear], TOLERANCE)


def test_a_long_chain_equals_its_pipes(gpuimg):
    pixels = noise(60, 400, 3)
    whole = transform(gpuimg, " then ".join(["blur 1", "sharpen 2"] * 12), pixels)
    for _ in range(4):
        pixels = transform(gpuimg, " then ".join(["blur 1", "sharpen 2"] * 3), pixels)
    assert_same(whole, pixels)


def test_the_largest_sigma_keeps_16_bits(gpuimg):
    images = [(65535 - noise(width, height, 2, 9000), 65535) for width, height in [(900, 2), (3, 700)]]
    for pixels, _, result in each_result(gpuimg, "blur 1000", images):
        assert_close(result, blurred(pixels, 1000), TOLERANCE)


@pytest.mark.parametrize("sigma, amount, option", [(1, 1, ""), (2.3, 10, "--amount 10"), (20, 0.3, "--amount .3")])
def test_sharpen_matches_scipy(gpuimg, sigma, amount, option):
    for pixels, maxval, result in each_result(gpuimg, f"sharpen {sigma} {option}", assorted_images(int(sigma))):
        assert_close(result, sharpened(pixels, maxval, sigma, amount), 1)


@pytest.mark.parametrize("chain", ["blur 1.5", "blur 9", "blur 1000", "sharpen 8 --amount 3"])
def test_a_constant_image_stays_constant(gpuimg, chain):
    images = [(np.full((2, 3, channels), maxval), maxval) for channels, maxval in LAYOUTS]
    for seed, (channels, maxval) in enumerate(LAYOUTS * 4):
        images.append((np.tile(1 + noise(1, 1, channels, maxval - 1, seed), (2, 3, 1)), maxval))
    for pixels, _, result in each_result(gpuimg, chain, images):
        assert_same(result, pixels)


def test_transparent_pixels_lend_no_colour(gpuimg):
    pixels = np.full((40, 50, 4), (0, 255, 0, 0), np.uint8)
    pixels[15:25, 20:30] = (200, 0, 30, 255)
    result = transform(gpuimg, "blur 3", pixels)
    visible = result[result[..., 3] > 0]
    assert len(visible) > 400
    assert (visible[:, :3] == (200, 0, 30)).all()
    assert not result[..., 1].any()


def test_nothing_to_do_changes_nothing(cpu):
    pixels = noise(30, 20, 4, 3)
    assert_same(transform(cpu, "blur 0 then blur 0.12 then sharpen 0 then sharpen 3 --amount 0", pixels), pixels)


@pytest.mark.parametrize("words, limit", [("blur 1001", 1000), ("blur nan", 1000), ("sharpen 1 --amount 11", 10)])
def test_numbers_out_of_range_are_refused(cpu, words, limit):
    assert f"from 0 to {limit}" in cpu.refusal(*words.split(), status=2)
