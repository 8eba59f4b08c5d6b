"""TIFF as labs and map makers use it: stacks, sparse files, real sample values, and their tags."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from images import all_from_pam, assert_close, assert_magick_agrees, assert_same, noise, photo, read, to_pam
from PIL import Image, ImageCms

STACK = noise(37, 23, 4, 65535).transpose(2, 0, 1).copy()
GEO = [(33550, "d", 3, (30.0, 30.0, 0.0)), (34735, "H", 4, (1, 1, 0, 0)), (34737, "s", 0, "WGS 84|")]
NO_DATA = (42113, "s", 0, "7")


def planes(cpu, path):
    return np.array(all_from_pam(cpu("convert", "--format", "pam", path)))[..., 0]


def warning(cpu, *words):
    done = cpu.run(*words)
    assert done.returncode == 0
    return done.stderr.decode()


def patch_tag(path, tag, index, value):
    with tifffile.TiffFile(path) as file:
        field = file.pages[0].tags[tag]
    data, code = bytearray(Path(path).read_bytes()), "<H" if field.dtype == 3 else "<I"
    struct.pack_into(code, data, field.valueoffset + index * struct.calcsize(code), value)
    Path(path).write_bytes(data)


@pytest.mark.parametrize("options", [{"imagej": True, "byteorder": ">"}, {"photometric": "minisblack"}])
def test_a_stack_with_one_directory(cpu, options):
    tifffile.imwrite("in.tif", STACK, truncate=True, **options)
    assert len(tifffile.TiffFile("in.tif").pages) == 1
    assert_same(planes(cpu, "in.tif"), STACK)
    assert "truncated" in cpu.refusal("convert", data=Path("in.tif").read_bytes()[:-2000])


@pytest.mark.parametrize("offset", [2**63, 2**63 + 400, 2**64 - 1])
@pytest.mark.parametrize("description", ["", "ImageJ=1.53\nimages=2\n"])
def test_a_strip_far_beyond_the_end_is_refused(cpu, offset, description):
    tifffile.imwrite("in.tif", STACK[0], bigtiff=True, description=description, metadata=None)
    with tifffile.TiffFile("in.tif", mode="r+b") as file:
        file.pages[0].tags["StripOffsets"].overwrite(offset)
    assert "TIFF" in cpu.refusal("convert", "in.tif", "out.pgm")


def test_a_plane_saved_with_its_stacks_description_is_one_image(cpu):
    Image.fromarray(STACK[0]).save("pillow.tif", description="ImageJ=1.54\nimages=4\n")
    subprocess.run("tiffcp pillow.tif libtiff.tif", shell=True, check=True)
    for name in "pillow.tif", "libtiff.tif":
        assert_same(planes(cpu, name), STACK[:1])


@pytest.mark.parametrize("tags, blank", [([], 0), ([NO_DATA], 7)])
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_the_missing_strips_of_a_sparse_file(cpu, compression, tags, blank):
    tifffile.imwrite("in.tif", STACK[0], rowsperstrip=5, compression=compression, extratags=tags)
    patch_tag("in.tif", 273, 2, 0)
    patch_tag("in.tif", 279, 2, 0)
    expected = STACK[:1].copy()
    expected[0, 10:15] = blank
    assert_same(planes(cpu, "in.tif"), expected)


def test_too_few_strips_are_not_a_sparse_file(cpu):
    tifffile.imwrite("in.tif", STACK[0], rowsperstrip=5, compression="zlib")
    patch_tag("in.tif", 257, 0, 40)
    assert "damaged" in cpu.refusal("convert", "in.tif")


def test_a_preview_in_front_is_passed_over_unless_it_is_alone(cpu):
    tifffile.imwrite("in.tif", photo(8, 6), subfiletype=1)
    assert_same(read(cpu, "in.tif"), photo(8, 6))
    tifffile.imwrite("in.tif", photo(), append=True)
    assert_same(read(cpu, "in.tif"), photo())


def test_lab_becomes_srgb(cpu):
    srgb, lab = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    image = ImageCms.profileToProfile(Image.fromarray(photo()), srgb, lab, outputMode="LAB")
    image.save("in.tif")
    without_tables = 0x100
    expected = ImageCms.profileToProfile(image, lab, srgb, outputMode="RGB", flags=without_tables)
    assert_close(read(cpu, "in.tif"), np.array(expected), 1)


def test_a_jpeg_strip_that_ends_early_is_refused(cpu):
    Image.fromarray(photo()).save("in.tif", compression="jpeg")
    page, data = tifffile.TiffFile("in.tif").pages[0], bytearray(Path("in.tif").read_bytes())
    end, lost = page.dataoffsets[0] + page.databytecounts[0], page.databytecounts[0] // 2
    data[end - lost : end] = b"\xff" * lost
    assert "damaged TIFF" in cpu.refusal("convert", data=data)


def test_an_unspecified_band_is_not_alpha(cpu):
    pixels = np.dstack([photo(), np.zeros((97, 131), np.uint8)])
    tifffile.imwrite("in.tif", pixels, photometric="rgb", extrasamples=["unspecified"])
    cpu("resize", "60x40!", "-", "out.tif", data=cpu("convert", "in.tif"))
    with tifffile.TiffFile("out.tif") as file:
        assert file.pages[0].extrasamples == (0,)
        assert_same(file.asarray()[..., :3], np.array(Image.fromarray(photo()).resize((60, 40), Image.LANCZOS)))


@pytest.mark.parametrize("dtype", ["i2", "i4", "f4"])
@pytest.mark.parametrize("options", [{}, {"byteorder": ">", "tile": (16, 16)}, {"planarconfig": "separate"}])
def test_signed_and_float_samples_keep_their_type(cpu, dtype, options):
    values = (noise(37, 23, 3, 65535) - 32768.25).astype(dtype)
    if dtype == "f4":
        values[0, 0] = np.nan, np.inf, 1e-40
    stored = values.transpose(2, 0, 1) if "planarconfig" in options else values
    tifffile.imwrite("in.tif", stored, photometric="rgb", **options)
    cpu("convert", "in.tif", "out.npy")
    cpu("convert", "out.npy", "out.tif")
    assert values.dtype.name.encode() in cpu("info", "in.tif")
    for actual in np.load("out.npy"), tifffile.imread("out.tif"):
        assert actual.dtype == dtype
        assert_same(actual, values)


@pytest.mark.parametrize(
    "name, code", [("none", 1), ("lzw", 5), ("deflate", 8), ("zstd", 50000), ("packbits", 32773), ("lzma", 34925)]
)
def test_compression(cpu, name, code):
    pixels = noise(401, 301, 3, 65535) // 9
    cpu("convert", "--compression", name, "--effort", 3, "-", "out.tif", data=to_pam(pixels))
    assert tifffile.TiffFile("out.tif").pages[0].compression == code
    assert_magick_agrees(pixels, "out.tif")


def tags_of(path):
    with tifffile.TiffFile(path) as file:
        return {tag.code: tag.value for tag in file.pages[0].tags}


@pytest.mark.parametrize("options", [{"byteorder": ">"}, {"bigtiff": True}])
def test_geo_tags_are_kept_on_request(cpu, options):
    tifffile.imwrite("in.tif", STACK[0], extratags=[*GEO, NO_DATA], **options)
    cpu("convert", "--keep", "tags", "in.tif", "out.tif")
    assert [tags_of("out.tif")[tag[0]] for tag in [*GEO, NO_DATA]] == [tag[3] for tag in [*GEO, NO_DATA]]


@pytest.mark.parametrize("order", "<>")
def test_imagej_tags_are_kept_on_request(cpu, order):
    facts = {"axes": "ZCYX", "unit": "um", "spacing": 2.5, "Labels": list("abcé"), "Ranges": (0.0, 9.5, 1.0, 7.0)}
    hyperstack = STACK.reshape(2, 2, 23, 37)
    tifffile.imwrite("in.tif", hyperstack, imagej=True, metadata=facts, resolution=(4, 4), byteorder=order)
    cpu("convert", "--keep", "tags", "in.tif", "out.tif")
    with tifffile.TiffFile("in.tif") as old, tifffile.TiffFile("out.tif") as new:
        assert new.imagej_metadata == old.imagej_metadata
        assert_same(new.asarray(), old.asarray())
    assert (tags_of("out.tif")[282], tags_of("out.tif")[296]) == ((4, 1), 1)


def test_an_ome_description_is_kept_on_request(cpu):
    tifffile.imwrite("in.ome.tif", STACK, metadata={"axes": "TYX"})
    cpu("blur", 1, "--keep", "tags", "in.ome.tif", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert (file.is_ome, file.series[0].axes, file.series[0].shape) == (True, "TYX", STACK.shape)


@pytest.mark.parametrize("group", [3, 4])
def test_a_fax_is_black_and_white(cpu, group):
    gray = photo(name="camera.pgm")
    cpu("convert", "--compression", f"g{group}", "-", "out.tif", data=to_pam(gray))
    assert Image.open("out.tif").info["compression"] == f"group{group}"
    assert_same(np.array(Image.open("out.tif")), gray[..., 0] >= 128)


@pytest.mark.parametrize(
    "words, cause, left",
    [
        ("convert", "--keep", set()),
        ("reflect -h --keep tags", "geometry", set()),
        ("crop 9x9+1+1 --keep tags", "geometry", set()),
        ("invert --keep tags", "values", {270, 33550}),
        ("convert --page 0-1 --keep tags", "number of pages", {33550, 42113}),
        ("depth 255 --keep tags", "dropped", {33550}),
    ],
)
def test_tags_are_never_left_false(cpu, words, cause, left):
    tifffile.imwrite("in.tif", STACK, imagej=True, extratags=[*GEO, NO_DATA])
    assert cause in warning(cpu, *words.split(), "in.tif", "out.tif")
    assert {270, 33550, 42113} & set(tags_of("out.tif")) == left
    pages = tifffile.TiffFile("out.tif").pages
    assert [33550 in page.tags for page in pages] == [33550 in left] * (2 if "--page" in words else 4)


@pytest.mark.parametrize("words", ["out.png", "--colors 9 out.png", "out.bmp", "out.tga"])
def test_a_band_that_becomes_alpha_is_announced(cpu, words):
    tifffile.imwrite("in.tif", noise(9, 7, 4), photometric="rgb", extrasamples=["unspecified"])
    assert "alpha" in warning(cpu, "convert", "in.tif", *words.split())


@pytest.mark.parametrize("command", ["convert", "magick"])
@pytest.mark.parametrize("name", ["out.gif", "out.ico"])
def test_a_band_hides_no_colour_in_a_format_that_always_has_alpha(cpu, command, name):
    pixels = noise(16, 16, 4)
    tifffile.imwrite("in.tif", pixels, photometric="rgb", extrasamples=["unspecified"])
    cpu(command, "in.tif", name)
    assert_same(np.array(Image.open(name).convert("RGBA")), np.dstack([pixels[..., :3], np.full((16, 16), 255, "u1")]))
