"""mandel at any place, against direct iteration in arbitrary precision."""

import functools
import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import Gpuimg
from images import all_from_pam, assert_same, from_pam, to_pam

WIDTH, HEIGHT = 16, 11
DEPTHS = [9, 40, 300, 1000]


@pytest.fixture
def gmpy2():
    return pytest.importorskip("gmpy2", reason="gmpy2 is not installed")


def exact_counts(gmpy2, center, span, limit, depth, julia=None):
    with gmpy2.context(precision=int(depth * 3.33 * (2 if julia else 1)) + 128):
        middle, pixel = gmpy2.mpc(*map(gmpy2.mpfr, center.split(","))), gmpy2.mpfr(span) / WIDTH
        counts = np.zeros((HEIGHT, WIDTH), int)
        for j, i in np.ndindex(counts.shape):
            z = middle + gmpy2.mpc(i + 0.5 - WIDTH / 2, HEIGHT / 2 - j - 0.5) * pixel
            c, count = gmpy2.mpc(*map(gmpy2.mpfr, julia.split(","))) if julia else z, 0
            while count < limit and (abs(complex(z)) < 1.9 or gmpy2.norm(z) <= 4):
                z, count = z * z + c, count + 1
            counts[j, i] = count
    return counts


def minibrot(gmpy2, depth):
    """Near i lies a minibrot of every period, each 5.66 times smaller than the last. Newton's method finds it."""
    period = round(depth / 0.7526) + 3
    with gmpy2.context(precision=int(depth * 3.33) + 128):
        c = gmpy2.mpc(0, 1)
        for _ in range(24):
            z = slope = gmpy2.mpc(0)
            for _ in range(period):
                z, slope = z * z + c, 2 * z * slope + 1
            c -= z / slope
        c += gmpy2.mpc(0.11, 0.07) * gmpy2.mpfr(f"1e-{depth}")
        return f"{c.real:.{depth + 9}f},{c.imag:.{depth + 9}f}", period


def our_counts(gpuimg, center, span, limit, *options):
    return gpuimg.array(
        "mandel", "--center", center, "--span", span, "-i", limit, "--size", f"{WIDTH}x{HEIGHT}", *options
    )


def assert_mostly_equal(ours, exact):
    assert len(np.unique(exact)) > 4
    assert (ours == exact).mean() >= 0.99


@pytest.mark.parametrize("depth", DEPTHS)
def test_near_a_misiurewicz_point(gpuimg, gmpy2, depth):
    place = (f"0.{'0' * depth}13,1", f"1e-{depth}", 10000)
    assert_mostly_equal(our_counts(gpuimg, *place), exact_counts(gmpy2, *place, depth))


@pytest.mark.parametrize("depth", DEPTHS)
def test_near_a_minibrot(gpuimg, gmpy2, depth):
    center, period = minibrot(gmpy2, depth)
    place = (center, f"1e-{depth}", 10 * period)
    exact = exact_counts(gmpy2, *place, depth)
    assert 0 < (exact == place[2]).mean() < 0.9
    for options in [], ["--no-approximation"], ["--precision", "extended"]:
        assert_mostly_equal(our_counts(gpuimg, *place, *options), exact)


@pytest.mark.parametrize(
    "center, depth, julia, options",
    [
        ("-0.7,0.2", 0, None, ""),
        ("-0.7,0.2", 0, None, "--precision perturbation"),
        ("0,1", 5, None, ""),
        ("-2,0", 50, None, ""),
        ("-1.9999999999999999999999999999999999999999,0", 40, None, ""),
        ("0.1,0", 0, "-0.8,0.156", "--precision double"),
        ("0.1,0", 0, "-0.8,0.156", "--precision extended"),
        ("0,0", 60, "0,1", ""),
        ("0,-1", 320, "0,1", ""),
    ],
)
def test_other_places_and_julia_sets(gpuimg, gmpy2, center, depth, julia, options):
    place = (center, f"1e-{depth}", 1500 if depth else 60)
    ours = our_counts(gpuimg, *place, *options.split(), *(["--julia", julia] if julia else []))
    assert_mostly_equal(ours, exact_counts(gmpy2, *place, depth, julia))


@functools.cache
def picture(words):
    return from_pam(Gpuimg("cpu")("mandel", "--format", "pam", *words.split())).astype(int)


def test_colour_has_no_bands_where_counts_step(cpu):
    words = "--center 0.6,0.6 --span 0.2 --size 1000x3"
    assert len(np.unique(cpu.array("mandel", *words.split()))) >= 2
    row = picture(words)[1]
    assert abs(np.diff(row, axis=0)).max() <= 2 and np.ptp(row, axis=0).max() > 10


def test_supersampling_averages_the_larger_picture():
    fine = picture("--span 3 --density 0.2 --size 120x90").reshape(30, 3, 40, 3, 3)
    assert abs(picture("--span 3 --density 0.2 --size 40x30 --aa 3") - np.sqrt((fine**2).mean((1, 3)))).max() <= 0.51


def test_palettes(cpu):
    names = "dusk ember glacier moss opal gray".split()
    assert len({picture(f"--size 40x30 --palette {name}").tobytes() for name in names}) == len(names)
    assert (picture("--size 40x30 --palette gray") == picture("--size 40x30")).mean() > 0.99
    Path("ramp.pam").write_bytes(to_pam(np.array([[[50, 0, 9], [250, 0, 9]], [[0, 99, 0]] * 2], np.uint8)))
    colors = picture("--size 40x30 --palette ramp.pam").reshape(-1, 3)
    outside = colors[colors.any(axis=1)]
    assert (outside[:, 1:] == [0, 9]).all() and outside[:, 0].min() >= 50 and len(np.unique(outside[:, 0])) > 20


def test_a_zoom_equals_its_stills(gpuimg):
    common = "mandel --center 0,1 --size 32x24 --density 0.3".split()
    zoom = [*common, *"--span 1 --to-span 1e-400 --frames 5".split()]
    frames = all_from_pam(gpuimg(*zoom, "--format", "pam"))
    gpuimg(*zoom, "frame%d.pam")
    assert len(frames) == len(os.listdir()) == 5
    for number, frame in enumerate(frames):
        assert_same(frame, from_pam(Path(f"frame{number}.pam").read_bytes()))
        assert_same(frame, from_pam(gpuimg(*common, "--span", f"1e-{100 * number}", "--format", "pam")))


def test_the_default_limit_grows_with_depth(cpu):
    limits = [
        np.load(io.BytesIO(cpu("mandel", "--center", "0,0", "--span", span, "--size", "1x1", "--format", "npy"))).item()
        for span in ("4", "1e-9", "1e-100")
    ]
    assert 1000 == limits[0] < limits[1] < limits[2]


def test_a_large_picture_streams(cpu):
    words = "mandel --center 9,9 --span 1 --size 8000x8000 --palette gray --threads 2".split()
    assert cpu.peak_kb(*words) < 64000


@pytest.mark.parametrize(
    "words, unit",
    [("--span 3 --size 9000x900000", b"/900000 rows"), ("--center -0.1,0.1 --span 1e-90000", b"steps of the orbit")],
)
def test_a_long_render_shows_progress_on_a_terminal(cpu, words, unit):
    screen, terminal = os.openpty()
    with cpu.start("mandel", *words.split(), stderr=terminal, stdout=subprocess.DEVNULL) as run:
        shown = os.read(screen, 1000)
        run.kill()
    assert unit in shown


@pytest.mark.parametrize(
    "words, message",
    [
        *((f"--center {bad}", "two decimal numbers") for bad in ("1", "1,", "1,2,3", "nan,0", "0x1,0", "1e,0", ".,1")),
        *(
            (f"--span {bad}", "a decimal number from")
            for bad in ("0", "-1", "inf", "1e-100001", "1e99999999999999999999")
        ),
        ("--julia 1e400,0", "from -1e6 to 1e6"),
        ("--span 1e-9 --precision float", "too small for --precision float"),
        ("--frames 3 --to-span 1e-20 --precision double", "too small for --precision double"),
        ("--span 1e-400 --precision perturbation", "too small for --precision perturbation"),
        ("--frames 3", "--to-span"),
        ("--to-span 1", "--frames"),
        ("--view 2 --span 1", "--view"),
        ("--precision double", "--center"),
        ("--aa 2 --method 1", "--method"),
        ("--palette lava", "ember"),
    ],
)
def test_refusals(cpu, words, message):
    assert message in cpu.refusal("mandel", *words.split(), status=2)
