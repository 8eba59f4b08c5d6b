"""IPTC data, comments and PNG's texts."""

import json
import subprocess
import textwrap
import zlib
from pathlib import Path

import pytest
from imagemagick import EXACT, MAGICK, needs_imagemagick
from images import magick, photo, png_chunk
from PIL import Image, IptcImagePlugin, PngImagePlugin

FIELDS = {"Caption-Abstract": "Zoë at sea", "City": "Oslo", "By-line": "Zoë", "CopyrightNotice": "Mine"}


def captioned(name, *more):
    """ExifTool stores a TIFF's IPTC data as numbers of four bytes, in the file's byte order."""
    if not Path(name).exists():
        Image.fromarray(photo()).save(name)
    words = [f"-IPTC:{field}={value}" for field, value in FIELDS.items()] + ["-IPTC:CodedCharacterSet=UTF8"]
    subprocess.run(["exiftool", "-q", "-m", "-overwrite_original", *words, *more, name], check=True)
    return name


def iptc_of(name):
    found = json.loads(subprocess.check_output(["exiftool", "-j", "-IPTC:all", name]))[0]
    return {field: found[field] for field in [*FIELDS, "ImageOrientation"] if field in found}


def png_ending_with(name, chunks):
    Image.fromarray(photo()).save(name)
    data = Path(name).read_bytes()
    Path(name).write_bytes(data[:-12] + chunks + data[-12:])
    return name


@pytest.mark.parametrize("source, target", [("jpg", "jpg"), ("jpg", "tif"), ("tif", "png"), ("png", "png")])
def test_iptc_is_kept_but_for_what_describes_the_pixels(cpu, source, target):
    cpu("rotate", 90, "--keep", "iptc", captioned(f"in.{source}", "-IPTC:ImageOrientation=Landscape"), f"out.{target}")
    assert iptc_of(f"out.{target}") == FIELDS


def test_iptc_in_a_big_endian_tiff(cpu):
    Image.new("I;16B", (4, 3)).save("in.tif")
    assert Path(captioned("in.tif")).read_bytes().startswith(b"MM")
    cpu("convert", "--keep", "all", "in.tif", "out.tif")
    assert iptc_of("out.tif") == FIELDS


def test_iptc_too_long_for_one_marker(cpu):
    keywords = [f"-IPTC:Keywords={number:060}" for number in range(1200)]
    cpu("convert", "--keep", "iptc", captioned("in.jpg", *keywords), "out.jpg")
    assert subprocess.check_output(["exiftool", "-b", "-IPTC:Keywords", "out.jpg"]).count(b"\n") == 1199


def test_only_the_named_part_of_iptc_is_kept(cpu):
    cpu("convert", "--keep", "copyright", captioned("in.jpg", "-Comment=hello"), "rights.jpg")
    assert iptc_of("rights.jpg") == {"By-line": "Zoë", "CopyrightNotice": "Mine"}
    cpu("convert", "in.jpg", "plain.jpg")
    plain = Image.open("plain.jpg")
    assert (IptcImagePlugin.getiptcinfo(plain), plain.info.get("comment")) == (None, None)


@pytest.mark.parametrize("kind, target, word", [("iptc", "webp", b"IPTC"), ("text", "webp", b"text")])
def test_a_named_kind_that_the_format_cannot_hold_is_announced(cpu, kind, target, word):
    done = cpu.run("convert", "--keep", kind, captioned("in.jpg", "-Comment=hello"), f"out.{target}")
    assert (done.returncode, word in done.stderr) == (0, True)


def test_in_place_announces_what_it_drops_unasked(cpu):
    for options in ["--keep", "all"], ["--keep", "icc,dpi"], ["--strip"]:
        assert cpu.run("invert", "--in-place", *options, captioned("in.jpg")).stderr == b""
    assert b"--keep all" in cpu.run("invert", "--in-place", captioned("in.jpg")).stderr
    assert cpu.run("invert", "--in-place", "in.jpg").stderr == b""


def test_a_comment_passes_between_jpeg_and_png(cpu):
    cpu("convert", "--keep", "text", captioned("in.jpg", "-Comment=Zoë ☃"), "out.png")
    assert Image.open("out.png").text == {"Comment": "Zoë ☃"}
    cpu("convert", "--keep", "text", "out.png", "out.jpg")
    assert Image.open("out.jpg").info["comment"] == "Zoë ☃".encode()


def test_png_texts_are_kept_without_those_about_the_old_file(cpu):
    texts, info = {"Title": "café", "Author": "Zoë ☃", "parameters": "a cat " * 99}, PngImagePlugin.PngInfo()
    for name, value in (texts | {"exif:GPSLatitude": "48", "Raw profile type exif": "00"}).items():
        info.add_text(name, value, zip=len(value) > 4)
    Image.fromarray(photo()).save("in.png", pnginfo=info)
    cpu("gray", "--keep", "text", "in.png", "out.png")
    assert Image.open("out.png").text == texts
    assert b"only comments" in cpu.run("convert", "--keep", "text", "in.png", "out.jpg").stderr


def raw_profile(kind, data, size):
    digits = "\n".join(textwrap.wrap(data.hex(), 72))
    return png_chunk(b"tEXt", f"Raw profile type {kind}\0\n{kind}\n{size:8}\n{digits}\n".encode())


def test_raw_profiles_as_imagemagick_writes_them(cpu):
    magick(captioned("in.jpg", "-XMP:Title=Mine too"), "in.png")
    assert b"Raw profile type xmp" in Path("in.png").read_bytes()
    cpu("convert", "--keep", "all", "in.png", "out.jpg")
    assert iptc_of("out.jpg") == FIELDS and b"Mine too" in Path("out.jpg").read_bytes()


@pytest.mark.parametrize("kind, lost_bytes", [("exif", 0), ("APP1", 0), ("exif", 2)])
def test_a_raw_profile_of_exif_counts_only_if_it_is_whole(cpu, kind, lost_bytes):
    exif = Image.Exif()
    exif[271] = "Acme" * 20
    data = exif.tobytes()
    png_ending_with("in.png", raw_profile(kind, data, len(data) + lost_bytes))
    cpu("convert", "--keep", "exif", "in.png", "out.jpg")
    assert Image.open("out.jpg").getexif().get(271) == (None if lost_bytes else "Acme" * 20)


def test_texts_after_the_pixels_are_kept_unless_they_are_damaged(cpu):
    damaged = png_chunk(b"tEXt", b"Source\0x")[:-1] + b"?"
    late = png_chunk(b"tEXt", b"Title\0one") + damaged + png_chunk(b"zTXt", b"Author\0\0" + zlib.compress(b"two"))
    cpu("convert", "--keep", "text", png_ending_with("in.png", late), "out.png")
    assert Image.open("out.png").text == {"Title": "one", "Author": "two"}


def test_a_flood_of_compressed_text_is_not_all_read(cpu):
    flood = png_chunk(b"zTXt", b"Title\0\0" + zlib.compress(b"a" * 5_000_000)) * 500
    cpu("convert", "--keep", "text", png_ending_with("in.png", flood), "out.png")
    assert 5_000_000 < Path("out.png").stat().st_size < 16_000_000


@needs_imagemagick
@pytest.mark.parametrize(
    "command",
    [
        "photo.jpg -resize 50% out/a.jpg",
        "photo.jpg out/a.png",
        "photo.jpg -strip out/a.jpg",
        "photo.jpg -thumbnail 50% out/a.jpg",
        "photo.jpg +profile iptc out/a.jpg",
        "photo.jpg +set comment out/a.jpg",
        "photo.jpg -strip -set comment '%f is %w wide' out/a.jpg",
        "-comment %f wide.png out/a.png",
        "photo.jpg -comment late out/a.jpg",
        "wide.png -set comment hello -define png:exclude-chunk=all out/a.png",
        "mogrify -path out -comment hello -flip photo.jpg phone.jpg",
    ],
)
def test_magick_leaves_the_same_comment_and_caption(pair, command):
    captioned("pictures/photo.jpg", "-Comment=as it was")
    pair.note_originals()
    pair.check([command], 30)
    words = [MAGICK, "identify", "-quiet", "-format", "%f %c %[IPTC:2:120]\n", "out/*"]
    assert subprocess.check_output(words, cwd="ours") == subprocess.check_output(words, cwd="theirs")


@needs_imagemagick
def test_magick_prints_comments_and_iptc_fields(pair):
    captioned("pictures/photo.jpg", "-Comment=as it was", "-IPTC:Keywords=a", "-IPTC:Keywords=b")
    pair.note_originals()
    pair.check(["identify -format '%c|%[comment]|%[IPTC:2:25]|%[IPTC:2:90]|%[IPTC:2:5]' photo.jpg wide.png"], EXACT)


@needs_imagemagick
def test_magick_takes_an_orientation_from_anywhere_in_a_png(pair):
    exif = Image.Exif()
    exif[274] = 6
    data = exif.tobytes()
    png_ending_with("pictures/raw.png", raw_profile("exif", data, len(data)))
    png_ending_with("pictures/late.png", png_chunk(b"eXIf", data.removeprefix(b"Exif\0\0")))
    pair.note_originals()
    pair.check([f"{name}.png -auto-orient out/a.png" for name in ("raw", "late")], EXACT)


def test_magick_announces_a_comment_that_the_format_cannot_hold(cpu):
    words = "magick xc:red -set comment hello".split()
    assert b"comment is dropped" in cpu.run(*words, "out.gif").stderr
    assert cpu.run(*words, "-quiet", "out.gif").stderr == b""
