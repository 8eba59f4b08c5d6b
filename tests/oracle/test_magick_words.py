"""`gpuimg magick` by itself: what it refuses, its links, and its page of the manual."""

import io
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from imagemagick import contents, frames_of, make_pictures
from images import SAMPLES
from PIL import Image, ImageCms


@pytest.fixture(autouse=True)
def among_pictures(in_empty_folder_with_no_server, monkeypatch):
    make_pictures(Path("pictures"))
    monkeypatch.chdir("pictures")


@pytest.mark.parametrize(
    "words, named",
    [
        ("-draw 'line 0,0 9,9' out.png", "-draw"),
        ("-fx u/2 out.png", "-fx"),
        ("-distort SRT 9 out.png", "-distort"),
        ("out.pdf", "pdf"),
        ("txt:-", "txt"),
        ("-resize 9y9 out.png", "9y9"),
        ("-filter Blurry out.png", "Blurry"),
        ("-modulate 100,100,50 out.png", "hue"),
        ("-define filter:support=2 -resize 9 out.png", "filter:support"),
        ("-format '%[pixel:p{i,2}]' info:", "pixel:p{i,2}"),
        ("-median 100 out.png", "4096 pixels"),
        ("-alpha deactivate -alpha activate out.png", "turned off"),
        ("-define jpeg:q-table=a.xml out.jpg", "jpeg:q-table"),
        ("+clone -compose Bumpmap -composite out.png", "Bumpmap"),
        ("-compose CopyAlpha -extent 9x9 out.png", "only for -composite"),
        ("-define webp:speed=9 out.webp", "webp:speed"),
        ("-format '%[fx:2*p{0,0}.r]' info:", "from 'p{0,0}.r' on"),
        ("-resize '%[fx:hue]' out.png", "from 'hue' on"),
        ("-define distort:viewport=%wx%h out.png", "distort:viewport"),
        ("-format '%[fx:(w+]' info:", "ends too soon"),
        ("-annotate +0+0 @notes.txt out.png", "no text from a file"),
        ("-annotate 0x20+0+0 a out.png", "slanted text"),
        ("@list.txt out.png", "no list of names"),
        ("http://example.invalid/a.png out.png", "no URL"),
        ("'|cat' out.png", "no program"),
        ("-set colorspace RGB out.png", "'colorspace'"),
        ("-channel RK -negate out.png", "RK"),
        ("out%[width].png", "%[filename:KEY]"),
        ("label:text out.png", "label:"),
        ("( +clone out.png", "'('"),
        (") out.png", "')'"),
        ("-resize out.png", "GEOMETRY"),
    ],
)
def test_a_word_is_refused_by_name_before_anything_is_written(cpu, words, named):
    before = contents(Path())
    assert named in cpu.refusal("magick", "wide.png", "-write", "first.png", *shlex.split(words))
    assert contents(Path()) == before


@pytest.mark.parametrize(
    "words, named",
    [
        ("mogrify -flip wide.png -flop", "no file follows"),
        ("mogrify -flip wide.png -draw x tall.png", "-draw"),
        ("mogrify -path nowhere wide.png", "nowhere"),
        ("mogrify -format pdf wide.png", "pdf"),
        ("-limit width 90 wide.png out.png", "-limit Width"),
        ("composite -tile -compose CopyAlpha gray.png wide.png out.png", "-tile"),
        ("anim.gif[9] out.png", "no such image"),
        ("wide.png missing.png out.png", "missing.png"),
        ("wide.png out%[filename:f].png", "filename:f"),
        ("mpr:nothing out.png", "mpr:nothing"),
        ("wide.png -composite out.png", "two images"),
        ("wide.png -resize %f out.png", "'wide.png': expected a geometry"),
        ("wide.png ( +clone +delete -size %w ) out.png", "no image for the escapes of -size"),
        ("wide.png -resize 0% out.png", "no pixels"),
        ("wide.png -font Nonesuch -annotate 0 a out.png", "Nonesuch"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(cpu, words, named):
    before = contents(Path())
    assert named in cpu.refusal("magick", *words.split())
    assert contents(Path()) == before


@pytest.mark.parametrize(
    "words, ending",
    [
        ("wide.png -depth 4 out.tif", "stretched to 0 to 255"),
        ("wide.png -resize 600% out.ico", "256 a side"),
        ("mogrify -format ico -resize 600% wide.png", "256 a side"),
    ],
)
def test_no_message_advises_an_option_of_the_native_commands(cpu, words, ending):
    assert cpu.run("magick", *words.split()).stderr.decode().endswith(ending + "\n")


def test_mogrify_leaves_a_damaged_file_whole_and_does_the_others(cpu):
    cut = Path("tall.png").read_bytes()[:-900]
    Path("cut.png").write_bytes(cut)
    assert "cut.png" in cpu.refusal("magick", "mogrify", "-resize", "10x10!", "wide.png", "cut.png", "tall.png")
    assert Path("cut.png").read_bytes() == cut
    assert Image.open("wide.png").size == Image.open("tall.png").size == (10, 10)


def test_mogrify_will_not_drop_the_frames_of_an_animated_png(cpu):
    Image.open("wide.png").save("moving.png", save_all=True, append_images=[Image.open("wide.png").rotate(9)])
    assert "would lose" in cpu.refusal("magick", "mogrify", "-flip", "moving.png")
    assert Image.open("moving.png").n_frames == 2


def test_mogrify_takes_a_files_name_as_it_is(cpu):
    os.mkdir("{n}")
    shutil.copy("wide.png", "100%d {name}.png")
    shutil.copy("anim.gif", "5%d.gif")
    cpu("magick", "mogrify", "-path", "{n}", "-flip", "100%d {name}.png", "5%d.gif")
    assert sorted(os.listdir("{n}")) == ["100%d {name}.png", "5%d.gif"]


@pytest.mark.parametrize("name", ["wide.png", "gray.png", "logo.png"])
def test_colors_leaves_that_many(cpu, name):
    assert cpu("magick", name, "-colors", 8, "-write", "few.tif", "-format", "%k", "info:") == b"8"
    assert len(Image.open("few.tif").getcolors()) == 8


@pytest.mark.parametrize(
    "words",
    [
        "-resize 50% -colors 8 -strip",
        "+dither -colors 200",
        "-type PaletteAlpha",
        "+dither -colors 8 -dither Riemersma",
        "-colors 8 -negate",
        "-depth 4 -colors 8",
        "-depth 16 -colors 8",
        "-colorspace RGB -colors 8",
        "-define png:color-type=6 -colors 8",
    ],
)
@pytest.mark.parametrize("kind", ["png", "tif"])
def test_mogrify_chooses_the_colors_that_the_plain_command_does(cpu, words, kind):
    names = ["wide.png", "gray.png", "logo.png", "palette.png", "deep.png", "photo.jpg"]
    os.mkdir("few")
    cpu("magick", "mogrify", "-quiet", "-path", "few", "-format", kind, *words.split(), *names)
    for name in names:
        cpu("magick", "-quiet", name, *words.split(), f"alone.{kind}")
        assert np.array_equal(frames_of(Path("few", name).with_suffix(f".{kind}")), frames_of(f"alone.{kind}")), name


def test_jpeg_extent_finds_the_highest_quality_that_fits(cpu):
    def encoded(*words):
        return cpu("magick", "photo.jpg", "-define", "jpeg:optimize-coding=true", *words, "jpg:-")

    by_quality = [encoded("-quality", quality) for quality in (60, 61)]
    assert encoded("-define", f"jpeg:extent={len(by_quality[1]) - 1}B") == by_quality[0]
    assert encoded("-define", "jpeg:extent=1MB", "-quality", 61) == by_quality[1]


def test_png_chunks_are_left_out_by_name(cpu):
    def chunks(define):
        data = cpu("magick", "photo.jpg", "-density", 90, "-define", f"png:{define}", "png:-")
        return {name for name in ("eXIf", "pHYs") if name.encode() in data}

    assert chunks("exclude-chunk=date,time") == {"eXIf", "pHYs"}
    assert chunks("exclude-chunk=exif") == chunks("include-chunk=pHYs") == {"pHYs"}
    assert chunks("exclude-chunk=all") == chunks("include-chunk=none") == set()


def test_a_pipe_keeps_its_format(cpu):
    result = Image.open(io.BytesIO(cpu("magick", "-", "-flip", "-", data=Path("wide.png").read_bytes())))
    assert result.format == "PNG" and np.array_equal(result, np.array(Image.open("wide.png"))[::-1])


def test_the_usual_fonts_need_not_be_installed(cpu):
    def lettered(font):
        return cpu("magick", "wide.png", "-font", font, "-annotate", "+9+30", "Hog", "ppm:-")

    assert len({lettered(font) for font in ("Helvetica", "Arial-Bold", "Times-Roman", "Courier-New")}) == 4


def test_descriptors_name_the_standard_streams(cpu):
    result = Image.open(io.BytesIO(cpu("magick", "fd:0", "pjpeg:fd:1", data=Path("wide.png").read_bytes())))
    assert result.size == (91, 60) and result.info["progressive"]


def test_a_profile_is_assigned_and_then_converted_from(cpu):
    cpu("init", "1x1", "--color", "red", "then", "profile", "p3", "p3.png")
    wide_gamut = Image.open("p3.png").info["icc_profile"]
    Path("p3.icc").write_bytes(wide_gamut)
    Path("srgb.icc").write_bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    cpu(*"magick wide.png -profile p3.icc -write labelled.png -profile srgb.icc converted.png".split())
    assert b"P3" in cpu("magick", "identify", "-format", "%[profile:icc]", "labelled.png")
    original, labelled = Image.open("wide.png"), Image.open("labelled.png")
    assert labelled.info["icc_profile"] == wide_gamut and np.array_equal(labelled, original)
    expected = ImageCms.profileToProfile(original, "p3.icc", "srgb.icc", renderingIntent=1)
    assert np.abs(np.array(Image.open("converted.png"), int) - expected).max() <= 2
    cpu(*"magick labelled.png -strip stripped.png".split())
    assert "icc_profile" not in Image.open("stripped.png").info and np.array_equal(Image.open("stripped.png"), original)


def test_a_link_acts_as_the_command_of_its_name(cpu):
    for words in "identify wide.png", "magick identify wide.png", "convert wide.png info:":
        name, *rest = words.split()
        Path(name).symlink_to(cpu.program)
        assert subprocess.check_output([f"./{name}", *rest]).startswith(b"wide.png PNG 91x60 ")
    assert subprocess.check_output(["./convert", "-version"]).startswith(b"Version: ImageMagick 7")


def test_the_manual_is_current(cpu):
    page = SAMPLES.parent / "docs" / "magick.md"
    assert page.read_bytes() == cpu("magick", "-help"), "run: gpuimg magick -help > docs/magick.md"


def test_two_results_of_one_name_are_announced(cpu):
    done = cpu.run(*"magick wide.png tall.png wide.png -set filename:f %t +adjoin out-%[filename:f].png".split())
    assert done.returncode == 0 and done.stderr.count(b"replaces") == 1 and b"out-wide.png" in done.stderr
