"""Per-sample ops, crop, pad and turns, against Netpbm and the formulas."""

import subprocess

import numpy as np
import pytest
from images import LAYOUTS, assert_same, from_pam, noise, photo, to_pam, transform
from skimage.filters import threshold_otsu

DEPTHS = [255, 100, 4095, 65535]


def netpbm(command, pixels, maxval):
    done = subprocess.run(
        f"pamtopnm | {command} | pamtopam", shell=True, input=to_pam(pixels, maxval), capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return from_pam(done.stdout)


def photo_at(maxval, name="astronaut.ppm"):
    return photo(name=name).astype(int) * maxval // 255


@pytest.mark.parametrize("maxval", DEPTHS)
@pytest.mark.parametrize(
    "ours, theirs",
    [
        ("rotate 90", "pamflip -cw"),
        ("rotate 180 then transpose", "pamflip -r180 | pamflip -xy"),
        ("rotate 270 then gray", "pamflip -ccw | ppmtopgm"),
        ("crop 77x31+13+5", "pamcut 13 5 77 31"),
        ("pad 9 --color white", "pnmpad -white -left 9 -right 9 -top 9 -bottom 9"),
        ("pad 200x100", "pnmpad -width 200 -height 100"),
        ("invert then gamma 2.2 then depth 1000", "pnminvert | pnmgamma 2.2 | pamdepth 1000"),
        ("gamma 0.45", "pnmgamma 0.45"),
        ("gray then normalize then invert", "ppmtopgm | pnmnorm | pnminvert"),
    ],
)
def test_equal_to_netpbm(gpuimg, ours, theirs, maxval):
    pixels = photo_at(maxval)
    assert_same(transform(gpuimg, ours, pixels, maxval), netpbm(theirs, pixels, maxval))


@pytest.mark.parametrize("seed", range(12))
def test_normalize_equals_pnmnorm_on_small_and_flat_images(cpu, seed):
    random = np.random.default_rng(seed)
    width, height = random.integers(1, 40, 2)
    pixels = noise(width, height, 1, [0, 1, 90][seed % 3], seed) + [0, 77, 165, 165][seed % 4]
    assert_same(transform(cpu, "normalize", pixels, 255), netpbm("pnmnorm", pixels, 255))


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_equalize_follows_the_formula_and_curves_spare_alpha(gpuimg, channels, maxval):
    pixels = np.minimum(noise(53, 47, channels, maxval), noise(53, 47, channels, maxval, 1))
    colors = 3 if channels > 2 else 1
    up_to = np.bincount(pixels[..., :colors].ravel(), minlength=maxval + 1).cumsum()
    curve = np.floor(maxval * (up_to - up_to[0]) / (up_to[-1] - up_to[0]) + 0.5)
    expected = np.dstack([maxval - curve[pixels[..., :colors]], pixels[..., colors:]])
    assert_same(transform(gpuimg, "equalize then invert", pixels), expected)


def test_equalize_leaves_black_black(cpu):
    assert cpu(*"init 9x9 then equalize then sum".split()) == b"0\n"


def test_neighbouring_curves_run_as_one_stage(cpu):
    done = cpu.run(
        *"invert then gamma 2 then reflect -h then normalize then depth 9 --time".split(), data=to_pam(photo())
    )
    parts = [line.split()[0] for line in done.stderr.decode().splitlines()]
    assert parts[parts.index("upload") + 1 : parts.index("download")] == ["invert", "reflect", "normalize"]


def test_a_border_is_opaque(gpuimg):
    pixels = noise(5, 4, 4)
    expected = np.full((6, 7, 4), [1, 2, 3, 255])
    expected[1:-1, 1:-1] = pixels
    assert_same(transform(gpuimg, "pad 1 --color #010203", pixels), expected)


@pytest.mark.parametrize("words", ["crop 132x1", "crop 10x10+122+0", "crop 10x10+0+88", "crop 5x5-1+0", "pad 130x200"])
def test_what_does_not_fit_is_refused_with_the_size(cpu, words):
    assert "131x97" in cpu.refusal(*words.split(), data=to_pam(photo()))


@pytest.mark.parametrize("words", ["crop 10", "crop 0x5", "crop 5x5+1", "pad 1.5", "pad 3x", "gamma 0", "gamma nan"])
def test_malformed_arguments_are_usage_errors(cpu, words):
    assert "expected" in cpu.refusal(*words.split(), status=2)


@pytest.mark.parametrize("maxval", DEPTHS + [1])
@pytest.mark.parametrize("name", ["astronaut.ppm", "camera.pgm"])
def test_otsu_equals_scikit_image(gpuimg, name, maxval):
    pixels = photo_at(maxval, name)
    expected = (pixels > threshold_otsu(pixels.ravel())) * maxval
    assert_same(transform(gpuimg, "threshold otsu", pixels, maxval), expected)
