"""PNG: every way to store pixels, files that end oddly, and the options that make a result smaller."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from images import (
    all_from_pam,
    as_rgba16,
    assert_magick_agrees,
    assert_same,
    magick,
    noise,
    photo,
    png_chunk,
    read,
    to_pam,
)
from PIL import Image, ImageDraw

GRIDS = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
SAMPLES = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
KINDS = [(0, bits) for bits in (1, 2, 4, 8, 16)] + [(3, bits) for bits in (1, 2, 4, 8)]
KINDS += [(kind, bits) for kind in (2, 4, 6) for bits in (8, 16)]


def filtered(samples, bits):
    """The rows take the five filters in turn, as the standard words them."""
    digits = samples.reshape(len(samples), -1, 1).astype(int) >> np.arange(bits)[::-1] & 1
    rows = np.packbits(digits.reshape(len(samples), -1), axis=1).astype(int)
    step = max(samples.shape[2] * bits // 8, 1)
    padded = np.pad(rows, ((1, 0), (step, 0)))
    left, up, corner = near = np.array([padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]])
    guesses = [0 * up, left, up, (left + up) // 2, np.choose(np.abs(left + up - corner - near).argmin(0), near)]
    return b"".join(bytes([y % 5, *(row - guesses[y % 5][y]) % 256]) for y, row in enumerate(rows))


def png(samples, kind=2, bits=8, interlaced=False, before=b"", after=b"", chunk_size=97, edit=lambda data: data):
    height, width, _ = samples.shape
    passes = [samples[y::down, x::across] for x, y, across, down in GRIDS] if interlaced else [samples]
    data = edit(zlib.compress(b"".join(filtered(each, bits) for each in passes if each.size)))
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, kind, 0, 0, interlaced))
    chunks = b"".join(png_chunk(b"IDAT", data[at : at + chunk_size]) for at in range(0, len(data), chunk_size))
    return b"\x89PNG\r\n\x1a\n" + header + before + png_chunk(b"IDAT") + chunks + after + png_chunk(b"IEND")


def decoded(cpu, data):
    return all_from_pam(cpu("convert", "--format", "pam", data=data))


@pytest.mark.parametrize("kind, bits", KINDS)
def test_every_type_depth_filter_and_transparency(cpu, kind, bits):
    files, expected, top = [], [], 2**bits - 1
    palette = noise(2**bits if kind == 3 else 1, 1, 4)[0]
    for width, height in (1, 1), (3, 2), (37, 23):
        samples = noise(width, height, SAMPLES[kind], top)
        for has_key in [False, True] if kind < 4 else [False]:
            pixels, before = samples * (255 // top if bits < 8 else 1), b""
            if kind == 3:
                pixels, before = palette[samples[..., 0], : 3 + has_key], png_chunk(b"PLTE", palette[:, :3].tobytes())
                before += png_chunk(b"tRNS", palette[:, 3].tobytes()) * has_key
            elif has_key:
                before = png_chunk(b"tRNS", samples[0, 0].astype(">u2").tobytes())
                pixels = np.dstack([pixels, (samples != samples[0, 0]).any(2) * max(top, 255)])
            files += [png(samples, kind, bits, interlaced, before) for interlaced in (False, True)]
            expected += [pixels, pixels]
    for actual, pixels in zip(decoded(cpu, b"".join(files)), expected, strict=True):
        assert_same(actual, pixels)


@pytest.mark.parametrize("chunk_size, threads", [(8192, 1), (1 << 30, 3)])
def test_rows_carry_on_from_batch_to_batch(cpu, chunk_size, threads):
    pixels = np.tile(photo(360, 300), (2, 1, 1))
    data = png(pixels, chunk_size=chunk_size)
    assert cpu("convert", "--format", "pam", "--threads", threads, data=data) == to_pam(pixels)
    assert "truncated" in cpu.refusal("convert", "--threads", threads, data=data[:-999])


@pytest.mark.parametrize("missing", [1, 9, 12, 20])
def test_a_missing_end_is_a_warning(cpu, missing):
    data = png(photo(9, 7), after=png_chunk(b"tEXt", b"Title\0A picture"))[:-missing]
    done = cpu.run("convert", "--format", "pam", data=data)
    assert (done.returncode, done.stdout) == (0, to_pam(photo(9, 7)))
    assert b"end marker" in done.stderr
    assert "end marker" in cpu.refusal("convert", "--strict", data=data)


@pytest.mark.parametrize(
    "edit, cause",
    [
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: zlib.compress(zlib.decompress(data)[:-1]), "not enough"),
        (lambda data: data[:-40], "not enough"),
        (lambda data: zlib.compress(b"\5" + zlib.decompress(data)[1:]), "filter"),
        (lambda data: data[:2] + b"\7" + data[3:], "invalid"),
    ],
)
def test_damage_under_good_chunk_checksums(cpu, edit, cause):
    assert cause in cpu.refusal("convert", "--strict", data=png(photo(19, 17), edit=edit))


def test_surplus_data_is_harmless(cpu):
    for edit in lambda data: data + b"junk" * 99, lambda data: zlib.compress(zlib.decompress(data) + bytes(999)):
        assert len(decoded(cpu, png(photo(9, 7), edit=edit) * 2)) == 2


def test_a_chunk_that_claims_gigabytes_is_not_believed(cpu):
    assert "truncated" in cpu.refusal("info", data=png(photo(9, 7), before=b"\x7f\0\0\0tEXt"))


def test_an_animated_png_is_not_replaced_by_its_first_frame(cpu):
    Image.fromarray(photo()).save("in.png", save_all=True, append_images=[Image.fromarray(255 - photo())])
    assert "--in-place" in cpu.refusal("invert", "--in-place", "in.png")
    done = cpu.run("convert", "--format", "pam", "in.png")
    (only,) = all_from_pam(done.stdout)
    assert_same(only, photo())
    assert done.returncode == 0 and b"in.png: warning: it is an animated PNG" in done.stderr


def test_info_counts_joined_files(cpu):
    assert len(cpu("info", data=png(photo(9, 7)) * 3).splitlines()) == 3


def screenshot():
    image = Image.new("RGB", (800, 600), "white")
    draw = ImageDraw.Draw(image)
    for line, text in enumerate(Path(__file__).read_text().splitlines()[:50]):
        draw.text((9, 12 * line), text, fill=(line * 5, 0, 90))
    return np.array(image.resize((1000, 750), Image.BILINEAR))


def test_effort_makes_a_file_smaller_and_loses_nothing(cpu):
    for pixels in photo(300, 400), screenshot():
        files = [cpu("convert", "--format", "png", "--effort", each, data=to_pam(pixels)) for each in (0, 1, 7, 9)]
        for data in files:
            assert_same(np.array(Image.open(io.BytesIO(data))), pixels)
        sizes = [len(data) for data in files]
        assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] <= len(magick("pam:-", "png:-", data=to_pam(pixels)))


def test_runs_of_every_length(cpu):
    generator = np.random.default_rng(2)
    runs = [[*[0] * length, *generator.integers(0, 256, 300)] for length in range(300)]
    pixels = (np.cumsum(np.concatenate(runs)) % 256).astype(np.uint8).reshape(1, -1, 1)
    data = cpu("convert", "--format", "png", data=to_pam(pixels))
    assert_same(np.array(Image.open(io.BytesIO(data))), pixels[..., 0])
    assert len(data) < 300 * 300 * 1.05


def test_codes_for_very_rare_bytes_stay_short_enough(cpu):
    counts = np.round(1.62 ** np.arange(24)).astype(int)
    steps = np.random.default_rng(1).permutation(np.repeat(np.arange(24), counts))
    pixels = (np.cumsum(steps) % 256).astype(np.uint8).reshape(1, -1, 1)
    data = cpu("convert", "--format", "png", data=to_pam(pixels))
    assert_same(np.array(Image.open(io.BytesIO(data))), pixels[..., 0])


@pytest.mark.parametrize(
    "pixels, bits, kind",
    [
        (np.dstack([photo(), np.full((97, 131), 255, np.uint8)]), 8, 2),
        (noise(37, 23, 1)[..., [0, 0, 0]], 8, 0),
        (noise(37, 23, 2, 65535)[..., [0, 0, 0, 1]], 16, 4),
        (noise(37, 23, 4) // 128 * 200, 4, 3),
        (noise(37, 23, 1) // 128 * 200, 1, 3),
        (noise(37, 23, 4), 8, 6),
    ],
)
def test_the_best_effort_drops_what_is_idle(cpu, pixels, bits, kind):
    cpu("convert", "--effort", 9, "-", "out.png", data=to_pam(pixels))
    assert tuple(Path("out.png").read_bytes()[24:26]) == (bits, kind)
    assert_magick_agrees(pixels, "out.png")
    assert_same(as_rgba16(read(cpu, "out.png")), as_rgba16(pixels))


def test_colors(cpu):
    errors = []
    for options in [], ["--no-dither"]:
        cpu("convert", "--colors", 16, *options, "-", "out.png", data=to_pam(photo()))
        image = Image.open("out.png")
        assert image.mode == "P" and len(image.getcolors()) == 16
        errors.append(np.mean((np.array(image.convert("RGB"), float) - photo()) ** 2))
    theirs = np.mean((np.array(Image.fromarray(photo()).quantize(16).convert("RGB"), float) - photo()) ** 2)
    assert errors[1] < min(errors[0], theirs)
