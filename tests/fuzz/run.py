"""Makes seeds and runs each libFuzzer target: run.py BUILD LIMIT [NAME...]. Findings go to BUILD/fuzz."""

import io
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, PngImagePlugin

TARGETS = Path(__file__).resolve().parent
PHOTO = TARGETS.parents[1] / "samples" / "astronaut.ppm"
XMP = b'<rdf:RDF><rdf:Description e:GPSLatitude="1" a:b="&lt;"><dc:rights>Mine</dc:rights></rdf:Description></rdf:RDF>'
IPTC_RESOURCE = b"8BIM\4\4\0\0\0\0\0\x10" + b"\x1c\2\x78\0\2hi" + b"\x1c\2\x74\x80\2\0\2me"


def by_magick(*kinds):
    command = ["convert", PHOTO, "-resize", "6x5!"]
    return [subprocess.check_output(command + f"{kind}:-".split()) for kind in kinds]


def by_pillow(kind, **options):
    """With `save_all`, two frames."""
    picture, buffer = Image.open(PHOTO).resize((6, 5)), io.BytesIO()
    picture.save(buffer, kind, append_images=[picture.rotate(90)], **options)
    return buffer.getvalue()


def by_tool(program, result, *each_options):
    files = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.png").write_bytes(by_pillow("png"))
        for options in each_options:
            subprocess.check_output([program, "in.png", *options.split(), result], cwd=folder)
            files.append(Path(folder, result).read_bytes())
    return files


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def by_tifffile(**options):
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, np.ones((2, 5, 6), "i2"), **options)
    return buffer.getvalue()


def exif(byte_order):
    tags = Image.Exif()
    tags.endian = byte_order
    tags.update({274: 6, 282: 72.0, 283: 72.0, 296: 2})
    return tags.tobytes()[6:]


def raw_profile():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Raw profile type iptc", f"\niptc\n{len(IPTC_RESOURCE):8}\n{IPTC_RESOURCE.hex()}\n")
    return texts


def help_examples(gpuimg):
    overview = subprocess.check_output([gpuimg, "--help"], text=True)
    pages = [
        subprocess.check_output([gpuimg, op, "--help"]) for op in re.findall(r"^  ([a-z]+)  +[A-Z]", overview, re.M)
    ]
    return [line.replace(b"'", b"") for page in pages for line in re.findall(rb"^  gpuimg (.*)", page, re.M)]


def magick_commands(gpuimg):
    """Each word of the manual, with values of every kind. The first byte picks the command."""
    words = re.findall(rb"`([-+][a-z-]+)", subprocess.check_output([gpuimg, "magick", "-help"]))
    values = b"", b"%[fx:w>2?-(h/3):1]", b"9x8+1-2>", b"50%,2,1", b"4:3", b"hsl(1,2%,3%)", b"%[w]%f", b"png:bit-depth=8"
    return [b"\1a[0-1] ( xc:#123 %s %s ) png8:b" % (word, value) for word in words for value in values]


def seeds(build):
    """By the name of a target, or of a format for the target `decode`. A target that is not listed gets JPEGs."""
    plain = by_magick("-compress none ppm", "-compress none -depth 16 pgm", "-compress none pbm")
    jpegs = by_magick(
        "jpg",
        "-colorspace gray -set comment hello jpg",
        "-resize 40x20! -sampling-factor 2x2 jpg",
        "-resize 33x17! -sampling-factor 2x1 -quality 30 jpg",
    )
    return {target.stem: jpegs for target in TARGETS.glob("*.c") if target.stem != "decode"} | {
        "pnm": plain
        + by_magick("ppm", "pbm", "pam")
        + [b"\xff\xfe" + plain[0].decode().encode("utf-16le"), b"P5\r\n1 1\r\n9\r\n\1"],
        "npy": [npy(np.ones((3, 2), "u1")), npy(np.ones((2, 3, 2), ">i4", order="F")), npy(np.ones(3, "f4"))],
        "bmp": by_magick(
            "bmp", "bmp2", "-alpha copy bmp", "-colors 20 -compress rle bmp3", "-colors 9 bmp3", "-monochrome bmp3"
        ),
        "gif": by_magick("gif", "-dispose previous -duplicate 2 -interlace GIF gif"),
        "ico": by_magick("ico", "-colors 9 ico", "-alpha copy ico") + [by_pillow("ico", sizes=[(6, 5)])],
        "webp": [by_pillow("webp", exif=exif("<")), by_pillow("webp", lossless=True, save_all=True)],
        "avif": by_tool("avifenc", "out.avif", "-s 10", "-s 10 -d 10 --irot 1 --crop 2,2,4,2", "-s 10 -y 400 in.png"),
        "heic": by_tool("heif-enc", "out.heic", "-p preset=ultrafast -o"),
        "psd": by_magick("psd", "-compress rle psd", "-colorspace gray -depth 16 -compress none psd"),
        "tga": by_magick("tga", "-compress rle -alpha copy tga", "-colors 9 tga"),
        "png": by_magick("png", "-interlace PNG -depth 16 png", "-colors 3 -transparent black png", "-monochrome png")
        + by_magick("-crop 3x3+1+1 -set comment odd png", "-crop 3x3+1+1 -set comment even png")
        + [by_pillow("png", pnginfo=raw_profile())],
        "tiff": by_magick("tiff", "-colors 3 -compress lzw tiff", "-colorspace Lab -compress none tiff")
        + [
            by_tifffile(imagej=True, truncate=True, byteorder=">", metadata={"Labels": ["a", "b"]}),
            by_tifffile(bigtiff=True, tile=(16, 16), compression="zlib", extratags=[(42113, "s", 0, "7")]),
        ],
        "jpeg": jpegs,
        "txt": [b"3 -1\r\n+9223372036854775807", "1 2".encode("utf-16")],
        "exif": [exif("<"), exif(">"), XMP, IPTC_RESOURCE],
        "words": help_examples(build / "gpuimg"),
        "magick": magick_commands(build / "gpuimg"),
    }


def fuzz(build, limit, name, inputs):
    target = build / "fuzz" / f"fuzz-{name if (TARGETS / f'{name}.c').exists() else 'decode'}"
    # libnetpbm leaks a message each time it leaves by longjmp. Older runtimes may misjudge the size of a loaded
    # library's thread-local data, and then crash in the leak check.
    asan_options = f"detect_leaks={int(name != 'pnm')}:intercept_tls_get_addr=0"
    lsan_options = f"suppressions={TARGETS.resolve().parent / 'leaks.supp'}:print_suppressions=0"
    environment = os.environ | {"FUZZ_FORMAT": name, "ASAN_OPTIONS": asan_options, "LSAN_OPTIONS": lsan_options}
    with tempfile.TemporaryDirectory() as corpus:
        for number, data in enumerate(inputs):
            Path(corpus, str(number)).write_bytes(data)
        options = [limit, "-seed=1", "-max_len=2048", "-timeout=20", f"-artifact_prefix={build}/fuzz/{name}-"]
        done = subprocess.run([target, *options, corpus], env=environment, capture_output=True, errors="replace")
    lines = done.stderr.splitlines()
    print(f"fuzz {name}:", *(lines[-1:] if done.returncode == 0 else ["FAILED", *lines[-60:]]), sep="\n  ", flush=True)
    return done.returncode == 0


def main():
    build, limit, names = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:]
    chosen = [item for item in seeds(build).items() if not names or item[0] in names]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(not all(list(pool.map(lambda item: fuzz(build, limit, *item), chosen))))


if __name__ == "__main__":
    main()
