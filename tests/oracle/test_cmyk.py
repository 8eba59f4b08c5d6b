"""A CMYK file with a profile gives the colours that Little CMS gives, through Pillow."""

import io
from pathlib import Path

import numpy as np
import pytest
from images import assert_close, assert_same, from_pam, noise, photo
from PIL import Image, ImageCms
from profiles import ADOBE, convert, gamma, matrix_profile, profile, table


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


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("embedded", [None, PRESS], ids=["untagged", "tagged"])
def test_magick_reads_inks_through_a_given_profile(cpu, kind, embedded):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    Path("press.icc").write_bytes(PRESS)
    Path("srgb.icc").write_bytes(srgb.tobytes())
    for name in "a", "b":
        Path(name).write_bytes(cmyk_file(kind, embedded))
    expected = np.array(ImageCms.profileToProfile(Image.open("a"), "press.icc", srgb, 1, "RGB"))
    profiles = "-profile press.icc -profile srgb.icc".split()
    cpu("magick", "a", *profiles, "both.png")
    cpu("magick", "a", *profiles[:2], "press.png")
    cpu("magick", "mogrify", "-format", "png", *profiles, "a", "b")
    for name, icc in ("both", srgb.tobytes()), ("a", srgb.tobytes()), ("b", srgb.tobytes()), ("press", None):
        result = Image.open(f"{name}.png")
        assert_close(np.array(result), expected, 1)
        assert result.info.get("icc_profile") == icc


def test_magick_converts_untagged_inks_to_a_wider_profile(cpu):
    wide = matrix_profile(ADOBE, gamma(2.2))
    Path("wide.icc").write_bytes(wide)
    Path("in.jpg").write_bytes(cmyk_file("JPEG", None))
    expected = convert(from_pam(cpu("convert", "--format", "pam", "in.jpg")), None, wide)
    assert_close(from_pam(cpu("magick", "in.jpg", "-profile", "wide.icc", "pam:-")), expected, 1)


def test_magick_makes_no_inks_of_a_picture(cpu):
    Path("press.icc").write_bytes(PRESS)
    assert "results are RGB or gray" in cpu.refusal("magick", "xc:red", "-profile", "press.icc", "out.png")
    assert not Path("out.png").exists()
