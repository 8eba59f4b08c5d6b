"""compare's layouts, options and picture of differences, against NumPy."""

import json
from pathlib import Path

import numpy as np
import pytest
from images import LAYOUTS, assert_same, from_pam, noise, to_pam


def report(gpuimg, a, b, *options):
    Path("a.pam").write_bytes(to_pam(a))
    Path("b.pam").write_bytes(to_pam(b))
    return json.loads(gpuimg("compare", "a.pam", "b.pam", "--json", *options))


def opaque(pixels):
    return np.dstack([pixels, np.full_like(pixels[..., 0], np.iinfo(pixels.dtype).max)])


@pytest.mark.parametrize("channels, maxval", [(1, 255), (3, 255), (3, 65535)])
def test_opaque_alpha_on_one_side_changes_no_figure(gpuimg, channels, maxval):
    a = noise(31, 17, channels, maxval)
    b = a ^ noise(31, 17, channels, 7, 1)
    assert report(gpuimg, opaque(a), b) == report(gpuimg, a, opaque(b)) == report(gpuimg, a, b)


def test_gray_is_compared_as_rgb_and_missing_alpha_as_opaque(gpuimg):
    gray = noise(31, 17, 1)
    color = opaque(gray.repeat(3, 2))
    assert report(gpuimg, gray, color)["differing_pixels"] == 0
    color[3, 4, 3] = 200
    assert report(gpuimg, gray, color) == report(gpuimg, opaque(gray.repeat(3, 2)), color)
    assert report(gpuimg, color, gray)["max_diff"] == 55


@pytest.mark.parametrize("channels, maxval", [(2, 255), (4, 255), (4, 65535)])
def test_colour_under_no_alpha_can_be_ignored(gpuimg, channels, maxval):
    a = noise(31, 17, channels, maxval)
    a[:5, :, -1], a[5, :, -1] = 0, 1
    b = a.copy()
    b[:6, :, 0] ^= 1
    assert report(gpuimg, a, b)["differing_pixels"] == 6 * 31
    assert report(gpuimg, a, b, "--ignore-hidden")["differing_pixels"] == 31


def test_depths_can_be_brought_together(gpuimg):
    a = noise(31, 17, 3)
    deep = a.astype(np.uint16) * 257 ^ 1
    assert report(gpuimg, a, deep, "--any-depth")["max_diff"] == report(gpuimg, deep, a, "--any-depth")["max_diff"] == 1


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_one_metric_is_one_number(gpuimg, channels, maxval):
    a, b = noise(31, 17, channels, maxval), noise(31, 17, channels, maxval, 1)
    gaps = abs(a.astype(int) - b)
    expected = {"mae": gaps.mean(), "rmse": (gaps**2).mean() ** 0.5, "ssim": report(gpuimg, a, b)["ssim"]}
    for name, figure in expected.items():
        assert float(gpuimg("compare", "a.pam", "b.pam", "--metric", name)) == pytest.approx(figure, abs=1e-6)
    counted = report(gpuimg, a, b, "--metric", "differing_pixels", "--fuzz", "40%")
    assert counted["differing_pixels"] == (gaps.max(2) > 0.4 * maxval).sum() and "ssim" not in counted


@pytest.mark.parametrize("device", ["cpu", "shim", "gpu"])
@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_the_picture_of_differences(on_device, device, channels, maxval):
    b = noise(67, 41, channels, maxval)
    a = b ^ (noise(67, 41, channels, 20, 1) == 0)
    assert report(on_device(device), a, b, "--diff", "diff.pam")["differing_pixels"] == (a != b).any(2).sum()
    alpha = b[..., -1:] if channels % 2 == 0 else maxval
    darkness = ((maxval - b[..., [0, 1, 2] if channels > 2 else [0] * 3].astype(int)) * alpha + maxval // 2) // maxval
    expected = np.where((a != b).any(2, keepdims=True), [maxval, 0, 0], maxval - darkness // 4)
    assert_same(from_pam(Path("diff.pam").read_bytes()), expected)


def test_the_picture_is_written_when_the_limit_is_exceeded_and_never_over_an_input(cpu):
    report(cpu, noise(9, 9, 1), noise(9, 9, 1, seed=1))
    cpu.refusal("compare", "a.pam", "b.pam", "--max-diff", 0, "--diff", "{name}-diff.pam")
    assert from_pam(Path("b-diff.pam").read_bytes()).shape == (9, 9, 3)
    assert cpu.run("compare", "a.pam", "b.pam", "--diff", "a.pam").returncode != 0
    assert_same(from_pam(Path("a.pam").read_bytes()), noise(9, 9, 1))
