"""--codec gpu: with nvJPEG on a card, and with its stand-in in the host shim."""

import os
import subprocess
from itertools import product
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


@pytest.mark.parametrize("quality, subsampling", [(60, "4:2:0"), (95, "4:4:4")])
def test_it_writes_odd_sizes_about_as_well_as_pillow(codec, quality, subsampling):
    sizes = [(1, 1), (3, 2), (9, 17), (67, 35), (9001, 20), (20, 17001)]
    images = {
        f"{mode}{size}": Image.fromarray(photo()).convert(mode).resize(size) for mode in ("L", "RGB") for size in sizes
    }
    for name, image in images.items():
        image.save(name, "PPM")
    codec("convert", "--codec", "gpu", "--quality", quality, "--format", "jpg", "--out-dir", "out", *images)
    for name, image in images.items():
        image.save("usual.jpg", quality=quality, subsampling=subsampling)
        ours, usual = (
            ((np.array(Image.open(path), float) - image) ** 2).mean() for path in (f"out/{name}.jpg", "usual.jpg")
        )
        assert ours < 2 * usual + 30, name


def test_what_it_cannot_take_is_read_as_usual(codec, cpu):
    for name in save("progressive.jpg", progressive=True), save("ink.jpg", "CMYK"):
        assert_same(decode(codec, name, "--codec", "gpu"), decode(cpu, name))


def test_truncation_is_an_error(codec):
    whole = Path(save("a.jpg")).read_bytes()
    for length in len(whole) // 2, 300:
        assert "truncated" in codec.refusal("invert", "--codec", "gpu", "-", "out.jpg", data=whole[:length])
    assert not Path("out.jpg").exists()


USUAL_LAYOUTS = ["-grayscale", "-sample 1x1", "-sample 2x1", "-sample 2x2"]
RARE_LAYOUTS = [
    f"-sample {factors}" for factors in "1x2 4x1 4x2 2x1,2x1,2x1 1x2,1x2,1x2 2x2,2x1,2x1 2x2,1x2,1x2".split()
]
GARBLED_LAYOUTS = [f"-grayscale -sample {factors}" for factors in ("2x2", "2x1", "1x2")]
GARBLED_LAYOUTS += [f"-sample {factors}" for factors in ("3x1", "1x4", "2x2,2x2,1x1", "1x1,2x2,2x2")]


def every_kind(width, height, layouts=USUAL_LAYOUTS):
    """Yields the names of baseline JPEGs. Noise at quality 100 has the longest codes, and full blocks."""
    noise = np.random.default_rng(1).integers(0, 256, (height, width, 3), "u1")
    codings = ["-quality 100", "-quality 100 -optimize", "-quality 3", "-restart 1", "-restart 7B -optimize"]
    for number, (pixels, layout, coding) in enumerate(product([noise, photo(width, height)], layouts, codings)):
        Image.fromarray(pixels).save("source.ppm")
        subprocess.run(f"cjpeg -baseline {layout} {coding} -outfile {number}.jpg source.ppm".split(), check=True)
        yield f"{number}.jpg"


def test_whole_files_go_to_the_card(codec):
    names = list(every_kind(131, 75))
    Path("padded.jpg").write_bytes(Path(names[0]).read_bytes()[:-2] + b"\0\0\0\xff\xff\xd9trailer")
    done = codec.run("sum", "--codec", "gpu", "--time", *names, "padded.jpg")
    assert done.returncode == 0
    assert f"nvJPEG     {len(names) + 1} decoded" in done.stderr.decode()


def test_every_layout_that_it_takes_gives_the_picture(codec):
    names = list(every_kind(67, 35, USUAL_LAYOUTS + RARE_LAYOUTS))
    codec("convert", "--codec", "gpu", "--format", "npy", "--out-dir", "out", *names)
    for name in names:
        gaps = np.load(Path("out", name).with_suffix(".npy")) - np.array(Image.open(name), float)
        assert (gaps**2).mean() < 6, name


def test_layouts_that_nvjpeg_garbles_are_read_as_usual(codec):
    names = list(every_kind(67, 35, GARBLED_LAYOUTS))
    codec("convert", "--codec", "gpu", "--format", "npy", "--out-dir", "out", *names)
    for name in names:
        assert_same(np.load(Path("out", name).with_suffix(".npy")), np.array(Image.open(name)))


def test_a_cut_file_with_an_end_marker_never_borrows_another_pictures_pixels(codec):
    whole = Path(save("whole.jpg")).read_bytes()
    for missing in 1, 30, len(whole) // 2:
        Path(f"cut{missing}.jpg").write_bytes(whole[: -2 - missing] + b"\xff\xd9")
    done = codec.run("invert", "--codec", "gpu", "--out-dir", "out", "whole.jpg", *Path().glob("cut*"))
    assert (done.returncode, done.stderr.count(b"premature end")) == (1, 3)
    assert os.listdir("out") == ["whole.jpg"]


def test_it_refuses_the_damaged_files_that_libjpeg_does(codec, cpu):
    random = np.random.default_rng(2)
    Path("in").mkdir()
    for name in every_kind(67, 35):
        whole = Path(name).read_bytes()
        for number in range(6):
            at = random.integers(whole.index(b"\xff\xda") + 14, len(whole) - 2)
            damaged = whole[:at] + random.bytes(number % 2) + whole[min(at + 3 ** (number // 2), len(whole) - 2) :]
            Path("in", f"{number}-{name}").write_bytes(damaged)
    names, convert = sorted(Path("in").iterdir()), ["convert", "--format", "pnm", "--out-dir"]
    cpu.run(*convert, "usual", *names)
    codec.run(*convert, "forwards", "--codec", "gpu", *names)
    codec.run(*convert, "backwards", "--codec", "gpu", *reversed(names))
    assert sorted(os.listdir("forwards")) == sorted(os.listdir("usual"))
    assert 50 < len(os.listdir("usual")) < 200
    for name in os.listdir("usual"):
        assert Path("forwards", name).read_bytes() == Path("backwards", name).read_bytes(), name


def test_with_the_cpu_it_changes_nothing(cpu):
    assert_same(decode(cpu, save("a.jpg"), "--codec", "gpu", "--cpu"), decode(cpu, "a.jpg"))
