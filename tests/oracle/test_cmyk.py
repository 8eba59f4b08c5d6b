"""A CMYK file with a profile gives the colours that Little CMS gives, through Pillow."""

import io

import numpy as np
import pytest
from images import assert_close, assert_same, from_pam, noise, photo
from PIL import Image, ImageCms
from profiles import ADOBE, gamma, matrix_profile, profile, table


def inks_to_lab(inks):
    """A press whose colours are far from the products of its inks."""
    lightness = 0.95 - inks @ [0.15, 0.2, 0.05, 0.4]
    return np.column_stack([lightness, 0.5 + inks @ [[-0.06, -0.08], [0.1, 0], [-0.02, 0.1], [0, 0]]])


PRESS = profile(b"CMYK", {b"A2B0": table(inks_to_lab, 5, inputs=4)}, b"Lab ", b"prtr")


def cmyk_file(kind, icc):
    file = io.BytesIO()
    Image.fromarray(np.dstack([photo(300, 40), noise(300, 40, 1)]), "CMYK").save(file, kind, icc_profile=icc)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_goes_through_its_profile(cpu, kind):
    data = cmyk_file(kind, PRESS)
    expected = ImageCms.profileToProfile(
        Image.open(io.BytesIO(data)), io.BytesIO(PRESS), ImageCms.createProfile("sRGB"), 1, "RGB"
    )
    for op in ["convert"], ["profile", "srgb"]:
        assert_close(from_pam(cpu(*op, "--format", "pam", data=data)), np.array(expected), 1)
    assert "icc_profile" not in Image.open(io.BytesIO(cpu("convert", "--format", "jpeg", data=data))).info


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_without_a_usable_profile_the_inks_are_multiplied(cpu, kind):
    words = "convert", "--format", "pam"
    multiplied = from_pam(cpu(*words, data=cmyk_file(kind, None)))
    assert_same(from_pam(cpu(*words, data=cmyk_file(kind, matrix_profile(ADOBE, gamma(2.2))))), multiplied)
    done = cpu.run(*words, data=cmyk_file(kind, PRESS[:300]))
    assert done.returncode == 0 and b"CMYK profile is unusable" in done.stderr
    assert_same(from_pam(done.stdout), multiplied)
