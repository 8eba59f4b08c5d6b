"""Seeded random commands, beside ImageMagick 7. MAGICK_TRIALS sets how many of each kind there are."""

import os
import random

import pytest
from imagemagick import EXACT, NEAR, needs_imagemagick

pytestmark = needs_imagemagick
TRIALS = int(os.environ.get("MAGICK_TRIALS", 12))
SHOWN = "-format '%wx%h%O ' -write info: -depth 8 +repage out/%d.png"


class Dice(random.Random):
    def pick(self, *choices):
        return self.choice(choices)

    def picture(self):
        return self.pick("wide.png", "tall.png", "gray.png", "palette.png", "logo.png", "framed.png")

    def size(self, most=100):
        return f"{self.randint(8, most)}x{self.randint(8, most)}"

    def offset(self, most=9):
        return f"{self.randint(-most, most):+}{self.randint(-most, most):+}"

    def percent(self):
        across, down = self.randint(30, 160), self.randint(30, 160)
        return self.pick(f"{across}%", f"{across}x{down}%", f"{across}.5%")

    def ratio(self):
        return self.pick("1:1", "4:3", "16:9", "2:3", "1.91:1", "5:4")

    def color(self):
        return self.pick("teal", "gray", "green", "'#f80'", "'rgb(10,200,90)'", "none", "gray25", "black")

    def gravity(self):
        compass = "None NorthWest North NorthEast West Center East SouthWest South SouthEast"
        return "-gravity " + self.choice(compass.split())

    def fit(self):
        side = self.randint(12, 130)
        box = self.pick(self.size(130), self.size(130), f"{side}", f"{side}x", f"x{side}")
        flagged = box + self.pick("", "", "!", "^", ">", "<", "^>", "!>")
        area = f"{self.randint(300, 9000)}@" + self.pick("", ">")
        return "'" + self.pick(flagged, flagged, flagged, self.percent(), area, self.ratio()) + "'"

    def crop(self):
        placed = self.pick(self.size(), self.size(), f"x{self.randint(15, 50)}", "", self.ratio(), "70x60%")
        return f"{self.gravity()} -crop {placed}{self.offset(5)}"

    def tiles(self):
        pieces = f"{self.randint(1, 3)}x{self.randint(1, 3)}{self.pick('', '+4+2', '-3-2')}@"
        across, down = self.randint(20, 70), self.randint(20, 70)
        return "-crop " + self.pick(f"{across}x{down}", f"{across}x", f"x{down}", "50%", "34x100%", "2:1", pieces)

    def extent(self):
        size = self.pick(self.size(), self.size() + self.offset(), self.percent(), self.ratio(), self.ratio() + "#")
        return f"-background {self.color()} {self.gravity()} -extent '{size}'"

    def on_a_canvas(self):
        start = self.pick("framed.png -trim", "wide.png -crop 50x30+9+14", "wide.png -repage 200x150-7+11")
        resizing = f"{self.pick('-resize', '-sample', '-scale', '-thumbnail')} {self.fit()}"
        crop = f"{self.gravity()} -crop {self.size()}{self.offset(5)}"
        others = "-border 3x5", "-rotate -33", "tall.png -append", "+repage ( logo.png -repage +60-4 ) -layers merge"
        return f"{start} {self.pick(resizing, resizing, self.extent(), crop, self.pick(*others))}"

    def framing(self):
        margins = self.pick("3", "2x5", "0x4", "5%")
        return self.pick(
            self.crop() + self.pick("", " +repage"),
            self.extent() + " +repage",
            f"-bordercolor {self.color()} -border {margins}",
            f"-shave {margins}",
            self.pick("-flip", "-flop", "-rotate 90", "-rotate -90", "-rotate 180", "-rotate '90>'", "-rotate '270<'"),
            self.pick("-transpose", "-transverse") + " +repage",
            f"-sample {self.fit()} +repage",
            f"-background {self.color()} -flatten",
        )

    def tone(self):
        return self.pick(
            "-negate",
            f"-gamma {self.uniform(0.5, 2):.2f}",
            f"-level {self.randint(0, 30)}%" + self.pick("", f",{self.randint(60, 100)}%", ",90%,1.4"),
            f"+level {self.randint(0, 40)}%" + self.pick("", f",{self.randint(50, 100)}%", ",90%,1.4"),
            "-grayscale " + self.pick("Lightness", "Brightness", "RMS", "Rec709Luminance"),
            f"-background {self.color().replace('none', 'red')} -alpha " + self.pick("copy", "shape", "background"),
            f"-level {self.randint(0, 9000)},{self.randint(40000, 65535)}",
            self.pick("-auto-level", "-normalize", "-equalize"),
            f"-modulate {self.randint(60, 130)}" + self.pick("", f",{self.randint(0, 150)}"),
            f"-brightness-contrast {self.randint(-25, 25)}x{self.randint(-40, 40)}",
            self.pick("-colorspace Gray", "-grayscale Rec601Luma", "-grayscale Average", "-type Grayscale"),
            f"-background {self.color()} -alpha " + self.pick("remove", "extract", "set", "off", "opaque"),
        )

    def neighbours(self):
        gaussian = f"{self.pick(0, 0, 1, 2, 5)}x{self.uniform(0.4, 3):.1f}"
        return self.pick(
            f"-blur {gaussian}",
            f"-gaussian-blur {gaussian}",
            f"-sharpen {gaussian}",
            f"-unsharp {gaussian}" + self.pick("", "+0.7", "+1.2+0.02"),
            f"-median {self.pick(1, 2, 3, 4, '5x5', '3x6', '7x1')}",
        )

    def resampling(self):
        chosen = self.pick("", "", "", "Triangle", "Catrom", "Mitchell", "Lanczos")
        return (f"-filter {chosen} " if chosen else "") + f"{self.pick('-resize', '-scale')} {self.fit()}"

    def list_change(self):
        return self.pick(
            f"( {self.picture()} -flip )",
            self.pick("( +clone -flop )", "( -clone 0,-1 -negate )", "( -clone 1-0 -shave 2 +repage )"),
            self.pick("+swap", "-swap 0,-1", "-reverse"),
            f"{self.picture()} " + self.pick("+delete", "-delete 0", "-delete -2", "-delete 1,9"),
        )

    def montage(self):
        margins = f"+{self.randint(0, 5)}+{self.randint(0, 5)}"
        cell = self.pick(margins, margins, f"{self.size(120)}{margins}", f"'{self.size(120)}>{margins}'")
        return " ".join(
            [self.picture() for _ in range(self.randint(1, 7))]
            + [self.pick("", "-tile 2x", "-tile x2", "-tile 3x2", "-tile 2x1", "-tile 1x", "-tile 4")]
            + [self.pick("", f"-geometry {cell}", f"-geometry {cell}", "-mode concatenate")]
            + [self.pick("", self.gravity().replace("None", "Center")), f"-background {self.color()}"]
        )

    def some(self, make, least, most):
        return " ".join(make() for _ in range(self.randint(least, most)))


# ImageMagick's Screen and Difference take no notice of an overlay's alpha.
OVERLAYS = [f"logo.png -compose {blend}" for blend in ("Over", "Multiply", "DstOver")]
OVERLAYS += [f"gray.png -compose {blend}" for blend in ("Over", "Screen", "Difference", "Darken", "Lighten")]
# With opaque images, it keeps to the published formulas for these.
BLENDS = """Exclusion Overlay Hard_Light ColorDodge ColorBurn LinearDodge LinearBurn LinearLight VividLight PinLight
MinusSrc MinusDst DivideSrc DivideDst Plus Dst Dst_Over In Out Atop DstIn DstOut DstAtop Xor Copy None""".split()
KINDS = {
    "framing": (EXACT, lambda d: f"{d.picture()} {d.some(d.framing, 1, 3)} {SHOWN}"),
    "tiles": (EXACT, lambda d: f"{d.picture()} {d.tiles()} {SHOWN}"),
    "trim": (EXACT, lambda d: f"framed.png {d.pick('', '-flop', '-border 2')} -fuzz {d.randint(0, 12)}% -trim {SHOWN}"),
    "resampling": (NEAR, lambda d: f"{d.pick(d.picture(), 'photo.jpg', 'deep.png')} {d.resampling()} {SHOWN}"),
    "thumbnail": (30, lambda d: f"phone.jpg {d.pick('', '-auto-orient')} -thumbnail {d.fit()} {SHOWN}"),
    "tilt": (20, lambda d: f"{d.picture()} -background {d.color()} -rotate {d.uniform(-360, 360):.1f} {SHOWN}"),
    "tone": (40, lambda d: f"{d.pick(d.picture(), 'deep.png')} {d.tone()} {SHOWN}"),
    "neighbours": (NEAR, lambda d: f"{d.pick('wide.png', 'gray.png', 'deep.png')} {d.neighbours()} {SHOWN}"),
    "lists": (EXACT, lambda d: f"{d.some(d.picture, 2, 3)} {d.some(d.list_change, 1, 4)} {SHOWN}"),
    "append": (
        EXACT,
        lambda d: f"{d.some(d.picture, 2, 4)} -background {d.color()} {d.gravity()} {d.pick('+', '-')}append {SHOWN}",
    ),
    "layers": (
        45,
        lambda d: f"( {d.pick('wide.png', 'logo.png')} -repage {d.offset()} ) "
        + d.some(lambda: f"( {d.picture()} -repage {d.offset(20)} )", 0, 3)
        + f" -background {d.color()} {d.pick('-flatten', '-mosaic', '-layers merge')} {SHOWN}",
    ),
    "blends": (
        45,
        lambda d: f"wide.png {d.pick('', '-alpha set')} ( tall.png {d.pick('', '-alpha set')} ) "
        f"-compose {d.choice(BLENDS)} -geometry {d.offset(20)} -composite {SHOWN}",
    ),
    "canvases": (
        45,
        lambda d: f"logo.png -compose {d.pick('Src', 'Dst', 'DstIn', 'DstOut', 'DstOver', 'Multiply', 'Clear')} "
        f"-background teal {d.pick('-extent 70x60-4-5', '-border 3', '-repage 70x60+4+5 -flatten')} +repage {SHOWN}",
    ),
    "composite": (
        NEAR,
        lambda d: f"{d.pick('wide.png', 'tall.png')} {d.choice(OVERLAYS)} {d.gravity()} "
        f"-geometry {d.pick('', '', d.size(50))}{d.offset(20)} -composite {SHOWN}",
    ),
    "virtual canvas": (EXACT, lambda d: f"{d.on_a_canvas()} -format '%wx%h %g' info:"),
    "montage": (30, lambda d: f"montage {d.montage()} -depth 8 out/sheet.png"),
    "mogrify": (
        EXACT,
        lambda d: f"mogrify {d.pick('', '-path out', '-format tiff')} {d.pick(d.extent(), d.crop())} +repage "
        "wide.png gray.png tall.png",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_random_commands_equal_imagemagick(pair, kind):
    least_psnr, make = KINDS[kind]
    dice = Dice(kind)
    pair.check([make(dice) for _ in range(TRIALS)], least_psnr)
