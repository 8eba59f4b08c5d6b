"""Reading GIF, WebP, AVIF, HEIC, JPEG XL and icons, against each format's own tools and Pillow."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
from images import LAYOUTS, all_from_pam, as_rgba16, assert_close, assert_same, magick, noise, photo, read, to_pam
from PIL import Image, ImageCms, ImageOps
from web import decode, encode, frames_of, odd_profile, profile_of, save_animation, save_png, screens
from web import sprite_frames, tool, visible


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("name", ["in.webp", "in.avif", "in.heic", "in.jxl"])
def test_lossless_files_give_their_pixels(cpu, name, channels):
    pixels = noise(70, 66, channels)
    assert_close(read(cpu, encode(name, save_png(pixels))), pixels, name == "in.heic")  # heif-enc rounds
    assert cpu("info", name).startswith(b"70x66 ") and name[3:].encode() in cpu("info", name)


@pytest.mark.parametrize(
    "name, options",
    [
        ("in.webp", "-q 70"),
        ("in.avif", "-s 10 -y 420"),
        ("in.avif", "-s 10 -y 422 -r limited --cicp 1/13/1"),
        ("in.avif", "-s 10 -y 400"),
        ("in.avif", "-s 10 -d 10"),
        ("in.avif", "-s 10 -d 12 --premultiply"),
        ("in.avif", "-s 10 --grid 2x1"),
        ("in.heic", "-q 60 -p preset=ultrafast"),
        ("in.jxl", "-d 2 -e 3"),
    ],
)
def test_lossy_files_look_as_in_their_reference_decoder(cpu, name, options):
    pixels = np.dstack([photo(132, 70), photo(132, 70, "camera.pgm") // 2 + 128])
    encode(name, save_png(pixels), *options.split())
    ours = all_from_pam(cpu("depth", 65535, "--format", "pam", name))[0]
    assert_close(as_rgba16(ours), as_rgba16(decode(name)), 257)


@pytest.mark.parametrize("channels, maxval", LAYOUTS + [(3, 1023), (1, 4095)])
def test_jpeg_xl_keeps_its_channels_and_depth(cpu, channels, maxval):
    pixels = noise(19, 11, channels, maxval)
    if maxval == 65535 and channels % 2 == 0:
        pixels[..., -1] = pixels[..., -1] // 257 * 257  # cjxl 0.7 gives alpha 8 bits
    source = save_png(np.round(pixels / maxval * np.iinfo(pixels.dtype).max).astype(pixels.dtype))
    encode("in.jxl", source, "-d", 0, "-e", 2, "--keep_invisible=1", f"--override_bitdepth={maxval.bit_length()}")
    assert cpu("convert", "--format", "pam", "in.jxl") == to_pam(pixels, maxval)


@pytest.mark.parametrize("name, options", [("in.avif", "-s 10 -d 10"), ("in.heic", "-b 10 -p preset=ultrafast")])
def test_ten_bits_stay_ten_bits(cpu, name, options):
    encode(name, save_png(photo(64, 64).astype(np.uint16) * 257), *options.split())
    assert b"MAXVAL 1023\n" in cpu("convert", "--format", "pam", name)
    assert_close(read(cpu, name) / 1023 * 65535, decode(name)[..., :3], 257)


def oriented_png(orientation):
    tags = Image.Exif()
    tags[274] = orientation
    Image.fromarray(noise(72, 64, 3)).save("source.png", exif=tags)
    return np.array(ImageOps.exif_transpose(Image.open("source.png")))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["in.webp", "in.jxl"])
def test_orientation_is_applied_once(cpu, name, orientation):
    """A JPEG XL file has it in its header and in its EXIF data."""
    upright = oriented_png(orientation)
    if name == "in.webp":
        Image.open("source.png").save(name, lossless=True, exif=Image.open("source.png").getexif())
    else:
        Image.open("source.png").save("source.jpg", exif=Image.open("source.png").getexif())
        upright = decode(encode(name, "source.jpg", "--lossless_jpeg=0", "-d", 0, "-e", 2))[..., :3]
        assert upright.shape[0] == (72 if orientation > 4 else 64)
    assert_same(read(cpu, name), upright)
    assert read(cpu, name, "--no-auto-orient").shape == (64, 72, 3)


@pytest.mark.parametrize("mirror", [None, 0, 1])
@pytest.mark.parametrize("turns", range(4))
def test_avif_turns_anticlockwise_and_then_mirrors_whatever_exif_says(cpu, turns, mirror):
    oriented_png(6)
    mirroring = [] if mirror is None else ["--imir", mirror]
    encode("in.avif", "source.png", "--lossless", "-s", 10, "--irot", turns, *mirroring)
    turned = np.rot90(noise(72, 64, 3), turns)
    assert_same(read(cpu, "in.avif"), turned if mirror is None else np.flip(turned, mirror))


def test_heic_is_not_turned_by_its_exif_data(cpu):
    encode("in.heic", save_png(noise(72, 64, 3)))
    tool("exiftool", "-n", "-Orientation=6", "in.heic")
    assert_close(read(cpu, "in.heic"), noise(72, 64, 3), 1)


def test_avif_is_cropped(cpu):
    encode("in.avif", save_png(noise(40, 30, 3)), "--lossless", "-s", 10, "--crop", "4,6,21,13")
    assert_same(read(cpu, "in.avif"), noise(40, 30, 3)[6:19, 4:25])


@pytest.mark.parametrize("name", ["in.webp", "in.avif", "in.heic", "in.jxl"])
def test_the_profile_is_read(cpu, name):
    profile = odd_profile()
    Image.fromarray(photo(64, 64)).save("source.png", icc_profile=profile)
    assert profile_of(cpu("convert", "--format", "png", encode(name))) == profile


def test_a_colour_space_given_by_number_becomes_a_profile(cpu):
    encode("p3.avif", save_png(photo(8, 8)), "-s", 10, "--cicp", "12/13/6")
    profile = ImageCms.ImageCmsProfile(io.BytesIO(profile_of(cpu("convert", "--format", "png", "p3.avif")))).profile
    assert profile.red_colorant[0] == pytest.approx((0.5151, 0.2412, -0.0011), abs=1e-3)  # Display P3's, at D50
    encode("srgb.avif", "source.png", "-s", 10, "--cicp", "1/13/6")
    assert profile_of(cpu("convert", "--format", "png", "srgb.avif")) is None
    encode("hdr.avif", "source.png", "-s", 10, "--cicp", "9/16/9")


@pytest.mark.parametrize("clear", [False, True])
def test_animated_webp_gives_its_screens(cpu, clear):
    frames = sprite_frames(clear)
    save_animation("in.webp", frames, minimize_size=True, background=(0, 0, 0, 0))
    assert_same(np.array(screens(cpu, "convert", "in.webp")), np.array(frames))


@pytest.mark.parametrize("name", ["in.avif", "in.jxl"])
def test_other_animations_give_their_frames_and_delays(cpu, name):
    frames = [visible(noise(40, 30, 3, seed=seed)) for seed in range(4)]
    if name == "in.avif":
        sources = [save_png(frame, f"{number}.png") for number, frame in enumerate(frames)]
        tool("avifenc", "--lossless", "-s", 10, "--fps", 20, "--keyframe", 1, *sources, name)
    else:
        encode(name, save_animation("in.png", frames, duration=50, loop=0))
    assert_same(np.array(screens(cpu, "convert", name)), np.array(frames))
    cpu("convert", name, "out.webp")
    assert frames_of("out.webp")[1:] == ([50] * 4, 0)


def test_heic_gives_each_of_its_images(cpu):
    images = [noise(64, 64, 3, seed=seed) for seed in range(2)]
    options = "-L -p chroma=444 --matrix_coefficients=0 -p preset=ultrafast --thumb 32".split()
    encode("in.heic", save_png(images[1]), *options, save_png(images[0], "first.png"))
    assert_close(np.array(all_from_pam(cpu("convert", "--format", "pam", "in.heic"))), np.array(images), 1)


@pytest.mark.parametrize("storage", ["png", "bmp"])
def test_an_icon_is_its_largest_entry(cpu, storage):
    first, *rest = (Image.fromarray(noise(side, side, 4, seed=side)) for side in (48, 16, 32))
    first.save("in.ico", sizes=[(16, 16), (48, 48), (32, 32)], append_images=rest, bitmap_format=storage)
    assert_same(read(cpu, "in.ico"), noise(48, 48, 4, seed=48))


@pytest.mark.parametrize("colors", [2, 16, 200])
def test_an_icon_with_a_palette_and_a_mask(cpu, colors):
    magick("pam:-", "-colors", colors - 1 or 2, "-type", "palette", "in.ico", data=to_pam(photo(21, 17)))
    data = bytearray(Path("in.ico").read_bytes())
    data[-4] = 0xA0  # the mask's last row is the top one
    Path("in.ico").write_bytes(data)
    expected = np.array(Image.open("in.ico").convert("RGBA"))
    assert list(expected[0, :4, 3]) == [0, 255, 0, 255]
    assert_same(read(cpu, "in.ico"), expected)


def gif_of_literals(indices, side, opens_with_clear=True):
    """A gray GIF whose LZW data has a code for every pixel, and never clears its table when that is full."""
    bits, width, next_code = "", 9, 257
    for code in [256] * opens_with_clear + list(indices) + [257]:
        bits = format(code, f"0{width}b") + bits
        next_code += code != 256
        width += next_code == 1 << width and width < 12
    data = int(bits, 2).to_bytes(-(-len(bits) // 8), "little")
    blocks = b"".join(bytes([len(part)]) + part for part in (data[at : at + 255] for at in range(0, len(data), 255)))
    screen = b"GIF89a" + struct.pack("<HHBBB", side, side, 0xF7, 0, 0)
    palette = np.repeat(np.arange(256, dtype=np.uint8), 3).tobytes()
    return screen + palette + b"," + struct.pack("<HHHHB", 0, 0, side, side, 0) + b"\x08" + blocks + b"\0;"


@pytest.mark.parametrize("opens_with_clear", [False, True])
def test_gif_data_that_never_clears_its_table(cpu, opens_with_clear):
    gray = noise(80, 80, 1)
    Path("in.gif").write_bytes(gif_of_literals(gray.ravel(), 80, opens_with_clear))
    assert_same(np.array(Image.open("in.gif").convert("L")), gray[..., 0])
    assert_same(read(cpu, "in.gif"), np.repeat(gray, 3, 2))


@pytest.mark.parametrize("damage", ["no trailer", "no terminator", "stray bytes"])
def test_a_gif_that_has_every_pixel_opens(cpu, damage):
    frames = sprite_frames()
    data = Path(save_animation("in.gif", frames, duration=50)).read_bytes()
    at = data.rindex(b"!\xf9\x04")
    data = {"no trailer": data[:-1], "no terminator": data[:-2], "stray bytes": data[:at] + b"\r\n" + data[at:]}[damage]
    done = cpu.run("convert", "--format", "pam", data=data)
    assert done.returncode == 0
    assert_same(np.array([visible(frame) for frame in all_from_pam(done.stdout)]), np.array(frames))
