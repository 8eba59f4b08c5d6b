"""stats, histogram, compare and composite."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from images import LAYOUTS, assert_close, assert_same, from_pam, noise, photo, to_pam, transform
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity


@pytest.mark.parametrize("channels, maxval", LAYOUTS + [(1, 4095), (3, 7)])
def test_stats_and_histogram_equal_numpy(gpuimg, channels, maxval):
    pixels = noise(131, 97, channels, maxval) // 2 + 1
    data, planes = to_pam(pixels, maxval), pixels.reshape(-1, channels).T
    stats = json.loads(gpuimg("stats", "--json", data=data))
    for name, figure in ("min", np.min), ("max", np.max), ("mean", np.mean), ("deviation", np.std):
        assert stats[name] == pytest.approx(figure(planes, axis=1).tolist(), rel=1e-12)
    counts = [np.bincount(plane, minlength=maxval + 1).tolist() for plane in planes]
    assert json.loads(gpuimg("histogram", "--json", data=data))["counts"] == counts


def test_reports_as_text(cpu):
    data = b"P3 2 1 2  0 1 2  2 1 2"
    assert cpu("histogram", data=data) == b"0 1 0 0\n1 0 2 0\n2 1 0 2\n"
    assert cpu("stats", data=data) == b"min 0 1 2\nmax 2 1 2\nmean 1 1 2\ndeviation 1 0 0\n"


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_compare_equals_scikit_image(gpuimg, channels, maxval):
    a = np.dstack([photo(301, 97)] * 2)[..., :channels].astype(int) * maxval // 255
    b = np.clip(a + (noise(301, 97, channels, maxval) // 9).astype(int) * noise(301, 97, 1, 1, 1), 0, maxval)
    Path("a.pam").write_bytes(to_pam(a, maxval))
    report = json.loads(gpuimg("compare", "a.pam", "--json", data=to_pam(b, maxval)))
    assert (report["differing_pixels"], report["max_diff"]) == ((a != b).any(2).sum(), abs(a - b).max())
    assert report["psnr"] == pytest.approx(peak_signal_noise_ratio(a, b, data_range=maxval), abs=1e-5)
    options = dict(gaussian_weights=True, sigma=1.5, use_sample_covariance=False, data_range=maxval, channel_axis=2)
    assert report["ssim"] == pytest.approx(structural_similarity(a * 1.0, b * 1.0, **options), abs=1e-5)


def test_compare_statuses(cpu):
    for name, words in {"a": "12x12", "b": "12x12 --value 3", "c": "5x5", "d": "12x12 --maxval 9"}.items():
        cpu("init", *words.split(), name)
    assert cpu("compare", "a", "a") == b"differing_pixels 0\nmax_diff 0\npsnr inf\nssim 1.000000\n"
    assert [json.loads(cpu("compare", "c", "c", "--json"))[name] for name in ("psnr", "ssim")] == [None, None]
    assert b"max_diff 3" in cpu("compare", "a", "b", "--max-diff", 3)
    done = cpu.run("compare", "a", "b", "--max-diff", 2)
    assert done.returncode == 1 and b"max_diff 3" in done.stdout
    assert "5x5 and a is 12x12" in cpu.refusal("compare", "a", "c")
    assert "maxval 9" in cpu.refusal("compare", "a", "d")
    assert cpu.refusal("compare", "missing", "a").startswith("gpuimg: missing: ")


@pytest.mark.parametrize("maxval", [255, 1000])
@pytest.mark.parametrize(
    "front_channels, back_channels, x, y", [(4, 3, 20, 9), (2, 1, -7, -3), (4, 1, 50, 30), (3, 3, 0, 0)]
)
def test_composite_equals_pamcomp(gpuimg, front_channels, back_channels, x, y, maxval):
    back = noise(61, 43, back_channels, maxval)
    Path("front.pam").write_bytes(to_pam(noise(29, 23, front_channels, maxval, 1), maxval))
    words = ["pamcomp", "-linear", f"-xoff={x}", f"-yoff={y}", "front.pam", "-"]
    expected = from_pam(subprocess.run(words, input=to_pam(back, maxval), capture_output=True, check=True).stdout)
    actual = transform(gpuimg, f"composite front.pam --at {x:+}{y:+}", back, maxval)
    # pamcomp works in float32, which cannot hold the products of deeper samples.
    assert_close(actual, expected, 0 if maxval == 255 else 1)


def test_composite_follows_the_formula_at_16_bits(gpuimg):
    front, back = noise(29, 23, 4, 65535, 1), noise(29, 23, 3, 65535)
    Path("front.pam").write_bytes(to_pam(front))
    alpha = front[..., 3:].astype(int)
    expected = (front[..., :3] * alpha + back * (65535 - alpha) + 32767) // 65535
    assert_same(transform(gpuimg, "composite front.pam", back), expected)


def test_composite_on_a_transparent_image_agrees_with_pillow(gpuimg):
    front, back = noise(29, 23, 4, seed=1), noise(29, 23, 4)
    Path("front.pam").write_bytes(to_pam(front))
    expected = np.array(Image.alpha_composite(Image.fromarray(back), Image.fromarray(front)))
    assert_close(transform(gpuimg, "composite front.pam", back), expected, 1)


def test_composite_by_gravity_rescales_the_overlay(cpu):
    cpu("init", "3x2", "--value", 1, "--maxval", 1, "mark.pbm")
    expected = np.zeros((8, 9, 1), np.uint16)
    expected[4:6, 5:8] = 65535
    assert_same(transform(cpu, "composite mark.pbm --gravity southeast --at +1+2", expected * 0), expected)
    assert_same(transform(cpu, "composite mark.pbm --at +100+0", expected), expected)
