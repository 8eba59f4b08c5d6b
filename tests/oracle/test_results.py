"""Where results go: --to and its templates, --in-place, --no-clobber and --page."""

import os
from pathlib import Path

import pytest
from images import all_from_pam, assert_same, from_pam, make, noise, photo, to_pam, tree
from PIL import Image


def make_pages(name, sizes):
    pages = [Image.fromarray(photo(width, height)) for width, height in sizes]
    pages[0].save(name, save_all=True, append_images=pages[1:])
    return name


def contents():
    return {name: Path(name).read_bytes() for name in tree(".")}


def test_each_field_is_filled_in(cpu):
    cpu("enlarge", 2, "--to", "out/{dir}/{name}-{n:2}-{width}x{height}{{}}.{ext}", *make("in/x/a.b.png", "c.JPG"))
    assert tree("out") == ["c-00-82x60{}.JPG", "in/x/a.b-00-80x60{}.png"]
    assert Image.open("out/c-00-82x60{}.JPG").format == "JPEG"


def test_dir_is_below_the_folder_given_to_recursive(cpu):
    make("in/a.png", "in/x/y/b.png")
    cpu("convert", "--recursive", "--to", "out/{dir}/{name}.jpg", "in")
    assert tree("out") == ["a.jpg", "x/y/b.jpg"]


def test_a_name_is_never_read_as_a_template(cpu):
    cpu("convert", "--to", "out/{name}.ppm", *make("{n}.png", "%d.png", "{width.png"))
    assert tree("out") == ["%d.ppm", "{n}.ppm", "{width.ppm"]


@pytest.mark.parametrize(
    "words",
    [
        "invert --to one.png a.png b.png",
        "invert --to out/{name}.png a.png in/a.jpg",
        "invert --to {name}.png a.png",
        "invert --to {name}.jpg also gray --to ./{name}.jpg a.png",
        "append --down --to b.png a.png b.png",
    ],
)
def test_a_clash_of_known_names_comes_before_any_work(cpu, words):
    make("a.png", "b.png", "in/a.jpg")
    before = contents()
    cpu.refusal(*words.split(), status=2)
    assert contents() == before


def test_a_clash_that_shows_late_overwrites_nothing(cpu):
    make("a.png", "b.png")
    assert "b.png" in cpu.refusal("crop", "9x9+0+0", "--threads", 1, "--to", "{width}.ppm", "a.png", "b.png")
    assert Path("9.ppm").read_bytes() == cpu("crop", "9x9+0+0", "a.png")
    Path("a.png").rename("40.png")
    before = contents()
    cpu.refusal("invert", "--to", "{width}.png", "40.png")
    assert contents() == before


def test_a_failed_chain_leaves_none_of_its_inputs_results(cpu):
    make("a.png")
    cpu.refusal("invert", "--to", "b.png", "also", "crop", "5x5+99+99", "--to", "c.png", "a.png")
    assert tree(".") == ["a.png"]


def test_skip_existing_makes_only_the_missing_results(cpu):
    make("a.png")
    Path("a-1.ppm").write_text("kept")
    cpu(*"invert --to {name}-1.ppm also gray --to {name}-2.pgm --skip-existing a.png".split())
    assert Path("a-1.ppm").read_text() == "kept" and Path("a-2.pgm").read_bytes() == cpu("gray", "a.png")


@pytest.mark.parametrize("chain", ["montage", "gray then append --across then composite gone.png"])
def test_skip_existing_reads_nothing_for_a_collectors_result_that_exists(cpu, chain):
    Path("bad.png").write_text("no picture")
    Path("sheet.png").write_text("kept")
    cpu(*chain.split(), "--to", "sheet.png", "--skip-existing", "bad.png")
    assert Path("sheet.png").read_text() == "kept"


def test_skip_existing_decides_for_each_collector(cpu):
    make("a.png")
    Path("row.ppm").write_text("kept")
    words = "append --across --to row.ppm also append --down --to column.ppm also gray --to {name}.pgm"
    cpu(*words.split(), "--skip-existing", "a.png")
    assert Path("row.ppm").read_text() == "kept" and Path("a.pgm").read_bytes() == cpu("gray", "a.png")
    assert Path("column.ppm").read_bytes() == cpu("convert", "a.png", "ppm:-")


def test_in_place_keeps_each_files_format_and_mode(gpuimg, cpu):
    names = [*make("a.png", "in/b.jpg", "c.ppm"), make_pages("d.tif", [(9, 8), (7, 6)])]
    expected = [cpu("rotate", 90, "--format", Path(name).suffix[1:], name) for name in names]
    os.chmod("a.png", 0o640)
    Path("c.ppm").rename("c.png")
    names[2] = "c.png"
    gpuimg("rotate", 90, "--in-place", *names)
    for name, single in zip(names, expected):
        assert cpu("convert", name) == cpu("convert", data=single)
    assert Path("c.png").read_bytes() == expected[2] and os.stat("a.png").st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name, options", [("a.tif", ["--page", 1]), ("a.png", [])])
def test_in_place_refuses_to_lose_images(cpu, name, options):
    make_pages(name, [(16, 8)] * 3)
    before = contents()
    assert "would lose" in cpu.refusal("invert", "--in-place", *options, name)
    assert contents() == before


def test_in_place_takes_a_file_once(cpu):
    make("a.png")
    os.symlink("a.png", "b.png")
    before = contents()
    cpu.refusal("invert", "--in-place", "a.png", "b.png", status=2)
    assert contents() == before


def test_no_clobber(cpu):
    make("a.png", "b.png", "out/a.png")
    before = Path("out/a.png").read_bytes()
    assert "--no-clobber" in cpu.refusal("invert", "--no-clobber", "a.png", "out/a.png")
    assert "1 done" in cpu.refusal("invert", "--no-clobber", "--out-dir", "out", "a.png", "b.png")
    assert Path("out/a.png").read_bytes() == before and tree("out") == ["a.png", "b.png"]


def test_page(cpu):
    pages = [noise(5 + number, 4, 3, seed=number) for number in range(5)]
    Path("a.pam").write_bytes(b"".join(map(to_pam, pages)))
    assert_same(from_pam(cpu("convert", "--page", 3, "--format", "pam", "a.pam")), pages[3])
    some = all_from_pam(cpu("convert", "--page", "3-9", "--format", "pam", "a.pam"))
    assert [page.shape[1] for page in some] == [8, 9]
    cpu("convert", "--page", "1-2", "--to", "out/{n}.png", "a.pam")
    assert tree("out") == ["1.png", "2.png"] and Image.open("out/2.png").width == 7
    assert "its last is 4" in cpu.refusal("info", "--page", 5, "a.pam")


def test_a_batch_advises_a_name_that_it_can_take(cpu):
    message = cpu.refusal("convert", "--format", "png", "--out-dir", "out", make_pages("a.tif", [(9, 8)] * 2))
    assert "{n}" in message and "%d" not in message


@pytest.mark.parametrize("name, holders", [("a.gif", "gif or webp"), ("a.tif", "tiff or pnm")])
def test_several_images_are_pointed_to_a_format_that_suits_them(cpu, name, holders):
    frames = [Image.fromarray(noise(9, 8, 3, seed=number)) for number in range(2)]
    frames[0].save(name, save_all=True, append_images=frames[1:], duration=50)
    assert f"--format {holders}" in cpu.refusal("convert", "--to", "{name}.png", name)


def test_to_says_what_a_name_lacks(cpu):
    make("a.ppm", "b.ppm")
    assert "--out-dir" in cpu.refusal("convert", "--to", "out/", "a.ppm", status=2)
    assert "with {name}" in cpu.refusal("convert", "--to", "out.ico", "a.ppm", "b.ppm", status=2)
    cpu("convert", "--to", "out.ico", data=cpu("convert", "a.ppm") + cpu("convert", "b.ppm"))
    assert Image.open("out.ico").info["sizes"] == {(40, 30), (41, 30)}


@pytest.mark.parametrize("name", ["a.webp", "a.avif", "a.jxl"])
def test_in_place_keeps_a_lossless_file_lossless(cpu, name):
    pixels = noise(24, 16, 3)
    cpu("convert", "--lossless", "-", name, data=to_pam(pixels))
    cpu("invert", "--in-place", name)
    assert_same(from_pam(cpu("convert", "--format", "pam", name)), 255 - pixels)
    for options in ["--quality", 30], []:
        cpu("convert", "--in-place", *options, name)
        assert Path(name).stat().st_size < pixels.size


def test_files_get_every_page_although_a_report_fails_one(cpu):
    pages = [noise(12, 12, 3, seed=number) for number in range(4)]
    Path("first.pam").write_bytes(to_pam(pages[0]))
    Path("all.pam").write_bytes(b"".join(map(to_pam, pages)))
    words = "convert --to out.pam also compare first.pam --max-diff 0 all.pam".split()
    assert "--max-diff" in cpu.refusal(*words)
    assert Path("out.pam").read_bytes() == cpu("convert", "--format", "pam", "all.pam")


def test_an_option_that_no_result_of_a_batch_can_use_is_refused(cpu):
    make("a.jpg", "b.png", "c.webp")
    before = contents()
    assert "cannot use --lossless" in cpu.refusal("invert", "--lossless", "--in-place", "a.jpg", "b.png", status=2)
    assert contents() == before
    cpu("invert", "--progressive", "--plain", "--dpi", 72, "--out-dir", "out", "b.png", "a.jpg")
    assert Image.open("out/a.jpg").info["progressive"]


@pytest.mark.parametrize("name", ["a.gif", "a.ico"])
def test_colours_do_not_shift_in_a_web_format_without_profiles(cpu, name):
    cpu("init", "16x16", "--color", "#20c040", "then", "profile", "p3", "p3.png")
    cpu("convert", "p3.png", name)
    assert Image.open("p3.png").getpixel((0, 0))[0] > 0x40
    assert Image.open(name).convert("RGB").getpixel((0, 0)) == pytest.approx((0x20, 0xC0, 0x40), abs=4)
