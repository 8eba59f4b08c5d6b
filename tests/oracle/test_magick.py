"""`gpuimg magick`: its files, names, escapes and commands, beside ImageMagick 7."""

import re
import shlex
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from imagemagick import EXACT, LOOSE, MAGICK, NEAR, needs_imagemagick
from images import png_chunk
from PIL import Image

pytestmark = needs_imagemagick

EXACT_COMMANDS = {
    "escapes in values": [
        "wide.png tall.png -gravity center -extent '%[fx:max(w,h)]x%[fx:max(w,h)]' out/%d.png",
        "wide.png tall.png -crop '%[fx:w/2]x%h' -format '%wx%h ' info:",
        "wide.png tall.png -sample '%[fx:u.w/2]x%[fx:v.h+n]!' -format '%wx%h ' info:",
        "wide.png tall.png -size %wx%h xc:red +append out/a.png",
        "wide.png tall.png gray.png -delete '%[fx:n-1]' -append out/a.png",
        "framed.png -crop %@ out/a.png",
        "wide.png -background '%[pixel:p{3,3}]' -background red -extent 99x99 out/a.png",
        "-respect-parentheses wide.png ( tall.png -background '%[pixel:u]' -extent '%[fx:w+9]' ) -append out/a.png",
        "wide.png tall.png -geometry '+%[fx:w/4]+%[fx:h/4]' -composite out/a.png",
        "wide.png -gamma '%[fx:w/91]' -density '%[fx:w]' -format %x info:",
        "convert wide.png -resize '%[fx:w/2]' out/a.png",
    ],
    "names": [
        "anim.gif out/frame.png",
        "anim.gif[1-2] out/frame.png",
        "anim.gif[-1] out/frame%03d.png",
        "anim.gif[3,0] out/frame%d.png",
        "anim.gif -delete 0 +adjoin out/frame.tif",
        "wide.png tall.png out/both.tif",
        "'*a?l.png' 'wide.png[20x10+3+4]' +repage out/%d.png",
        "wide.png png:out/picture.dat",
        "wide.png out/bare",
        "wide.png -flip wide.png",
        "wide.png ( tall.png -write wide.png +delete ) out/old.png",
        "-size 30x20 xc: xc:none 'canvas:hsl(200,100%,50%)' 'xc:gray(40%)' 'xc:#12345678' -depth 8 out/%d.png",
        "'xc:hsb(20,60%,80%)' 'xc:hsva(240,100%,40%,0.6)' 'xc:hsb(0,0%,100%)' -depth 8 out/%d.png",
        "-size 30 xc:red -size x20 xc:red -depth 8 out/%d.png",
        "logo.png out/dropped.ppm",
        "gray.png PNG32:out/wide.png",
        "wide.png -write out/a.tmp -write out/tmp.Xy12abCD -write out/a.123 shot-12:30.png",
        "anim.gif -duplicate 2,-2-1 +duplicate -append +repage out/a.png",
        "anim.gif -write out/f%02d.png -delete 0--1 out/f%02d.png[1-3] -append +repage out/a.png",
        "anim.gif -scene 7 out/%02d.png",
        "wide.png tall.png -set filename:a %t -set filename:b %wx%h -flip out/%[filename:a]_%[filename:b].png",
        "wide.png anim.gif[0] -set filename:f %f +adjoin out/%[filename:f]",
        "wide.png tall.png -write mpr:a -delete 0--1 mpr:a[9x9+1+1] -write mpr:a -flip mpr:a +repage out/%d.png",
        "-regard-warnings -limit list-length 9 wide.png +set date:create -set comment hello out/a.png",
    ],
    "order": [
        "convert -flip wide.png tall.png out/%d.png",
        "convert -flip wide.png -negate tall.png out/%d.png",
        "convert -flip wide.png -quality 50 tall.png out/%d.png",
        "convert +append wide.png tall.png -border 2 -flop out/a.png",
        "convert +append wide.png tall.png -crop 30x30+0+0 +repage -border 2 out/a.png",
        "convert -append -border 2 wide.png tall.png -write out/a.png -shave 1 out/b.png",
        "convert -composite -geometry +9+3 -gravity south wide.png tall.png out/a.png",
        "convert -composite wide.png tall.png -gravity south -geometry +9+3 out/a.png",
        "convert -extent 99x99 -gravity center -background red wide.png -background blue out/a.png",
        "convert -bordercolor blue -border 2 -bordercolor red wide.png out/a.png",
        "-flip wide.png out/a.png",
        "wide.png ( -gravity south +clone ) +delete -extent 99x99 out/a.png",
        "-respect-parentheses wide.png ( -gravity south +clone ) +delete -extent 99x99 out/a.png",
        "mogrify -flip wide.png -negate tall.png",
        "mogrify -extent 99x99 -gravity center -background red wide.png",
        "mogrify -format png -path out anim.gif logo.png",
        "mogrify -rotate 90 wide.png tall.png ./wide.png",
        "mogrify -path out -flip wide.png ../pictures/wide.png",
        "mogrify -format tif -flip wide.png tall.png wide.png",
        "mogrify -crop 50x50 +repage -path out wide.png",
        "wide.png" + " -flip -shave 1 -negate" * 25 + " +repage out/long.png",
    ],
    "pixels": [
        "gray.png -threshold 45% out/a.png",
        "wide.png -threshold 30000 out/a.png",
        "logo.png -threshold 45% out/a.png",
        "logo.png -channel RGB -threshold 45% -negate +channel -negate out/a.png",
        "gray.png -write out/gray.bmp wide.png -delete 0 -write out/new.bmp bmp3:out/old.bmp",
        "framed.png -fuzz 9% -transparent white out/a.png",
        "wide.png -depth 4 out/a.png",
        "wide.png -gravity center -crop 20.5x20.4+3.7-3.7 +repage out/a.png",
        "wide.png logo.png gray.png -alpha Transparent -write PNG32:out/clear%d.png -alpha Off out/%d.png",
        "deep.png -depth 8 out/a.png",
        "logo.png -compose Copy -bordercolor red -border 3 out/a.png",
        "wide.png -crop 30x20+9+9 -crop 20x20+0+0 -background red -flatten out/a.png",
        "wide.png -filter point -resize 300% out/a.png",
        "wide.png -define webp:lossless=true out/a.webp",
        "wide.png logo.png -background red -alpha Background -alpha Off out/%d.png",
        "logo.png -alpha Off -alpha On out/a.png",
        "framed.png +transparent white out/a.png",
        "palette.png -colors 1000 out/a.png",
        "logo.png ( +clone -grayscale Average ) -write out/%d.pnm -compress None out/plain%d.pnm",
        "wide.png -gravity north-east -crop 20x20+1+1 +repage out/a.png",
        "wide.png -compress RLE -write out/a.tif -write out/a.bmp -compress Lossless out/b.tif",
        "gray.png -threshold 50% -compress Fax out/a.tif",
        "gray.png +level 20%,45% -depth 8 -write out/a.pbm -type Bilevel out/a.png",
        "wide.png gray.png -compress Group4 out/%d.tif",
        "sticker.gif -negate -write out/a.png out/a.gif",
        "sticker.gif -channel A -negate +channel -alpha Extract out/a.png",
        "wide.png logo.png deep.png framed.png -size 9x9 xc:gray40 xc:gray60 out/%d.pbm",
        "wide.png logo.png ( gray.png -type TrueColorAlpha ) -type Optimize out/%d.png",
    ],
    "channels": [
        "logo.png -channel A -threshold 50% -write out/b.png -channel Alpha -negate +channel -alpha Extract out/a.png",
        "wide.png deep.png -channel A -negate -channel red,B -negate out/%d.png",
        "logo.png -channel All -threshold 45% out/a.png",
        "wide.png logo.png gray.png -separate out/%d.png",
        "logo.png -channel GA -separate out/%d.png",
        "wide.png +dither -posterize 4 out/a.png",
        "wide.png -depth 32 out/a.bmp",
    ],
    "escapes": [
        "identify -format '%f|%d|%e|%t|%i|%M|%m|%b|%B|%n|%p|%s|%q|%Q|%%\\n' ./photo.jpg anim.gif 'anim.gif[2]'",
        "identify -format '%w %h %[width] %G %g %P %O %W%H%X%Y %z %A %r %T\\n' logo.png gray.png deep.png palette.png",
        "identify -format '%[colorspace] %[channels] %[opaque] %k %[min] %[max] %[mean]\\n' wide.png gray.png logo.png",
        "identify -format '%[standard-deviation] %x %y %U\\n' gray.png deep.png",
        "identify -format '%[EXIF:Make] %[exif:orientation] %[orientation] %[jpeg:sampling-factor]' phone.jpg",
        "phone.jpg -auto-orient -format '%wx%h %[orientation]' info:",
        "framed.png -format '%@ ' -write info: -trim -format '%g 50% off' info:",
        "identify -format '%[type] ' wide.png gray.png logo.png palette.png deep.png anim.gif photo.jpg xc: xc:gray",
        "identify -format '%[pixel:p{9,20}] %[pixel:p{999, 3}] ' wide.png gray.png logo.png deep.png xc:#f008",
        "wide.png tall.png -format '%[pixel:u] %[pixel:s] %[pixel:u.p{3,4}] %[pixel:p{3,4}] ' info:",
        "identify -format '%[hex:p{9,20}] %[hex:u] %[pixel:u] ' wide.png gray.png logo.png deep.png",
        "identify -format '%[basename] %[extension] %[directory] %[input] %[page]' ./wide.png",
        "logo.png -colorspace Gray -format %[type] info:",
        "wide.png -alpha Set logo.png -alpha OffIfOpaque -format '%A ' info:",
        "-label '%t is %w' wide.png -format %l info:",
        "wide.png tall.png -set label %h -print '%f %n ' -format '%l ' -identify null:",
        "wide.png tall.png -format '%[fx:w/h] %[fx:w>h?w:h] %[fx:int(-w/2)+round(h/8)*3] %[fx:t+1]/%[fx:n] ' info:",
        "identify -format '%[fx:-2^2] %[fx:2^3^2] %[fx:9-4-w%7] %[fx:w<=91 && h!=3] %[fx:max(w,1e7)]' wide.png",
        "identify -format '%[fx:100*mean] %[fx:standard_deviation] %[fx:maxima-minima] ' gray.png logo.png",
        "wide.png -crop 40x40 -set filename:at '%[fx:page.x/40]_%[fx:page.y/40]' +repage out/%[filename:at].png",
        "identify -format '%[pixel:p{w-1,h/2}]' wide.png",
        "phone.jpg -orient bottom-right -auto-orient -format %wx%h info:",
    ],
}
CLOSE_COMMANDS = [
    "composite -dissolve 60 -gravity southwest -geometry +4+2 logo.png wide.png out/a.png",
    "composite -compose multiply -geometry 20x20+4+2 logo.png wide.png out/a.png",
    "wide.png logo.png -compose dissolve -define compose:args=35 -composite out/a.png",
    "phone.jpg -strip -auto-orient -resize 12% out/a.png",
    "'wide.png[50%]' out/a.png",
    "wide.png -colorspace RGB -write out/linear.ppm -resize 40% -colorspace sRGB out/a.png",
    "tall.png gray.png -compose CopyOpacity -composite out/a.png",
    "wide.png logo.png -gravity center -compose CopyAlpha -composite out/a.png",
    "logo.png wide.png -geometry +9+9 -compose DstOver -composite out/a.png",
    "wide.png gray.png -geometry +9+3 -compose Copy_Opacity -composite out/a.png",
    "logo.png ( gray.png -resize 9x9 ) -compose copy-opacity -composite out/a.png",
    "wide.png tall.png gray.png -composite out/a.png",
    "wide.png ( +clone -negate ) logo.png -composite out/a.png",
    "wide.png ( tall.png -geometry +9+3 ) gray.png -compose Multiply -composite out/a.png",
    "composite -gravity center logo.png wide.png deep.png out/a.png",
    "wide.png -filter Triangle -define filter:support=2 -thumbnail 50 -unsharp 0.25x0.25+8+0.065 out/a.png",
    "wide.png gray.png logo.png -grayscale Rec709Luminance out/%d.png",
    "wide.png -grayscale Rec601Luminance -colorspace sRGB out/a.png",
    "logo.png -resize 32x32! ( +clone -resize 16x16 ) out/a.ico",
    "wide.png -define icon:auto-resize=32,16 out/a.ico",
    "composite -dissolve 30 -tile logo.png wide.png out/a.png",
    "composite -dissolve 150 tall.png wide.png out/a.png",
    "composite -blend 30x90 logo.png wide.png out/a.png",
    "wide.png ( +clone -flop ) -compose Blend -define compose:args=40 -composite out/a.png",
    "logo.png -alpha Disassociate out/a.png",
    "logo.png -alpha Associate out/a.png",
    "logo.png -type PaletteBilevelAlpha out/a.png",
    "wide.png -colors 1 out/a.png",
    "wide.png -colorspace LinearGray -write out/linear.pgm -colorspace sRGB out/a.png",
    "montage wide.png tall.png -bordercolor red -border 3 -geometry 50x50+2+2 out/a.png",
    "logo.png -channel A -blur 0x3 -level 50%,100% out/a.png",
    "logo.png -channel RGB -blur 2x65535 out/a.png",
    "logo.png -channel A -evaluate Multiply 0.5 -channel G -evaluate Set 40% out/a.png",
    "wide.png -evaluate Add 10% -evaluate Subtract 3000 -evaluate Divide 1.5 out/a.png",
    "wide.png -channel RGB -auto-level -write out/a.png -equalize out/b.png",
    "wide.png -contrast-stretch 300x90 -write out/a.png -contrast-stretch 9% out/b.png",
    "mogrify -normalize wide.png tall.png gray.png",
]
LOSSY_COMMANDS = [
    "wide.png -colors 64 out/a.png",
    "logo.png -type Palette out/a.png",
    "-define jpeg:size=40x40 photo.jpg -resize 9x9 -write mpr:a +delete mpr:a out/a.png",
    "anim.gif -coalesce -resize 75% -layers Optimize out/a.gif",
    "wide.png -crop 30x20+9+9 -negate out/a.jpg",
    "-define jpeg:size=40x40 photo.jpg -write out/a.png -resize 50% out/b.png",
    "mogrify -define jpeg:size=40x40 -format png -thumbnail 30x30 photo.jpg phone.jpg",
    "compare -compose Src wide.png palette.png out/a.png",
]


@pytest.mark.parametrize("subject", EXACT_COMMANDS)
def test_results_equal_imagemagick(pair, subject):
    pair.check(EXACT_COMMANDS[subject], EXACT)


def test_results_are_close_to_imagemagick(pair):
    pair.check(CLOSE_COMMANDS, NEAR)
    pair.check(LOSSY_COMMANDS, LOOSE)


def test_the_shim_gives_the_bytes_of_the_cpu(pair, on_device):
    words = "magick pictures/photo.jpg -scale 50% ( +clone -trim -equalize pictures/logo.png -composite ) +append -"
    assert on_device("shim")(*words.split()) == pair.gpuimg(*words.split())


def both(pair, command):
    return [pair.run_side(side, shlex.split(command))[0] for side in ("ours", "theirs")]


def assert_same_record(pair, command, escapes):
    both(pair, command)
    name = command.split()[-1].split(":")[-1]
    ours, theirs = (
        subprocess.check_output([MAGICK, "identify", "-quiet", "-format", escapes, f"{side}/{name}"])
        for side in ("ours", "theirs")
    )
    assert ours == theirs, command


@pytest.mark.parametrize(
    "command, escapes",
    [
        ("photo.jpg -resize 50% out/a.jpg", "%Q %[jpeg:sampling-factor] %[EXIF:Make]"),
        ("wide.png out/a.jpg", "%Q %[jpeg:sampling-factor] %[interlace]"),
        ("wide.png -quality 70 -sampling-factor 2x1 out/a.jpg", "%Q %[jpeg:sampling-factor]"),
        ("wide.png -interlace Plane out/a.jpg", "%[interlace]"),
        ("phone.jpg -flip out/a.jpg", "%[orientation]"),
        ("phone.jpg -strip out/a.jpg", "%[orientation] %[EXIF:Make]"),
        ("phone.jpg -thumbnail 50% out/a.jpg", "%[orientation] %[EXIF:Make]"),
        ("photo.jpg -density 300 -units PixelsPerInch -resize 9% -compress LZW out/a.tif", "%x %y %U %C"),
        ("-delay 5 wide.png -delay 1x4 wide.png -loop 3 out/a.gif", "%T "),
        ("-delay 1x15 wide.png wide.png out/a.gif", "%T "),
        ("-dispose Background anim.gif ( +clone -flip -set delay 90 ) -deconstruct +map out/a.gif", "%T "),
        ("phone.jpg -orient TopLeft out/a.jpg", "%[orientation]"),
        ("phone.jpg -strip out/a.png", "%[profiles]"),
        ("photo.jpg -density 150 out/a.jpg", "%x %U"),
        ("wide.png -density 150x100 out/a.png", "%x %y %U"),
        ("wide.png -density 150 -units PixelsPerInch out/a.png", "%x %U"),
        ("wide.png -density 60 -units PixelsPerCentimeter out/a.tif", "%x %U"),
        ("wide.png out/a.bmp", "%m"),
        ("wide.png -define bmp:format=bmp3 out/a.bmp", "%m"),
        ("wide.png -colors 16 out/a.bmp", "%z %r %k"),
        ("palette.png -flip BMP3:out/a.bmp", "%z %r"),
        ("palette.png -type TrueColor out/a.bmp", "%r"),
        ("logo.png -colors 16 out/a.bmp", "%A %r"),
        ("logo.png BMP3:out/a.bmp", "%m %A"),
        ("gray.png -type Bilevel out/a.bmp", "%z"),
        ("wide.png -density 300 -units PixelsPerInch out/a.bmp", "%x %U"),
        ("gray.png -threshold 50% -depth 1 -compress LZW out/a.tif", "%z %C"),
        ("gray.png -threshold 50% out/a.tif", "%z"),
        ("logo.png -type Grayscale out/a.png", "%A"),
        ("wide.png -type TrueColor -colorspace Gray out/a.jpg", "%[colorspace]"),
        ("wide.png -type Grayscale -bordercolor red -border 2 out/a.tif", "%[colorspace]"),
        ("wide.png -compress RLE out/a.tif", "%C"),
        ("wide.png -depth 16 out/a.tif", "%z"),
        ("framed.png -trim out/a.png", "%g"),
        ("wide.png -crop 30x20+0+0 out/a.png", "%g"),
        ("wide.png -repage 0x0-4+3 out/a.png", "%g"),
        ("wide.png -strip -crop 30x20+5+7 out/a.png", "%g"),
        ("wide.png -crop 30x20+5+7 -define png:exclude-chunk=caNv out/a.png", "%g"),
    ],
)
def test_files_record_the_same_settings(pair, command, escapes):
    assert_same_record(pair, command, escapes)


def test_each_image_of_a_held_list_keeps_its_metadata(pair):
    both(pair, "wide.png photo.jpg phone.jpg -write mpr:all out/%d.jpg")
    assert [Image.open(f"ours/out/{number}.jpg").getexif().get(271) for number in range(3)] == [None, "Acme", "Acme"]


@pytest.mark.parametrize("ending", ["png", "gif"])
def test_interlacing_is_recorded_and_keeps_the_pixels(pair, ending):
    sources = ["palette.png", "gray.png", "anim.gif[1]", *(f"gray.png[{size}+0+0]" for size in ("1x1", "2x9", "9x5"))]
    if ending == "png":
        sources += ["logo.png", "deep.png", "gray.png -threshold 50% -depth 1", "wide.png -sample 900%"]
    for source in sources:
        pair.check([f"{source} +repage -interlace Plane out/a.{ending}"], EXACT)
        words = [MAGICK, "identify", "-format", "%[interlace]", f"ours/out/a.{ending}"]
        assert subprocess.check_output(words, text=True) == ending.upper()


@pytest.mark.parametrize(
    "name",
    """Hermite Gaussian Quadratic Cubic Spline Robidoux RobidouxSharp Lanczos2 LanczosSharp Lanczos2Sharp LanczosRadius
    Hann Hanning Hamming Blackman Bartlett Welch Welsh Cosine Kaiser Parzen Bohman Sinc SincFast Jinc Lagrange
    CubicSpline MagicKernelSharp2013 MagicKernelSharp2021""".split(),
)
def test_a_filter_has_imagemagicks_curve(pair, name):
    """Noise of 16 bits tells apart filters that look alike, and in the middle tones no pass is clipped."""
    noise = np.random.default_rng(1).integers(24000, 42000, (24, 30), np.uint16)
    Image.fromarray(noise).save("pictures/noise.png")
    for size in "43%", "170%":
        both(pair, f"noise.png -filter {name} -resize {size} out/a.png")
        ours, theirs = (np.array(Image.open(f"{side}/out/a.png"), int) for side in ("ours", "theirs"))
        assert np.abs(ours - theirs).max() <= 2


@pytest.mark.parametrize("source", ["wide.png -scale 900%", "gray.png -quality 30", "deep.png", "logo.png -quality 95"])
def test_a_tiff_is_compressed_as_jpeg(pair, source):
    pair.check([f"{source} -compress JPEG -depth 8 out/a.tif"], 45)
    assert Image.open("ours/out/a.tif").info["compression"] == "jpeg"


def test_profiles_are_converted_only_on_request(pair, cpu):
    cpu("profile", "p3", "pictures/tall.png", "pictures/p3.png")
    pair.note_originals()
    commands = [
        "wide.png p3.png -composite out/a.png",
        "p3.png wide.png -geometry +9+9 -composite out/a.png",
        "p3.png wide.png -geometry +9+9 -compose DstOver -composite out/a.png",
        "wide.png p3.png -flatten out/a.png",
        "wide.png p3.png +append out/a.png",
        "p3.png wide.png gray.png -background red -append out/a.png",
        "montage p3.png wide.png -geometry +2+2 out/a.png",
        "p3.png -strip out/a.png",
        "p3.png -channel G -negate out/a.png",
        "p3.png -bordercolor red -border 3 out/a.png",
        "p3.png -define png:exclude-chunk=all out/a.png",
        "p3.png -font font.ttf -pointsize 200 -fill red -annotate -10+70 I -crop 4x4+18+18 +repage out/a.png",
        "p3.png out/a.ppm",
        "p3.png out/a.bmp",
    ]
    for command in commands:
        pair.check([command], EXACT)
        name = command.split()[-1]
        ours, theirs = (Image.open(f"{side}/{name}").info.get("icc_profile") for side in ("ours", "theirs"))
        assert ours == theirs, command


@pytest.fixture
def pair_with_scans(pair):
    """There are files in the forms that scanners, presses and earlier commands make, too."""
    recipes = {
        "fax.tif": "gray.png -threshold 50% -depth 1 -compress Group4 -units PixelsPerCentimeter -density 80",
        "tile.png": "wide.png -crop 30x20+5+7",
        "sizes.ico": "logo.png -define icon:auto-resize=32,256,16",
        "pages.tif": "wide.png gray.png -compress LZW",
        "bits.png": "gray.png -threshold 50% -units PixelsPerInch -density 300",
        "press.jpg": "photo.jpg -colorspace CMYK",
        "gray.jpg": "gray.png -quality 80 -interlace Plane",
    }
    for name, words in recipes.items():
        subprocess.run([MAGICK, *words.split(), name], cwd="pictures", check=True)
    pair.note_originals()
    return pair


def test_escapes_tell_how_a_file_is_stored(pair_with_scans):
    files = "fax.tif pages.tif bits.png press.jpg gray.jpg anim.gif"
    commands = [
        f"identify -format '%C %[interlace] %z %[colorspace] %[channels] %U %Q %[mime:type]\\n' {files}",
        "identify -format '%[jpeg:sampling-factor] %[profiles]\\n' gray.jpg phone.jpg",
        "identify -units PixelsPerInch -format %x bits.png",
        "identify -format %[type] press.jpg",
        "press.jpg -colorspace sRGB -format %[colorspace] info:",
    ]
    pair_with_scans.check(commands, EXACT)
    ours, theirs = both(pair_with_scans, "identify fax.tif pages.tif press.jpg anim.gif[0] anim.gif[2]")
    assert ours.stdout == re.sub(r"[\d.]+u [\d:.]+", "0.000u 0:00.000", theirs.stdout)


def test_a_png_returns_to_its_place_on_the_virtual_canvas(pair_with_scans):
    endings = "-flatten out/a.png", "-crop 9x9+8+8 out/a.png", "-resize 50% -print %g null:"
    pair_with_scans.check([f"tile.png {ending}" for ending in endings], EXACT)


def test_a_virtual_canvas_in_the_older_chunks(pair):
    chunks = png_chunk(b"oFFs", struct.pack(">iiB", -3, 4, 0)) + png_chunk(b"vpAg", struct.pack(">iiB", 300, 400, 0))
    data, after_header = Path("pictures/wide.png").read_bytes(), 33
    Path("pictures/old.png").write_bytes(data[:after_header] + chunks + data[after_header:])
    assert [done.stdout for done in both(pair, "identify -format %g old.png")] == ["300x400-3+4"] * 2


def test_the_native_commands_write_no_virtual_canvas(pair_with_scans, cpu):
    cpu("enlarge", 2, "--keep", "all", "pictures/tile.png", "out.png")
    assert b"caNv" in Path("pictures/tile.png").read_bytes() and b"caNv" not in Path("out.png").read_bytes()


def test_an_icon_is_a_list_of_its_pictures(pair_with_scans):
    commands = ["sizes.ico out/a.png", "sizes.ico[2] out/a.png", "identify -format '%s %w\\n' sizes.ico"]
    pair_with_scans.check(commands, EXACT)


def test_results_keep_the_form_of_their_input(pair_with_scans):
    for command, escapes in [
        ("fax.tif fax.tif -rotate 90 out/a.tif", "%z"),
        ("bits.png -trim out/a.tif", "%z"),
        ("fax.tif wide.png out/a.tif", "%[colorspace]"),
        ("gray.jpg -flip out/a.jpg", "%Q"),
    ]:
        assert_same_record(pair_with_scans, command, escapes)


def test_identify_prints_the_same_line_but_for_the_times(pair):
    ours, theirs = both(pair, "identify photo.jpg gray.png deep.png palette.png logo.png anim.gif")
    assert ours.stdout == re.sub(r"[\d.]+u [\d:.]+", "0.000u 0:00.000", theirs.stdout)


@pytest.mark.parametrize("metric", ["AE", "AE -fuzz 10%", "MAE", "MSE", "RMSE", "PAE", "PSNR"])
def test_compare_prints_the_same_figures(pair, metric):
    ours, theirs = both(pair, f"compare -metric {metric} wide.png palette.png null:")
    assert (ours.returncode, ours.stderr) == (1, theirs.stderr)


def test_compare_has_imagemagicks_statuses(pair):
    for second, status in ("wide.png", 0), ("missing.png", 2):
        assert [done.returncode for done in both(pair, f"compare wide.png {second} out/a.png")] == [status] * 2


@pytest.mark.parametrize("gravity", "None NorthWest North East Center SouthWest SouthEast".split())
def test_text_lies_within_two_pixels(pair, gravity):
    for text in "'Hog %w'", "'both\\nlines'":
        words = f"-size 200x120 xc:white -font font.ttf -pointsize 24 -gravity {gravity} -annotate +9+30 {text}"
        ours, theirs = (re.findall(r"\d+", done.stdout) for done in both(pair, words + " -format %@ info:"))
        assert len(ours) == 4 and all(abs(int(a) - int(b)) <= 2 for a, b in zip(ours, theirs)), (ours, theirs)


@pytest.mark.parametrize("gravity, pixels", [("None", 3), ("Center", 3), ("East", 3), ("North", 8), ("SouthEast", 13)])
def test_turned_text_lies_near_imagemagicks(pair, gravity, pixels):
    places = ["90x90+120+110", "180x180+120+110", "30x30+120+110", "-70x-70+100+90"]
    for place in places + ["-45"] if gravity == "Center" else places:
        words = f"-size 500x400 xc:white -font font.ttf -pointsize 24 -gravity {gravity} -annotate {place} 'Hog wi'"
        ours, theirs = (re.findall(r"\d+", done.stdout) for done in both(pair, words + " -format %@ info:"))
        assert len(ours) == 4 and all(abs(int(a) - int(b)) <= pixels for a, b in zip(ours, theirs)), (ours, theirs)


def test_labels_take_the_same_room(pair):
    words = "montage -font font.ttf -pointsize 12 -label {} wide.png tall.png gray.png -geometry {} out/a.png"
    pair.check([words.format("%f", "100x70+4+4"), words.format("'%t\\n%wx%h'", "80x80+2+2")], 20)
