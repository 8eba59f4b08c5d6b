"""add, subtract, multiply, divide, cast and project, against NumPy; and what takes int32 and float32."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import assert_same, noise, to_pam, transform

OPERATORS = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide}
TYPES = [np.uint8, np.uint16, np.int16, np.int32, np.float32]
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def samples(dtype, shape=(23, 37, 3), seed=0):
    """Half of them are small, so that zeros, halves and products within the range all occur."""
    random = np.random.default_rng(seed)
    if dtype == np.float32:
        values = random.normal(0, 300, shape).astype(dtype)
        values.flat[seed % 5 :: 61] = np.resize([np.nan, np.inf, -np.inf, -0.0], values.flat[seed % 5 :: 61].size)
    else:
        values = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    return np.where(random.random(shape) < 0.5, random.integers(0, 9, shape).astype(dtype), values)


def saved(name, values):
    np.save(name, values)
    return f"{name}.npy"


def narrowed(reals, dtype):
    if dtype == np.float32:
        return reals.astype(dtype)
    return np.rint(np.nan_to_num(reals)).clip(np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def assert_identical(actual, expected):
    assert actual.dtype == expected.dtype
    assert_same(actual, expected)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("name", OPERATORS)
def test_arithmetic_with_an_image_of_any_type_or_a_number(gpuimg, name, dtype):
    a = samples(dtype)
    saved("a", a)
    for b in [samples(other, seed=1) for other in TYPES] + [samples(dtype, (23, 37, 1), 2)]:
        expected = narrowed(OPERATORS[name](a.astype(float), b), dtype)
        assert_identical(gpuimg.array(name, saved("b", b), "a.npy"), expected)
    for number in 2, -7, 0.1, 1e6:
        reals = a if dtype == np.float32 else a.astype(float)
        expected = narrowed(OPERATORS[name](reals, reals.dtype.type(number)), dtype)
        assert_identical(gpuimg.array(name, number, "a.npy"), expected)


def test_every_quotient_of_bytes_and_those_nearest_to_a_half_at_16_bits(gpuimg):
    a, b = np.indices((256, 256)).astype(np.uint8)
    assert_identical(gpuimg.array("divide", saved("b", b), saved("a", a)), narrowed(a / b, np.uint8))
    b = np.tile(np.arange(1, 30000, dtype=np.uint16), (3, 1))
    a = ((65534 // b - 0.5) * b + [[-0.5], [0], [0.5]]).astype(np.uint16)
    assert_identical(gpuimg.array("divide", saved("b", b), saved("a", a)), narrowed(a / b, np.uint16))


def test_arithmetic_clips_at_the_maxval_and_follows_the_bands(gpuimg):
    a, b = noise(1001, 701, 1, 4095), noise(1001, 701, 1, 1000, 1)
    Path("b.pam").write_bytes(to_pam(b, 1000))
    assert_same(transform(gpuimg, "add b.pam", a, 4095), np.minimum(a + b, 4095))


@pytest.mark.parametrize("dtype", TYPES + [np.int64])
def test_cast_keeps_values_or_maps_a_range(gpuimg, dtype):
    values = samples(dtype)
    saved("in", values)
    for target, top in (np.uint8, 255), (np.uint16, 65535), (np.int32, None), (np.float32, 1):
        name, reals = target.__name__, values.astype(float)
        assert_identical(gpuimg.array("cast", name, "in.npy"), narrowed(reals, target))
        if top:
            expected = narrowed((reals + 3) * top / 102, target)
            assert_identical(gpuimg.array("cast", name, "--range", "-3,99", "in.npy"), expected)


def test_cast_keeps_the_values_of_12_bits(cpu):
    pixels = noise(9, 7, 1, 4095)
    assert_same(cpu.array("cast", "uint16", data=to_pam(pixels, 4095)), pixels[..., 0])


@pytest.mark.parametrize("dtype, channels", [(np.float32, 1), (np.int16, 2), (np.float32, 3), (np.int32, 4)])
def test_wide_samples_go_through_the_ops_that_only_move_pixels(gpuimg, dtype, channels):
    a = samples(dtype, (70, 45, channels))
    saved("a", a)
    results = {
        "reflect -v": a[:, ::-1],
        "rotate 90": np.rot90(a, -1),
        "transpose": a.swapaxes(0, 1),
        "crop 9x8+3+2": a[2:10, 3:12],
        "enlarge 2x3": a.repeat(2, 1).repeat(3, 0),
        "pad 3": np.pad(a, [(3, 3), (3, 3), (0, 0)]),
        "extent 50x4 --gravity northwest": np.pad(a[:4], [(0, 0), (0, 5), (0, 0)]),
        f"extract {channels - 1}": a[..., -1:],
        "append --across --gap 1 a.npy": np.hstack([a, np.zeros_like(a[:, :1]), a]),
    }
    for words, expected in results.items():
        assert_identical(np.atleast_3d(gpuimg.array(*words.split(), "a.npy")), expected)


def projected(how, stack):
    if how == "mean":
        return narrowed(stack.mean(0, float), stack.dtype)
    if how == "median":
        return np.where(np.isnan(stack).any(0), stack.max(0), np.sort(stack, 0)[len(stack) // 2])
    return getattr(stack, how)(0)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("how", ["min", "max", "mean", "median"])
def test_project_takes_all_pages_of_all_files(gpuimg, how, dtype):
    for pages_by_file in [1], [1, 1], [1] * 9, [2, 11, 1, 6]:
        stack = np.array([samples(dtype, (23, 37), seed) for seed in range(sum(pages_by_file))])
        names = [f"{i}.tif" for i in range(len(pages_by_file))]
        for name, pages in zip(names, np.split(stack, np.cumsum(pages_by_file))):
            tifffile.imwrite(name, pages, photometric="minisblack")
        assert_identical(gpuimg.array("project", how, *names), projected(how, stack))


def test_ops_come_before_and_after_a_projection(gpuimg):
    stack = np.array([noise(31, 17, 3, seed=seed) for seed in range(6)])
    words = "cast float32 then project mean then multiply 6 then cast uint16".split()
    assert_same(gpuimg.array(*words, data=b"".join(map(to_pam, stack))), stack.sum(0))


@pytest.mark.parametrize("how", ["max", "mean"])
def test_a_projection_holds_only_a_few_planes(cpu, how):
    plane = to_pam(noise(512, 512, 1, 65535))
    Path("plane.pam").write_bytes(plane)
    Path("stack.pam").write_bytes(plane * 100)
    alone = cpu.peak_kb("project", how, "plane.pam")
    for inputs in ["stack.pam"], ["plane.pam"] * 100:
        assert cpu.peak_kb("project", how, "--threads", 2, *inputs) - alone < 30 * len(plane) / 1024


@pytest.mark.parametrize(
    "words, status, message",
    [
        ("add small.npy gray.npy", 1, "gray.npy: it is 5x4 and small.npy is 3x2"),
        ("add rgb.npy gray.npy", 1, "rgb.npy has 3 channels"),
        ("add missing gray.npy", 1, "missing: No such file"),
        ("divide 0 gray.npy", 2, "divide by zero"),
        ("cast uint8 --range 5,5 gray.npy", 2, "LO must be below HI"),
        ("cast uint8 --range 5 gray.npy", 2, "two numbers"),
        ("cast int32 --range 0,5 gray.npy", 2, "not to int32"),
        ("project max gray.npy small.npy gray.npy", 1, "small.npy: project needs planes that are alike"),
        ("project mean gray.npy float.npy", 1, "of float32, and the first is 5x4 with 1 channel of uint8"),
        ("blur 1 float.npy", 1, "not of float32; cast it first"),
        ("rotate 10 float.npy", 1, "not of float32; cast it first"),
        ("pad 1 --color red float.npy", 1, "padded with 0"),
        ("append --down gray.npy float.npy", 1, "gray.npy and float.npy differ in type"),
        ("composite float.npy gray.npy", 1, "float.npy: composite takes an image of uint8 or uint16"),
        ("cast int32 then threshold 3 gray.npy", 1, "not of int32; cast it first"),
    ],
)
def test_refusals(cpu, words, status, message):
    for name, shape in ("gray", (4, 5)), ("small", (2, 3)), ("rgb", (4, 5, 3)):
        saved(name, np.zeros(shape, np.uint8))
    saved("float", np.zeros((4, 5), np.float32))
    complaint = cpu.refusal(*words.split(), "--format", "npy", status=status)
    assert message in complaint and complaint.count("\n") == 1
