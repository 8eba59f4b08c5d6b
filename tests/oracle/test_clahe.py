"""clahe, against OpenCV's method written out in NumPy."""

import numpy as np
import pytest
from images import assert_close, assert_same, noise, photo, transform


def curve(tile, maxval, clip):
    counts = np.bincount(tile.ravel(), minlength=maxval + 1)
    if clip:
        counts = np.minimum(counts, max(int(clip * tile.size / len(counts)), 1))
        each, rest = divmod(tile.size - counts.sum(), len(counts))
        counts += each
        counts[:: len(counts) // max(rest, 1)][:rest] += 1
    return np.rint(counts.cumsum().astype(np.float32) * (np.float32(maxval) / np.float32(tile.size)))


def neighbours(length, side, tiles):
    place = np.arange(length) / side - 0.5
    first = np.floor(place).astype(int)
    return (first.clip(0), 1 - (place - first)), ((first + 1).clip(0, tiles - 1), place - first)


def clahe(plane, maxval, across, down, clip):
    height, width = plane.shape
    padded = plane
    if width % across or height % down:
        padded = np.pad(plane, [(0, down - height % down), (0, across - width % across)], "reflect")
    tiles = [np.hsplit(row, across) for row in np.vsplit(padded, down)]
    curves = np.array([[curve(tile, maxval, clip) for tile in row] for row in tiles])
    return sum(
        curves[rows[:, None], columns, plane] * np.outer(row_shares, column_shares)
        for rows, row_shares in neighbours(height, len(padded) // down, down)
        for columns, column_shares in neighbours(width, padded.shape[1] // across, across)
    )


@pytest.mark.parametrize("maxval", [255, 100, 4095, 65535])
@pytest.mark.parametrize(
    "width, height, across, down, clip",
    [(320, 256, 8, 8, 2), (301, 96, 8, 8, 2), (350, 331, 1, 1, 40), (131, 97, 3, 5, 0), (5, 3, 8, 8, 2)],
)
def test_clahe_follows_opencv(gpuimg, width, height, across, down, clip, maxval):
    pixels = photo(width, height, "camera.pgm").astype(int) * maxval // 256 + noise(width, height, 1, maxval // 256)
    options = "" if (across, down, clip) == (8, 8, 2) else f"--tiles {across}x{down} --clip {clip}"
    actual = transform(gpuimg, f"clahe {options}", pixels, maxval)
    assert_close(actual[..., 0], clahe(pixels[..., 0], maxval, across, down, clip), 0.52)


def test_each_colour_is_equalised_alone_and_alpha_is_kept(gpuimg):
    pixels = np.dstack([photo(), noise(131, 97, 1)])
    expected = [transform(gpuimg, "clahe", pixels[..., [c]]) for c in range(3)] + [pixels[..., 3]]
    assert_same(transform(gpuimg, "clahe", pixels), np.dstack(expected))


def test_too_many_tiles_are_refused(cpu):
    assert "counts tiles, not pixels" in cpu.refusal("clahe", "--tiles", "2000x2", status=2)
    assert "fewer --tiles" in cpu.refusal("clahe", "--tiles", "100", data=b"P2 1 1 65535 0\n")
