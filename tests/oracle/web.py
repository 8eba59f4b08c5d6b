"""Files in the web formats, made and read by other programs than gpuimg."""

import io
import subprocess
from pathlib import Path

import numpy as np
from images import all_from_pam, from_pam, magick, photo, to_pam
from PIL import Image, ImageCms, ImageSequence


def tool(*words):
    return subprocess.run(list(map(str, words)), capture_output=True, check=True).stdout


def save_png(pixels, path="source.png"):
    """ImageMagick, because Pillow cannot write colour at 16 bits."""
    kind, bits = [0, 4, 2, 6][pixels.shape[2] - 1], 8 * pixels.itemsize
    options = f"-strip -define png:color-type={kind} -define png:bit-depth={bits}".split()
    magick("pam:-", *options, path, data=to_pam(pixels))
    return path


def load_png(path):
    return from_pam(tool("pngtopam", "-alphapam", path))


def encode(name, source="source.png", *options):
    """Writes `source` as `name`, losslessly unless `options` are given."""
    program, lossless, between = {
        ".webp": ("cwebp", "-lossless -exact -metadata all", ["-o"]),
        ".avif": ("avifenc", "--lossless --speed 10", []),
        ".heic": ("heif-enc", "-L -p chroma=444 --matrix_coefficients=0 -p preset=ultrafast", ["-o"]),
        ".jxl": ("cjxl", "-d 0 -e 2", []),
    }[Path(name).suffix]
    tool(program, *(options or lossless.split()), source, *between, name)
    return name


def decode(name, *options):
    """A still image with an alpha channel, by the format's reference decoder."""
    program, *between = {
        ".webp": ["dwebp", "-o"],
        ".avif": ["avifdec"],
        ".heic": ["heif-convert"],
        ".jxl": ["djxl"],
    }[Path(name).suffix]
    tool(program, *options, name, *between, "decoded.png")
    return load_png("decoded.png")


def frames_of(name):
    """Pillow's view of an animation: its screens as RGBA, their delays, and its loop count or None."""
    with Image.open(name) as image:
        loop = image.info.get("loop")
        pairs = [(np.array(each.convert("RGBA")), each.info.get("duration")) for each in ImageSequence.Iterator(image)]
    return [visible(pair[0]) for pair in pairs], [pair[1] for pair in pairs], loop


def visible(pixels):
    """RGBA, with zeros for the colour of clear pixels."""
    rgba = np.array(Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).convert("RGBA"))
    return np.where(rgba[..., 3:] == 0, 0, rgba).astype(np.uint8)


def screens(gpuimg, *words, **options):
    return [visible(frame) for frame in all_from_pam(gpuimg(*words, "--format", "pam", **options))]


def sprite_frames(clear=False, count=4):
    """A square that moves over a background of few colours, or over nothing."""
    frames = [visible(photo(40, 30) & 0xC0) * np.uint8(not clear) for _ in range(count)]
    for number, frame in enumerate(frames):
        frame[3 + 4 * number : 10 + 4 * number, 5 + 7 * number : 12 + 7 * number] = (250, 20 * number, 7, 255)
    return frames


def save_animation(name, frames, **options):
    first, *rest = map(Image.fromarray, frames)
    first.save(name, save_all=True, append_images=rest, lossless=True, **options)
    return name


def psnr(actual, expected):
    return 10 * np.log10(np.iinfo(expected.dtype).max ** 2 / max(np.mean((actual.astype(float) - expected) ** 2), 1e-9))


def profile_of(data):
    return Image.open(io.BytesIO(data)).info.get("icc_profile")


def odd_profile():
    """sRGB with red and green exchanged, so that no encoder takes it for the default."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, green = profile.index(b"rXYZ"), profile.index(b"gXYZ")
    profile[red], profile[green] = profile[green], profile[red]
    return bytes(profile)
