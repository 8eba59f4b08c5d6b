"""JPEG output has the bytes that libjpeg-turbo's own cjpeg writes with the same settings."""

import io

import numpy as np
import pytest
from images import photo, to_pam
from jpeg_files import UNUSUAL, cjpeg, djpeg, patchwork, pillow_jpeg, spliced
from PIL import Image


def write(gpuimg, pixels, options="", **variables):
    return gpuimg("convert", "--format", "jpeg", *options.split(), data=to_pam(pixels), **variables)


@pytest.mark.parametrize(
    "ours, theirs",
    [
        ("", "-quality 90 -sample 1x1"),
        ("--quality 89%", "-quality 89"),
        ("--quality 1", "-quality 1 -baseline"),
        ("--subsampling 420", "-quality 90"),
        ("--subsampling 4:2:2", "-quality 90 -sample 2x1"),
        ("--subsampling 444 --quality 50", "-quality 50 -sample 1x1"),
        ("--optimize --quality 80", "-quality 80 -optimize"),
        ("--progressive", "-quality 90 -sample 1x1 -progressive"),
        ("--quality same", "-quality 90 -sample 1x1"),
    ],
)
def test_options_equal_cjpegs(cpu, ours, theirs):
    assert write(cpu, photo(), ours) == cjpeg(photo(), theirs)
    gray = photo(name="camera.pgm")
    assert write(cpu, gray, ours) == cjpeg(gray, f"{theirs} -sample 1x1")


@pytest.mark.parametrize("words", ["--quality 0", "--quality 101%", "--quality 0.9", "--subsampling 411"])
def test_a_bad_option_is_a_usage_error(cpu, words):
    assert words.split()[0] in cpu.refusal("init", "9x9", *words.split(), "out.jpg", status=2)


@pytest.mark.parametrize(
    "made",
    ["-quality 70", "-quality 95,40 -sample 2x1", "-quality 3", "-sample 4x1", "-sample 2x2,2x1,1x2", "-grayscale"],
)
@pytest.mark.parametrize("size", [(131, 97), (1101, 1003)])
def test_quality_same_takes_the_inputs_tables_and_sampling(cpu, made, size):
    data = cjpeg(patchwork(*size, 3, seed=1), made)
    result = cpu("invert", "--quality", "same", "--format", "jpeg", data=data)
    assert result == cjpeg(255 - djpeg(data), made)


def test_quality_same_with_a_table_for_each_channel(cpu):
    tables = [[step] * 64 for step in (3, 5, 7)]
    data = pillow_jpeg(photo(), qtables=tables)
    result = Image.open(io.BytesIO(cpu("convert", "--quality", "same", "--format", "jpeg", data=data)))
    assert [list(result.quantization[layer[3]]) for layer in result.layer] == tables


@pytest.mark.parametrize("kind", UNUSUAL)
def test_quality_same_of_unusual_files(cpu, kind):
    data = UNUSUAL[kind](photo())
    result = cpu("convert", "--quality", "same", "--format", "jpeg", data=data)
    assert Image.open(io.BytesIO(result)).quantization[0] == Image.open(io.BytesIO(data)).quantization[0]


def test_exif_and_xmp_pass_through_when_kept(cpu):
    exif = Image.Exif()
    exif[33432] = "Some rights reserved"
    xmp = b'http://ns.adobe.com/xap/1.0/\0<rdf:RDF><rdf:Description dc:title="a caption"></rdf:Description></rdf:RDF>'
    data = spliced(pillow_jpeg(photo(), exif=exif), 2, 0, b"\xff\xe1\0" + bytes([2 + len(xmp)]) + xmp)
    kept = Image.open(io.BytesIO(cpu("invert", "--keep", "exif,xmp", "--format", "jpeg", data=data)))
    assert kept.getexif()[33432] == exif[33432] and ("APP1", xmp) in kept.applist
    plain = Image.open(io.BytesIO(cpu("invert", "--format", "jpeg", data=data)))
    assert [name for name, _ in plain.applist] == ["APP0"]


@pytest.mark.parametrize("seed", range(12))
def test_threads_share_a_picture_without_changing_its_bytes(cpu, seed):
    rng = np.random.default_rng(seed)
    channels, quality = [3, 3, 1][seed % 3], [100, 90, 75, 4][seed % 4]
    width = [5000, 700, 33, 20000][seed // 3] + int(rng.integers(16))
    pixels = patchwork(width, 2_000_000 // (width * channels) + int(rng.integers(16)), channels, seed)
    sampling = "1x1" if quality >= 90 or channels == 1 else "2x2"
    expected = cjpeg(pixels, f"-baseline -quality {quality} -sample {sampling}")
    assert write(cpu, pixels, f"--quality {quality} --threads 3") == expected
    assert write(cpu, pixels, f"--quality {quality} --threads 1", GPUIMG_BAND_ROWS="1") == expected
