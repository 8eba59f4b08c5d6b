"""append against ImageMagick, and montage and merge against NumPy."""

import os
from pathlib import Path

import numpy as np
import pytest
from images import LAYOUTS, as_rgba16, assert_same, from_pam, magick, noise, to_pam, transform_all

SIZES = [(37, 20), (8, 31), (700, 3), (1, 1), (22, 30)]


@pytest.fixture(params=["cpu", "shim", "gpu"])
def any_device(request, on_device):
    return on_device(request.param)


def save(images, names=None):
    names = names or [f"{index}.pam" for index in range(len(images))]
    for name, pixels in zip(names, images):
        Path(name).write_bytes(to_pam(pixels))
    return names


def collect(gpuimg, words, images, names=None, **variables):
    return from_pam(gpuimg(*words.split(), "--format", "pam", "--", *save(images, names), **variables))


@pytest.mark.parametrize("gravity", ["northwest", "center", "southeast"])
@pytest.mark.parametrize("ours, theirs", [("--across", "+append"), ("--down", "-append")])
def test_append_equals_imagemagick(any_device, ours, theirs, gravity):
    # ImageMagick 6 rounds each half by itself, so the sizes are even.
    images = [noise(2 * width, 2 * height, 3, seed=width) for width, height in SIZES]
    actual = collect(any_device, f"append {ours} --gravity {gravity} --background #4080c1", images)
    data = magick(*save(images), "-background", "#4080c1", "-gravity", gravity, theirs, "-depth", 8, "pam:-")
    assert_same(actual, from_pam(data))


def test_append_holds_the_channels_and_depth_of_every_image(any_device):
    images = [noise(5, 4, 1), noise(6, 4, 3, 65535), noise(7, 4, 2)]
    gap = np.zeros((4, 2, 4))
    expected = np.hstack([part for image in images for part in (as_rgba16(image), gap)][:-1])
    assert_same(collect(any_device, "append --across --gap 2 --background none", images), expected)


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
@pytest.mark.parametrize("option, columns", [("", 3), ("--columns 2", 2), ("--columns 7", 7)])
def test_montage_centres_each_image_in_its_cell(any_device, option, columns, channels, maxval):
    images = [noise(*size, channels, maxval) for size in SIZES]
    expected = np.full((-(-5 // columns) * 34 - 3, columns * 703 - 3, channels), maxval)
    for index, (width, height) in enumerate(SIZES):
        x, y = index % columns * 703 + (700 - width) // 2, index // columns * 34 + (31 - height) // 2
        expected[y : y + height, x : x + width] = images[index]
    assert_same(collect(any_device, f"montage {option} --gap 3", images, GPUIMG_BAND_ROWS="13"), expected)


@pytest.mark.parametrize("background, color", [("white", "black"), ("navy", "white")])
def test_labels_are_the_files_names_as_plain_text(cpu, background, color):
    os.mkdir("folder")
    names, images = ["folder/<b>a&b.pam", "Ελλάδα 100%d.pam", "@x"], [noise(150, 10, 3, seed=i) for i in range(3)]
    sheet = collect(cpu, f"montage --columns 2 --label --background {background}", images, names)
    for index, (name, image) in enumerate(zip(names, images)):
        cell = np.hsplit(np.vsplit(sheet, 2)[index // 2], 2)[index % 2]
        assert_same(cell[:10], image)
        words = ["text", Path(name).name, "--size", 12, "--gravity", "center", "--color", color]
        assert_same(cell[10:], transform_all(cpu, words, [np.full_like(cell[10:], sheet[-1, -1])])[0])


def test_any_name_stays_below_its_own_image(cpu):
    names, image = ["long " * 40, "two\nlines", "caf\udce9"], noise(60, 10, 1)
    sheet = collect(cpu, "montage --columns 3 --gap 4 --label", [image] * 3, names)
    assert sheet.shape == collect(cpu, "montage --columns 3 --gap 4 --label", [image] * 3).shape
    assert (sheet[:, 60:64] == 255).all() and all((sheet[10:, x : x + 60] < 99).any() for x in (0, 64, 128))


def test_a_bad_input_is_named_and_no_sheet_is_written(cpu):
    names = save([noise(9, 9, 3)] * 4)
    Path(names[2]).write_bytes(to_pam(noise(9, 9, 3))[:-5])
    assert "2.pam: " in cpu.refusal("montage", "--to", "sheet.png", *names)
    assert not Path("sheet.png").exists()


def test_a_montage_holds_only_the_thumbnails(cpu):
    cpu("init", "2000x2000", "large.pgm")
    words = "thumbnail 40x40 then montage --threads 2 --to sheet.pgm".split()
    assert cpu.peak_kb(*words, *["large.pgm"] * 50) < 50_000


@pytest.mark.parametrize("channels, maxval", [layout for layout in LAYOUTS if layout[0] > 1])
def test_merge_makes_channels(any_device, channels, maxval):
    pixels = noise(131, 37, channels, maxval)
    assert_same(collect(any_device, "merge", np.dsplit(pixels, channels), GPUIMG_BAND_ROWS="7"), pixels)


def test_merge_takes_the_largest_maxval(gpuimg):
    narrow, wide = noise(9, 9, 1), noise(9, 9, 1, 65535)
    assert_same(collect(gpuimg, "merge", [narrow, wide]), np.dstack([narrow.astype(int) * 257, wide]))


@pytest.mark.parametrize(
    "shapes, message",
    [
        ([(9, 9, 1)], "2 to 4 gray images, not 1"),
        ([(9, 9, 1)] * 5, "2 to 4 gray images, not 5"),
        ([(9, 9, 1), (9, 8, 1)], "1.pam: it is 9x8 and 0.pam is 9x9"),
        ([(9, 9, 3), (9, 9, 1)], "0.pam: it has 3 channels"),
    ],
)
def test_merge_refuses_what_makes_no_image(cpu, shapes, message):
    assert message in cpu.refusal("merge", *save([noise(*shape) for shape in shapes]))
