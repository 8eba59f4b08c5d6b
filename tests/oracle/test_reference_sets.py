"""PngSuite, BMP Suite and the EXIF orientation examples, from the folder that REFERENCE_IMAGES names."""

import os
from pathlib import Path

import numpy as np
import pytest
from images import assert_magick_agrees, assert_same, read
from PIL import Image, ImageOps


def files(pattern):
    folder = os.environ.get("REFERENCE_IMAGES")
    if not folder:
        return [pytest.param(None, marks=pytest.mark.skip("REFERENCE_IMAGES is not set"))]
    return [pytest.param(path.resolve(), id=path.name) for path in sorted(Path(folder).glob(pattern))]


@pytest.mark.parametrize("path", files("pngsuite/*.png"))
def test_pngsuite(cpu, path):
    assert_magick_agrees(read(cpu, path, "--no-auto-orient"), path)


@pytest.mark.parametrize("path", files("bmpsuite/*.bmp"))
def test_bmp_suite(cpu, path):
    # Decoders widen 5- and 6-bit channels in different ways.
    assert_magick_agrees(read(cpu, path), path, levels=1 if path.name.startswith("rgb16") else 0)


@pytest.mark.parametrize("path", files("exif-orientation/*.jpg"))
def test_exif_orientation(cpu, path):
    assert_same(read(cpu, path), np.array(ImageOps.exif_transpose(Image.open(path))))
