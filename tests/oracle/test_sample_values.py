"""Samples that are measurements or labels keep their values, and stacks pass through npy."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import all_from_pam, assert_same, noise, read, to_pam
from PIL import Image

LOADERS = {"npy": np.load, "tif": tifffile.imread, "png": lambda path: np.array(Image.open(path))}


@pytest.mark.parametrize("name", LOADERS)
@pytest.mark.parametrize("maxval", [15, 4095])
def test_unscaled(cpu, name, maxval):
    pixels = noise(37, 23, 1, maxval)
    done = cpu.run("convert", "-", f"out.{name}", data=to_pam(pixels, maxval))
    assert (done.returncode, b"--unscaled" in done.stderr) == (0, name != "png")
    cpu("convert", "--unscaled", "-", f"out.{name}", data=to_pam(pixels, maxval))
    assert_same(LOADERS[name](f"out.{name}"), pixels[..., 0])


@pytest.mark.parametrize("words", ["--compression jpeg out.tif", "--compression g4 out.tif", "--colors 16 out.png"])
def test_unscaled_is_refused_where_the_samples_would_change(cpu, words):
    message = cpu.refusal("convert", "--unscaled", "-", *words.split(), data=to_pam(noise(9, 5, 1, 4095), 4095))
    assert "changes the samples, so it cannot go with --unscaled" in message


@pytest.mark.parametrize("name, options", [("png", {"bits": 4, "transparency": 0}), ("tif", {}), ("bmp", {})])
def test_indices(cpu, name, options):
    labels = noise(37, 23, 1, 11)
    image = Image.fromarray(labels[..., 0], "P")
    image.putpalette(noise(12, 1, 3).tobytes())
    image.save(f"in.{name}", **options)
    assert_same(read(cpu, f"in.{name}", "--indices"), labels)


@pytest.mark.parametrize("dtype, order", [("u1", "C"), (">i2", "C"), ("f4", "F")])
@pytest.mark.parametrize("shape", [(5, 7, 9), (3, 7, 2), (4, 7, 9, 3)])
def test_an_npy_stack_goes_to_tiff_pages_and_back(cpu, shape, dtype, order):
    stack = np.asarray(np.random.default_rng(0).integers(-99, 99, shape), dtype, order)
    np.save("in.npy", stack)
    cpu("convert", "--stack", "-", "pages.tif", data=Path("in.npy").read_bytes())
    assert_same(np.array([page.asarray() for page in tifffile.TiffFile("pages.tif").pages]), stack)
    cpu("convert", "pages.tif", "out.npy")
    assert_same(np.load("out.npy"), stack)
    assert_same(cpu.array("convert", "--stack", "--page", 2, "in.npy"), stack[2])


def test_what_one_npy_cannot_hold(cpu):
    small, large = to_pam(noise(9, 7, 1)), to_pam(noise(9, 8, 1))
    assert "differs" in cpu.refusal("convert", "-", "out.npy", data=small + large)
    assert "stream" in cpu.refusal("convert", "--format", "npy", data=small + small)
    assert not list(Path().iterdir())


def test_an_empty_file_named_as_a_picture_is_no_list(cpu):
    for name in "empty.png", "empty.txt":
        Path(name).touch()
    assert "empty" in cpu.refusal("sum", "empty.png").replace("empty.png", "")
    assert cpu("sum", "empty.txt") == b"0\n"


def test_a_band_of_data_stays_one_through_a_pipe(cpu):
    tifffile.imwrite("in.tif", noise(9, 7, 4), photometric="rgb", extrasamples=["unspecified"])
    stream = cpu("convert", "in.tif")
    assert b"RGB_DATA" in stream
    assert_same(*all_from_pam(cpu("convert", data=stream)), noise(9, 7, 4))
