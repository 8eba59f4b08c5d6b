"""--codec gpu: with nvJPEG on a card, and with its stand-in in the host shim."""

from pathlib import Path

import numpy as np
import pytest
from images import assert_same, from_pam, photo
from PIL import Image, ImageCms, ImageOps
from skimage.metrics import peak_signal_noise_ratio as psnr


@pytest.fixture(params=["shim", "gpu"])
def codec(request, on_device):
    program = on_device(request.param)
    if b"using libjpeg-turbo" in program.run("init", "8x8", "--codec", "gpu").stderr:
        pytest.skip("no nvJPEG")
    return program


def save(name, mode="RGB", width=301, **options):
    Image.fromarray(photo(width, 203)).convert(mode).save(name, quality=92, **options)
    return name


def decode(program, name, *options):
    return from_pam(program("convert", "--format", "pam", *options, name))


@pytest.mark.parametrize("subsampling", [0, 2])
def test_its_pixels_are_near_libjpegs(codec, cpu, subsampling):
    ours, usual = decode(codec, save("a.jpg", subsampling=subsampling), "--codec", "gpu"), decode(cpu, "a.jpg")
    assert ((ours - usual.astype(float)) ** 2).mean() < 6
    assert b"nvJPEG     1 decoded" in codec.run("sum", "--codec", "gpu", "--time", "a.jpg").stderr


def test_a_batch_of_every_kind(codec):
    turned = Image.Exif()
    turned[274] = 6
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() + bytes(70000)
    names = [save(f"{number}.jpg", ["RGB", "L"][number % 3 == 0], 200 + number) for number in range(20)]
    names += [save("turned.jpg", exif=turned), save("progressive.jpg", progressive=True), save("ink.jpg", "CMYK")]
    names += [save("tagged.jpg", icc_profile=profile, dpi=(300, 200)), save("other.png")]
    codec("reflect", "-v", "--codec", "gpu", "--quality", 95, "--threads", 4, "--out-dir", "out", *names)
    for name in names:
        expected = ImageOps.mirror(ImageOps.exif_transpose(Image.open(name))).convert("RGB")
        result = Image.open(f"out/{name}")
        assert (result.mode == "L") == (Image.open(name).mode == "L")
        assert name == "other.png" or psnr(np.array(expected), np.array(result.convert("RGB"))) > 36, name
    tags = Image.open("out/tagged.jpg").info
    assert (tags["icc_profile"], tags["dpi"]) == (profile, (300, 200))


def test_what_it_cannot_take_is_read_as_usual(codec, cpu):
    for name in save("progressive.jpg", progressive=True), save("ink.jpg", "CMYK"):
        assert_same(decode(codec, name, "--codec", "gpu"), decode(cpu, name))


def test_truncation_is_an_error(codec):
    whole = Path(save("a.jpg")).read_bytes()
    for length in len(whole) // 2, 300:
        assert "truncated" in codec.refusal("invert", "--codec", "gpu", "-", "out.jpg", data=whole[:length])
    assert not Path("out.jpg").exists()


def test_with_the_cpu_it_changes_nothing(cpu):
    assert_same(decode(cpu, save("a.jpg"), "--codec", "gpu", "--cpu"), decode(cpu, "a.jpg"))
