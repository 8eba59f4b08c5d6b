"""Writing GIF, WebP, AVIF, JPEG XL and icons. Other programs read the results."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import needs
from images import SAMPLES, all_from_pam, as_rgba16, assert_same, from_pam, magick, noise, photo, to_pam
from PIL import Image, ImageCms
from web import decode, encode, frames_of, odd_profile, psnr, save_animation, save_png, sprite_frames, tool, visible

LOSSY = ["out.webp", "out.avif", "out.jxl"]


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("name", LOSSY)
def test_lossy_colours_are_close(cpu, name, channels):
    colors, alpha = photo()[..., : 3 if channels > 2 else 1], photo(name="camera.pgm") // 2 + 128
    pixels = colors if channels % 2 else np.dstack([colors, alpha])
    cpu("convert", "-", name, data=to_pam(pixels))
    actual, expected = as_rgba16(decode(name)), as_rgba16(pixels).astype(np.uint16)
    assert psnr(actual[..., :3], expected[..., :3]) > 35
    assert_same(actual[..., 3], expected[..., 3])


@pytest.mark.parametrize(
    "name, channels, maxval",
    [(name, channels, 255) for name in LOSSY for channels in (1, 2, 3, 4)]
    + [("out.avif", 3, 1023), ("out.avif", 4, 4095), ("out.jxl", 1, 4095), ("out.jxl", 4, 65535)],
)
def test_lossless_files_hold_every_sample(cpu, name, channels, maxval):
    pixels = noise(19, 11, channels, maxval)
    cpu("convert", "--lossless", "--effort", 1, "-", name, data=to_pam(pixels, maxval))
    full_range = np.round(pixels / maxval * np.iinfo(pixels.dtype).max).astype(pixels.dtype)
    step = 65535 / maxval
    options = ["--bits_per_sample=16"] * (name == "out.jxl" and maxval == 4095)  # or djxl 0.7 writes a wrong PNG
    assert_same(np.round(as_rgba16(decode(name, *options)) / step), np.round(as_rgba16(full_range) / step))


@pytest.mark.parametrize("name", LOSSY)
def test_more_effort_gives_a_smaller_file(cpu, name):
    words = ["convert", "--lossless", "--format", name[4:], save_png(photo(64, 64)), "--effort"]
    assert len(cpu(*words, 7)) < len(cpu(*words, 0))


@pytest.mark.parametrize("name", LOSSY)
def test_quality_trades_size_for_accuracy(cpu, name):
    results = []
    for quality in 20, 60, 95:
        cpu("convert", "--quality", quality, "-", name, data=to_pam(photo()))
        results.append((Path(name).stat().st_size, psnr(decode(name)[..., :3], photo())))
    assert (np.diff(results, axis=0) > 0).all()


@needs("ffmpeg")
def test_webp_is_what_cwebp_writes_and_ffmpeg_reads_it(cpu):
    cpu("convert", "--quality", 75, save_png(photo(130, 96)), "out.webp")
    assert Path("out.webp").read_bytes() == Path(encode("theirs.webp", "source.png", "-q", 75)).read_bytes()
    seen = from_pam(tool("ffmpeg", "-i", "out.webp", "-pix_fmt", "rgb24", "-c:v", "pam", "-f", "image2pipe", "-"))
    assert psnr(seen, photo(130, 96)) > 30


def test_libwebps_own_settings_mean_what_they_do_in_cwebp(cpu):
    cpu("convert", "--webp", "use-sharp-yuv,segments=2", save_png(photo()), "out.webp")
    encode("theirs.webp", "source.png", "-q", 90, "-sharp_yuv", "-segments", 2)
    assert Path("out.webp").read_bytes() == Path("theirs.webp").read_bytes()


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--lossless out.gif", "--lossless"),
        ("--sizes 16 out.webp", "--sizes"),
        ("--delay 50 out.avif", "--delay"),
        ("--sizes 16,300 out.ico", "from 1 to 256"),
        ("--effort 10 out.jxl", "0 to 9"),
        ("--quality same out.webp", "1 to 100"),
        ("--webp speed=1 out.webp", "no setting 'speed'"),
    ],
)
def test_an_option_that_does_not_suit_is_a_usage_error(cpu, words, cause):
    assert cause in cpu.refusal("init", "4x4", *words.split(), status=2)
    assert os.listdir() == []


@pytest.mark.parametrize("name", LOSSY + ["out.gif"])
def test_bytes_do_not_depend_on_the_cores(cpu, name):
    words = ["convert", "--format", name[4:], SAMPLES / "astronaut.ppm"]
    on_one = ["taskset", "-c", str(min(os.sched_getaffinity(0))), cpu.program, *words]
    assert subprocess.check_output(on_one, env=cpu.environment()) == cpu(*words, "--threads", 5)


@pytest.mark.parametrize("name", ["out.webp", "out.avif"])
def test_the_profile_is_written(cpu, name):
    profile = odd_profile()
    Image.fromarray(photo()).save("in.png", icc_profile=profile)
    cpu("convert", "in.png", name)
    assert tool("exiftool", "-b", "-ICC_Profile", name) == profile


@pytest.mark.parametrize("name", LOSSY)
def test_exif_and_xmp_pass_both_ways_and_the_picture_is_turned_once(cpu, name):
    def tags(path):
        return tool("exiftool", "-s3", "-EXIF:Artist", "-XMP:Title", "-EXIF:GPSLatitude", path).split()

    Image.fromarray(photo(40, 24)).save("in.jpg")
    tool("exiftool", "-n", "-Artist=Ada", "-XMP:Title=Dawn", "-EXIF:GPSLatitude=5", "-Orientation=6", "in.jpg")
    cpu("convert", "--keep", "exif,xmp", "in.jpg", name)
    cpu("convert", "--keep", "all", name, "back.jpg")
    assert tags(name) == tags("back.jpg") == [b"Ada", b"Dawn"]
    assert decode(name).shape[:2] == np.array(Image.open("back.jpg")).shape[:2] == (40, 24)
    cpu("convert", "in.jpg", name)
    assert tags(name) == []


def test_lossy_jpeg_xl_keeps_the_colours_that_a_profile_means(cpu):
    Image.fromarray(photo()).save("in.png", icc_profile=odd_profile())
    cpu("convert", "in.png", "out.jxl")
    tool("djxl", "out.jxl", "theirs.png", "--color_space=RGB_D65_SRG_Rel_SRG")
    cpu("convert", "out.jxl", "ours.png")
    for image in map(Image.open, ["theirs.png", "ours.png"]):
        if profile := image.info.get("icc_profile"):
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"))
        assert psnr(np.array(image), photo()[..., [1, 0, 2]]) > 33


@pytest.mark.parametrize("colors", [1, 2, 5, 255, 256])
@pytest.mark.parametrize("clear", [False, True])
def test_a_gif_of_few_colours_is_exact(cpu, colors, clear):
    palette = visible(noise(colors, 1, 3))[0]
    palette[0] *= not clear
    pixels = palette[np.random.default_rng(1).permutation(37 * 23) % colors].reshape(23, 37, 4)
    cpu("convert", "-", "out.gif", data=to_pam(pixels))
    [frame], delays, loop = frames_of("out.gif")
    assert_same(frame, pixels)
    assert loop is None


def test_a_gif_of_a_photograph_is_smaller_and_closer_than_imagemagicks(cpu):
    source = SAMPLES / "astronaut.ppm"
    cpu("convert", source, "out.gif")
    magick(source, "theirs.gif")
    ours, theirs, original = (np.array(Image.open(name).convert("RGB")) for name in ("out.gif", "theirs.gif", source))
    assert psnr(ours, original) > psnr(theirs, original)
    assert Path("out.gif").stat().st_size < Path("theirs.gif").stat().st_size


def test_colors_bounds_a_gifs_palette_and_dithering_keeps_the_mean(cpu):
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (32, 256, 1))
    errors = []
    for words in [], ["--no-dither"]:
        cpu("convert", "--colors", 4, *words, "-", "out.gif", data=to_pam(ramp))
        gray = np.array(Image.open("out.gif").convert("L"))
        assert len(np.unique(gray)) == 4
        errors.append(abs(gray.mean(0) - np.arange(256))[64:192].mean())
    assert errors[0] < errors[1] / 2


def test_a_gif_is_clear_exactly_where_alpha_is_below_half(cpu):
    alpha = noise(131, 97, 1)
    cpu("convert", "-", "out.gif", data=to_pam(np.dstack([photo(), alpha])))
    [frame], *_ = frames_of("out.gif")
    opaque = alpha[..., 0] >= 128
    assert_same(frame[..., 3], opaque * 255)
    assert psnr(frame[opaque][:, :3], photo()[opaque]) > 33


@pytest.mark.parametrize("clear", [False, True])
def test_a_gif_shows_each_image_that_it_was_given(cpu, clear):
    frames = sprite_frames(clear)
    frames[2:2] = [frames[1], sprite_frames(not clear)[0]]
    cpu("convert", "-", "out.gif", data=b"".join(map(to_pam, frames)))
    seen = all_from_pam(magick("out.gif", "-background", "none", "-coalesce", "-type", "TrueColorAlpha", "pam:-"))
    assert_same(np.array([visible(frame) for frame in seen]), np.array(frames))
    assert frames_of("out.gif")[1:] == ([100] * 6, 0)


def test_gif_frames_are_cropped_to_what_changed(cpu):
    cpu("convert", "-", "out.gif", data=b"".join(map(to_pam, sprite_frames())))
    areas = tool("identify", "-format", "%wx%h%O ", "out.gif")
    assert areas.split() == b"40x30+0+0 14x11+5+3 14x11+12+7 14x11+19+11".split()


@pytest.mark.parametrize("plays", [0, 1, 3])
@pytest.mark.parametrize("target", ["out.gif", "out.webp"])
@pytest.mark.parametrize("source", ["in.gif", "in.webp"])
def test_an_animation_keeps_its_timing_through_a_chain(cpu, source, target, plays):
    def loop_in(name):
        """A GIF counts the plays after the first, and has no count for a single one."""
        return plays if name.endswith("webp") else {0: 0, 1: None, 3: 2}[plays]

    delays = [30, 200, 70, 1500]
    looping = {} if loop_in(source) is None else {"loop": loop_in(source)}
    save_animation(source, sprite_frames(), duration=delays, **looping)
    cpu("rotate", 90, "then", "enlarge", 2, "then", "invert", source, target)
    frames, *timing = frames_of(target)
    assert timing == [delays, loop_in(target)]
    for actual, frame in zip(frames, sprite_frames(), strict=True):
        assert psnr(actual[..., :3], 255 - np.rot90(frame, -1).repeat(2, 0).repeat(2, 1)[..., :3]) > 22


@pytest.mark.parametrize("name, stored_loop", [("out.gif", 4), ("out.webp", 5)])
@pytest.mark.parametrize("words", [[], ["--whole-frames"]])
def test_delay_and_loop_replace_the_inputs(cpu, name, stored_loop, words):
    save_animation("in.webp", sprite_frames(), duration=[30, 200, 70, 1500], loop=2)
    cpu("convert", "--delay", 60, "--loop", 5, *words, *["--lossless"] * (name == "out.webp"), "in.webp", name)
    frames, *timing = frames_of(name)
    assert timing == [[60] * 4, stored_loop]
    assert_same(np.array(frames), np.array(sprite_frames()))


def test_rounding_to_gif_delays_does_not_change_the_length(cpu):
    save_animation("in.webp", [noise(4, 4, 3, seed=seed) for seed in range(30)], duration=33)
    cpu("convert", "in.webp", "out.gif")
    assert sum(frames_of("out.gif")[1]) == 990


@pytest.mark.parametrize("name", ["out.gif", "out.webp"])
def test_frames_of_different_sizes_are_refused(cpu, name):
    assert "one size" in cpu.refusal("convert", "-", name, data=to_pam(photo(8, 8)) + to_pam(photo(9, 8)))
    assert not Path(name).exists()


def test_an_icon_holds_each_image(cpu):
    images = [noise(16, 16, 4), noise(256, 256, 3), noise(48, 32, 1)]
    cpu("convert", "-", "out.ico", data=b"".join(map(to_pam, images)))
    icon = Image.open("out.ico").ico
    assert len(icon.sizes()) == 3
    for pixels in images:
        assert_same(visible(np.array(icon.getimage(pixels.shape[1::-1]))), visible(pixels))


def test_sizes_fits_the_image_into_each_square(cpu):
    cpu("convert", "--sizes", "16,48,256", "-", "out.ico", data=to_pam(photo(128, 64)))
    icon = Image.open("out.ico").ico
    assert icon.sizes() == {(16, 16), (48, 48), (256, 256)}
    for side in 16, 48, 256:
        expected = Image.new("RGBA", (side, side))
        expected.paste(Image.fromarray(photo(128, 64)).resize((side, side // 2), Image.LANCZOS), (0, side // 4))
        assert_same(np.array(icon.getimage((side, side))), np.array(expected))


def test_an_icon_of_several_sizes_is_not_replaced_by_its_largest(cpu):
    Image.fromarray(photo(32, 32)).save("in.ico", sizes=[(16, 16), (32, 32)])
    before = Path("in.ico").read_bytes()
    assert "images" in cpu.refusal("invert", "--in-place", "in.ico")
    assert Path("in.ico").read_bytes() == before


@pytest.mark.parametrize("name, side", [("ico", 256), ("webp", 16383), ("avif", 32768), ("gif", 65535)])
def test_the_longest_side(cpu, name, side):
    assert cpu("info", data=cpu("init", f"{side}x1", "--format", name)).startswith(f"{side}x1 ".encode())
    assert f"{side} a side" in cpu.refusal("init", f"{side + 1}x1", "--format", name)


def test_a_batch_keeps_the_format_but_for_gif_and_heic(cpu):
    os.mkdir("in")
    save_png(photo(64, 64))
    for name in "a.webp", "b.avif", "c.jxl", "d.heic":
        encode(f"in/{name}")
    for name in "e.ico", "f.gif":
        Image.open("source.png").save(f"in/{name}")
    cpu("invert", "--recursive", "--out-dir", "out", "in")
    results = sorted(Path("out").iterdir())
    assert [path.name.replace("jpeg", "jpg") for path in results] == "a.webp b.avif c.jxl d.jpg e.ico f.png".split()
    assert tool("exiftool", "-q", "-s3", "-FileTypeExtension", *results).split() == b"webp avif jxl jpg ico png".split()


@pytest.mark.parametrize("name", ["gif", "png"])
def test_a_quick_palette_is_nearly_as_close(cpu, name):
    def error_with(*words):
        cpu("convert", "--colors", 64, "--no-dither", *words, "-", f"out.{name}", data=to_pam(photo()))
        return np.mean((np.array(Image.open(f"out.{name}").convert("RGB"), float) - photo()) ** 2)

    assert error_with() < error_with("--quick-palette") < 1.6 * error_with()
