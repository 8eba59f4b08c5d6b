"""sum, scan, compact and sort against NumPy."""

import io
import json
import math

import numpy as np
import pytest
from images import LAYOUTS, assert_same, noise, photo, to_pam, transform

INTEGERS = [np.uint8, np.uint16, np.int32, np.int64]
LENGTHS = [0, 1, 2, 1000, 200003]
SUM_METHODS = "shared-interleaved shared-interleaved-shift shared-sequential global-interleaved global-sequential cub"


def to_npy(array):
    data = io.BytesIO()
    np.save(data, array)
    return data.getvalue()


def numbers(dtype, length):
    random = np.random.default_rng(length)
    if dtype == np.float32:
        values = (random.normal(size=length) * 10.0 ** random.integers(-5, 6, length)).astype(dtype)
    else:
        limits = np.iinfo(dtype)
        values = random.integers(max(limits.min, -(2**44)), min(limits.max, 2**44), length, dtype, endpoint=True)
    return values * (random.random(length) < 0.6)


def assert_identical(actual, expected):
    assert (actual.dtype, actual.shape, actual.tobytes()) == (expected.dtype, expected.shape, expected.tobytes())


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_arrays(gpuimg, dtype, length):
    values = numbers(dtype, length)
    data, sums = to_npy(values), np.cumsum(values, dtype=np.int64)
    assert int(gpuimg("sum", data=data)) == sum(values.tolist())
    assert_identical(gpuimg.array("scan", "--inclusive", data=data), sums)
    assert_identical(gpuimg.array("scan", data=data), sums - values)
    assert_identical(gpuimg.array("compact", data=data), values[values != 0])
    assert_identical(gpuimg.array("sort", "--threads", 3, data=data), np.sort(values))


@pytest.mark.parametrize("length", LENGTHS)
def test_float_arrays(gpuimg, cpu, length):
    values = numbers(np.float32, length)
    total = gpuimg("sum", data=to_npy(values))
    assert total == cpu("sum", "--threads", 5, data=to_npy(values), GPUIMG_BAND_ROWS="7", GPUIMG_ISA="plain")
    assert abs(float(total) - math.fsum(values)) <= 1e-14 * math.fsum(abs(values))
    special = np.append(values, np.array([np.nan, -np.nan, np.inf, -np.inf, -0.0, 0.0, 1e-45], np.float32))
    assert_same(gpuimg.array("sort", data=to_npy(special)), np.sort(special))
    assert_identical(gpuimg.array("compact", data=to_npy(special)), special[special != 0])
    printed = gpuimg("convert", data=to_npy(special[-300:])).decode().split()
    assert_same(np.array(printed, np.float32), special[-300:])


@pytest.mark.parametrize("method", SUM_METHODS.split())
@pytest.mark.parametrize("device", ["shim", "gpu"])
def test_float_methods_stay_within_their_stated_error(on_device, device, method):
    values = numbers(np.float32, 30000).reshape(100, 100, 3)
    sums = json.loads(on_device(device)("sum", "--channels", "--json", "--method", method, data=to_npy(values)))["sums"]
    assert (abs(sums - values.sum((0, 1), float)) <= 1e-5 * abs(values).sum((0, 1), float)).all()


@pytest.mark.parametrize("device, method", [("cpu", "default"), ("shim", "default"), ("shim", "split")])
@pytest.mark.parametrize("dtype, bits", [(np.uint8, 3), (np.uint16, 9), (np.int32, 11), (np.int64, 17)])
def test_sort_by_the_lowest_bits_is_stable(on_device, device, method, dtype, bits):
    values = numbers(dtype, 300)
    done = on_device(device).run("sort", "--bits", bits, "--method", method, data=to_npy(values))
    assert list(map(int, done.stdout.split())) == sorted(values.tolist(), key=lambda value: value % 2**bits)


@pytest.mark.parametrize("method", ["shared", "shared-padded"])
@pytest.mark.parametrize("block", [32, 1024])
@pytest.mark.parametrize("device", ["shim", "gpu"])
def test_scans_in_shared_memory_with_several_rounds_of_tiles(on_device, device, method, block):
    values = numbers(np.int32, 64 * 64 + 1)
    sums = on_device(device).array("scan", "--inclusive", "--method", method, "--block", block, data=to_npy(values))
    assert_identical(sums, np.cumsum(values, dtype=np.int64))


def test_sums_past_64_bits_are_exact_and_scans_refused(gpuimg):
    big = 2**63 - 1
    assert int(gpuimg("sum", data=f"{big} {big} {big}".encode())) == 3 * big
    assert int(gpuimg("sum", data=f"{-big - 1} {-big}".encode())) == -2 * big - 1
    assert gpuimg("scan", data=f"{big} 1".encode()).split() == [b"0", str(big).encode()]
    assert "overflows int64" in gpuimg.refusal("scan", "--inclusive", data=f"{big} 1".encode())
    assert "overflows int64" in gpuimg.refusal("scan", data=f"{big} 1 -5 0".encode())


def test_a_float_sum_that_is_not_finite_is_null_in_json(cpu):
    data = to_npy(np.array([np.inf, 1], np.float32))
    assert (cpu("sum", data=data), json.loads(cpu("sum", "--json", data=data))["sum"]) == (b"inf\n", None)


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_images(gpuimg, channels, maxval):
    pixels = noise(331, 203, channels, maxval) * (noise(331, 203, 1, 1, seed=1))
    data = to_pam(pixels)
    assert_same(gpuimg.array("scan", "--inclusive", data=data), np.cumsum(pixels))
    assert_identical(gpuimg.array("compact", data=data), pixels[pixels != 0])
    y, x = np.nonzero(pixels.any(axis=2))
    header, *rows = gpuimg("compact", "--coords", data=data).decode().splitlines()
    assert header == ["x,y,value", "x,y,value,alpha", "x,y,r,g,b", "x,y,r,g,b,alpha"][channels - 1]
    assert_same(np.loadtxt(rows, delimiter=","), np.column_stack([x, y, pixels[y, x]]))
    assert_same(gpuimg.array("compact", "--coords", data=data), np.column_stack([x, y, pixels[y, x]]))
    order = np.argsort(transform(gpuimg, "gray", pixels)[..., 0].ravel(), kind="stable")
    assert_same(transform(gpuimg, "sort", pixels), pixels.reshape(-1, channels)[order].reshape(pixels.shape))


def test_chains_equal_pipes(gpuimg):
    data = to_pam(photo(name="camera.pgm") // 64)
    piped = gpuimg("scan", data=gpuimg("sort", data=gpuimg("compact", data=data)))
    assert gpuimg(*"compact then sort then scan".split(), data=data) == piped
    assert json.loads(gpuimg(*"compact then info --json".split(), data=data))["length"] == len(piped.split())
    assert gpuimg(*"init 5x5 then compact then sort then sum".split()) == b"0\n"


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["3 -1 +2 007", "3\r\n-1\r\n2\r\n7\r\n", "\n\t3\n\n -1 2\f7  "])
def test_text_as_people_save_it(cpu, text, encoding):
    assert cpu("sort", data=text.encode(encoding)) == b"-1\n2\n3\n7\n"


def test_empty_text_is_an_empty_list(gpuimg):
    assert [gpuimg(op, data=b"") for op in ("sum", "scan", "compact", "sort")] == [b"0\n", b"", b"", b""]


def test_csv_keeps_the_rows_of_an_array(cpu):
    assert cpu("sort", "--format", "csv", data=to_npy(np.array([[4, -3], [2, 1]], np.int32))) == b"-3,1\n2,4\n"


@pytest.mark.parametrize(
    "words, data, message",
    [
        ("sum", b"1 2\n3 4.5\n", "line 2: '4.5' is not an integer"),
        ("sort", b"1\r\n\r\n1,2", "line 3: '1,2' is not an integer"),
        ("scan", b"-", "line 1: '-' is not an integer"),
        ("compact", b"9223372036854775808", "line 1: '9223372036854775808' does not fit int64"),
        ("sum", b"<html>", "an HTML page"),
        ("sum", b"\1\2\3\4" * 9, "not an image"),
        ("sum --max-pixels 2", b"1 2 3 4", "--max-pixels"),
        ("sum", to_npy(np.zeros(3)), "float64"),
        ("scan", to_npy(np.zeros(3, np.float32)), "not float32"),
        ("compact --coords", to_npy(np.zeros(3, np.float32)), "not float32"),
        ("sort --bits 8", to_npy(np.zeros(3, np.float32)), "not float32"),
        ("scan then reflect -h", b"1", "not a list of int64"),
        ("scan --format png", b"1", "png cannot hold an array of int64"),
    ],
)
def test_refusals(cpu, words, data, message):
    assert message in cpu.refusal(*words.split(), data=data)
