"""`gpuimg magick` beside ImageMagick 7, on the same words."""

import statistics

from harness import KEEP_WARM, font_file, from_cold, need, row, versus

# Small pictures leave gpuimg the least room to win, since start-up and the codecs' libraries are most of the time.
PICTURES = {"web.jpg": (800, 600), "web.png": (800, 600), "icon.png": (128, 96), "icon.jpg": (128, 96)}
SPREAD = {
    "a JPEG thumbnail": "web.jpg -auto-orient -thumbnail 200x200^ -gravity center -extent 200x200 out.jpg",
    "an enlargement": "icon.png -filter Mitchell -resize 400% out.png",
    "a tiny picture": "icon.jpg -flop out.jpg",
    "a progressive JPEG": "web.png -strip -interlace Plane -sampling-factor 4:2:0 -quality 85 out.jpg",
    "a small PNG": "web.jpg -resize 50% -quality 95 out.png",
    "a lossy WebP": "web.jpg -quality 80 out.webp",
    "a lossless WebP": "web.png -resize 50% -define webp:lossless=true out.webp",
    "an animation": "-delay 10 icon.png ( +clone -flip ) ( +clone -flop ) -loop 0 -layers Optimize out.gif",
    "an icon": "icon.png -define icon:auto-resize=64,32,16 out.ico",
    "a palette": "web.png -resize 50% +dither -colors 32 out.png",
    "a scan": "web.jpg -colorspace Gray -normalize -threshold 50% -compress Group4 out.tif",
    "tone": "web.jpg -level 5%,95% -modulate 105,120 -unsharp 0x1 out.jpg",
    "a blur": "web.jpg -blur 0x6 out.jpg",
    "a tilt": "web.jpg -background black -rotate 7 -fuzz 3% -trim +repage out.jpg",
    "a watermark": "composite -dissolve 40 -gravity southeast icon.png web.jpg out.jpg",
    "a blend": "web.jpg ( +clone -flop ) -compose Overlay -composite out.jpg",
    "a caption": "web.jpg -font {font} -pointsize 30 -gravity south -annotate +0+9 Draft out.jpg",
    "a sheet": "montage -font {font} web.jpg web.png icon.png icon.jpg -geometry 150x150+4+4 out.jpg",
    "a size": "identify -format %wx%h web.jpg",
    "a comparison": "compare -metric RMSE web.png web.png null:",
}


def imagemagick_spread(bench):
    need("magick")
    for name, size in PICTURES.items():
        bench.image(name, *size)
    font, ratios = font_file(), {}
    for job, words in SPREAD.items():
        command = "magick " + words.format(font=font)
        ours, theirs = bench.command_ms(f"gpuimg {command}", runs=5), bench.command_ms(command, runs=3)
        bench.log(command, f"{ours:.1f} ms, against {theirs:.1f} ms")
        ratios[job] = theirs / ours
    work, worst = f"gpuimg magick, {len(ratios)} small jobs", min(ratios, key=ratios.get)
    row(f"{work}: the median", "", "ImageMagick", f"{statistics.median(ratios.values()):.2f}x")
    row(f"{work}: the worst, {worst}", "", "ImageMagick", f"{ratios[worst]:.2f}x")


def imagemagick_syntax(bench):
    need("magick")
    resize = f"magick {bench.photo('photo.jpg')} -resize 50% out.jpg"
    theirs = bench.command_ms(resize, runs=3)
    ours = bench.command_ms(f"gpuimg {resize}", GPUIMG_DEVICE="cpu")
    versus("gpuimg magick -resize 50%: CPU", ours, "ImageMagick", theirs)
    mogrify = "magick mogrify -path results -thumbnail 200x200 {}/*.jpg"
    their_batch = bench.script_ms(mogrify.format(bench.photos(10))) * 500 / 10
    with from_cold(bench):
        ours = bench.script_ms("gpuimg " + mogrify.format(bench.photos(500)), **KEEP_WARM)
        versus("gpuimg magick mogrify -thumbnail, 500 photos: cold", ours, "ImageMagick, scaled", their_batch)
        versus(
            "gpuimg magick -resize 50%: warm", bench.command_ms(f"gpuimg {resize}", **KEEP_WARM), "ImageMagick", theirs
        )


SECTIONS = [imagemagick_syntax, imagemagick_spread]
