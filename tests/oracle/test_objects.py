"""label and regions, against SciPy."""

import json

import numpy as np
import pytest
from images import assert_same, to_pam
from scipy import ndimage

STRUCTURES = {4: None, 8: np.ones((3, 3))}


def speckle(width, height, density):
    return np.random.default_rng(width).random((height, width)) < density


def comb(width, height):
    """Teeth that only the last row joins, across every thread's strip."""
    mask = np.zeros((height, width), bool)
    mask[:, ::2] = mask[-1] = True
    return mask


MASKS = {
    "sparse": speckle(333, 411, 0.41),
    "dense": speckle(320, 411, 0.59),
    "blobs": ndimage.gaussian_filter(speckle(515, 300, 0.5) * 1.0, 6) > 0.5,
    "comb": comb(130, 1100),
    "checkerboard": np.indices((65, 97)).sum(0) % 2 == 0,
    "column": speckle(1, 900, 0.7),
    "row": speckle(900, 1, 0.7),
    "empty": np.zeros((5, 64), bool),
    "full": np.ones((5, 64), bool),
}


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("name", MASKS)
def test_label_equals_scipy(gpuimg, name, connectivity):
    np.save("mask", MASKS[name].astype(np.uint8) * 128)
    labels = gpuimg.array("label", "--connectivity", connectivity, "--threads", 3, "mask.npy")
    assert labels.dtype == np.int32
    assert_same(labels, ndimage.label(MASKS[name], STRUCTURES[connectivity])[0])


def test_any_sample_but_alpha_makes_a_pixel_count(gpuimg):
    mask = speckle(70, 40, 0.4)
    expected = ndimage.label(mask, STRUCTURES[8])[0]
    pixels = np.dstack([mask * 0, mask * 256, mask * 0, np.full(mask.shape, 65535)])
    assert_same(gpuimg.array("label", data=to_pam(pixels, 65535)), expected)
    np.save("floats", np.where(mask, 1e-30, -0.0).astype(np.float32))
    assert_same(gpuimg.array("label", "floats.npy"), expected)


def measured(labels):
    rows = []
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        if box:
            (ys, xs), inside = box, labels[box] == label
            y, x = ndimage.center_of_mass(inside)
            sides = xs.stop - xs.start, ys.stop - ys.start
            rows.append([label, inside.sum(), xs.start, ys.start, *sides, xs.start + x, ys.start + y])
    return np.array(rows)


@pytest.mark.parametrize("name, connectivity", [("blobs", 8), ("comb", 8), ("checkerboard", 4)])
def test_regions_equal_scipy(gpuimg, name, connectivity):
    np.save("mask", MASKS[name].astype(np.uint8))
    expected = measured(ndimage.label(MASKS[name], STRUCTURES[connectivity])[0])
    text = gpuimg("regions", "--connectivity", connectivity, "mask.npy")
    np.testing.assert_allclose(np.loadtxt(text.splitlines(), ndmin=2), expected, rtol=1e-12)
    assert gpuimg("label", "--connectivity", connectivity, "then", "regions", "mask.npy") == text


def test_regions_take_int32_as_labels_even_where_they_touch(gpuimg):
    labels = np.array([[0, 7, 7], [2, 2, 7], [7, 0, 0]], np.int32)
    np.save("labels", labels)
    report = json.loads(gpuimg("regions", "--json", "labels.npy"))
    assert list(report["regions"][0]) == "label area x y width height centroid_x centroid_y".split()
    assert report["count"] == 2 and [list(row.values()) for row in report["regions"]] == measured(labels).tolist()
    for bad in -1, 2**31 - 1:
        np.save("labels", np.array([[1, bad]], np.int32))
        assert f"{bad} cannot be one" in gpuimg.refusal("regions", "labels.npy")


def test_an_image_without_objects_has_no_rows(cpu):
    assert cpu("init", "9x9", "then", "regions") == b""
    assert json.loads(cpu("init", "9x9", "then", "regions", "--json")) == {"regions": [], "count": 0}
