"""The recipes in docs/measurement.md give the right answers, as they are written there."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import SAMPLES, noise, photo
from PIL import Image
from scipy import ndimage

PAGE = SAMPLES.parent / "docs/measurement.md"
pytestmark = pytest.mark.skipif(not PAGE.exists(), reason="docs/ is missing")


def follow(gpuimg, heading):
    script = re.search(rf"^### {heading}.*?^```sh\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)[1]
    return subprocess.check_output(["bash", "-eo", "pipefail", "-c", script], env=gpuimg.environment(), text=True)


def test_flat_field_correction_takes_the_shading_out(gpuimg):
    random = np.random.default_rng(0)
    shading, offset = np.linspace(0.4, 1, 64) * np.ones((48, 1)), random.integers(90, 120, (48, 64))
    specimen = random.uniform(0, 4000, (12, 48, 64))
    for name, light in ("darks", np.zeros((5, 1, 1))), ("flats", np.full((5, 1, 1), 3000)), ("stack", specimen):
        tifffile.imwrite(f"{name}.tif", np.rint(light * shading + offset).astype(np.uint16), photometric="minisblack")
    follow(gpuimg, "Flat-field")
    projection = tifffile.imread("projection.tif")
    np.testing.assert_allclose(projection, specimen.max(0) * shading.mean(), rtol=1e-3)
    np.testing.assert_array_equal(Image.open("preview.png"), np.rint(projection.astype(float) * 255 / 4095))


def test_the_objects_are_counted_and_measured(gpuimg):
    Path("samples").symlink_to(SAMPLES)
    assert follow(gpuimg, "Counting") == "9\n"
    labels, objects = tifffile.imread("labels.tif"), np.genfromtxt("objects.csv", delimiter=",", names=True)
    np.testing.assert_array_equal(labels, ndimage.label(labels, np.ones((3, 3)))[0])
    np.testing.assert_array_equal(objects["area"], np.bincount(labels.ravel())[1:])
    centres = ndimage.center_of_mass(labels > 0, labels, range(1, 10))
    np.testing.assert_allclose(np.transpose([objects["centroid_y"], objects["centroid_x"]]), centres)


def test_the_training_set_is_cleaned(gpuimg):
    os.makedirs("photos/more")
    Image.fromarray(photo(300, 240)).save("photos/a.jpg")
    Image.fromarray(noise(40, 90, 4)).save("photos/more/b.png")
    Image.fromarray(noise(250, 230, 1, 65535)[..., 0]).save("photos/c.png")
    Path("photos/cut.jpg").write_bytes(Path("photos/a.jpg").read_bytes()[:2000])
    assert follow(gpuimg, "Cleaning") == "1 bad files\n"
    assert sorted(os.listdir("clean")) == ["a.png", "b.png", "c.png"]
    pixels = np.array([np.array(Image.open(path)) for path in Path("clean").iterdir()]) / 255
    assert pixels.shape == (3, 224, 224, 3)
    stats = json.loads(Path("normalisation.json").read_text())
    np.testing.assert_allclose(stats["mean"], pixels.mean((0, 1, 2)), rtol=1e-6)
    np.testing.assert_allclose(stats["deviation"], pixels.std((0, 1, 2)), rtol=1e-6)
