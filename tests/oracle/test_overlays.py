"""composite's blends and opacity against ImageMagick, and text against Pango's own viewer."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import needs
from images import LAYOUTS, as_rgba16, assert_close, assert_same, magick, noise, to_pam, transform, transform_all
from PIL import Image
from scipy import ndimage


def quotient(dividend, divisor):
    return np.where(dividend >= divisor, 1, dividend / np.maximum(divisor, 1e-30))


def hard_light(s, d):
    return np.where(s <= 0.5, 2 * s * d, 1 - 2 * (1 - s) * (1 - d))


def soft_light(s, d):
    lifted = np.where(d <= 0.25, 16 * d**3 - 12 * d**2 + 4 * d, np.sqrt(d))
    return d + (2 * s - 1) * np.where(s <= 0.5, d * (1 - d), lifted - d)


# The colour where a source s and a destination d both cover a pixel.
BLENDS = {
    "over": lambda s, d: s,
    "multiply": np.multiply,
    "screen": lambda s, d: s + d - s * d,
    "difference": lambda s, d: abs(s - d),
    "darken": np.minimum,
    "lighten": np.maximum,
    "exclusion": lambda s, d: s + d - 2 * s * d,
}
CURVED_BLENDS = {
    "overlay": lambda s, d: hard_light(d, s),
    "hard-light": hard_light,
    "soft-light": soft_light,
    "color-dodge": lambda s, d: quotient(d, 1 - s),
    "color-burn": lambda s, d: 1 - quotient(1 - d, s),
    "linear-dodge": np.add,
    "linear-burn": lambda s, d: s + d - 1,
    "linear-light": lambda s, d: 2 * s + d - 1,
    "vivid-light": lambda s, d: np.where(s <= 0.5, 1 - quotient(1 - d, 2 * s), quotient(d, 2 - 2 * s)),
    "pin-light": lambda s, d: np.clip(d, 2 * s - 1, 2 * s),
    "subtract": lambda s, d: d - s,
    "subtract-from": np.subtract,
    "divide": lambda s, d: quotient(d, s),
    "divide-into": quotient,
}
# Porter and Duff's shares of the source and of the destination, from their alphas.
OPERATORS = {
    "plus": lambda s, d: (1, 1),
    "clear": lambda s, d: (0, 0),
    "src": lambda s, d: (1, 0),
    "dst": lambda s, d: (0, 1),
    "dst-over": lambda s, d: (1 - d, 1),
    "src-in": lambda s, d: (d, 0),
    "dst-in": lambda s, d: (0, s),
    "src-out": lambda s, d: (1 - d, 0),
    "dst-out": lambda s, d: (0, 1 - s),
    "src-atop": lambda s, d: (d, 1 - s),
    "dst-atop": lambda s, d: (1 - d, s),
    "xor": lambda s, d: (1 - d, 1 - s),
}


def blend_in_numpy(front, back, blend, opacity, maxval):
    """The W3C's formulas for compositing."""
    colors = front.shape[2] - 1
    s, d = front[..., :colors] / maxval, back[..., :colors] / maxval
    above = front[..., colors:] / maxval * opacity
    below = back[..., colors:] / maxval if back.shape[2] > colors else 1
    alpha = above + below * (1 - above)
    shown = above * (1 - below) * s + above * below * (BLENDS | CURVED_BLENDS)[blend](s, d) + below * (1 - above) * d
    result = np.dstack([np.where(alpha > 0, shown / np.maximum(alpha, 1e-30), d * (blend in BLENDS)), alpha])
    return result[..., : back.shape[2]].clip(0, 1) * maxval


@pytest.mark.parametrize("channels, maxval", LAYOUTS + [(4, 1000)])
def test_blends_follow_the_formulas(gpuimg, channels, maxval):
    front, back = noise(29, 23, channels + channels % 2, maxval, 1), noise(61, 43, channels, maxval)
    front[:4, :, -1] = back[7:13, :, -1] = 0
    Path("front.pam").write_bytes(to_pam(front, maxval))
    faded = [("over", 35), ("screen", 80), ("overlay", 60), ("over", 0)]
    for blend, percent in [(blend, 100) for blend in BLENDS | CURVED_BLENDS] + faded:
        expected = back.astype(float)
        expected[9:32, 20:49] = blend_in_numpy(front, back[9:32, 20:49], blend, percent / 100, maxval)
        words = f"composite front.pam --at +20+9 --blend {blend} --opacity {percent}%"
        # A quotient magnifies the rounding of float32, which shows at 16 bits.
        levels = 0.52 if blend in BLENDS else 0.52 + maxval / 20000
        assert_close(transform(gpuimg, words, back, maxval), expected, levels)


def premultiplied(pixels, maxval):
    shares = pixels / maxval
    if pixels.shape[2] % 2:
        return np.dstack([shares, np.ones(pixels.shape[:2])])
    return np.dstack([shares[..., :-1] * shares[..., -1:], shares[..., -1]])


@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_porter_and_duffs_operators_follow_their_algebra(gpuimg, channels, maxval):
    front, back = noise(29, 23, channels + channels % 2, maxval, 1), noise(61, 43, channels, maxval)
    Path("front.pam").write_bytes(to_pam(front, maxval))
    source, below = np.pad(premultiplied(front, maxval), [(9, 11), (20, 12), (0, 0)]), premultiplied(back, maxval)
    for name, shares_of in OPERATORS.items():
        of_source, of_below = shares_of(source[..., -1:], below[..., -1:])
        actual = transform(gpuimg, f"composite front.pam --at +20+9 --blend {name}", back, maxval)
        expected = np.minimum(of_source * source + of_below * below, 1)
        assert_close(premultiplied(actual, maxval) * maxval, expected * maxval, 1.02)


@pytest.mark.parametrize("size", [(1, 1), (7, 5), (70, 9), (9, 50)])
@pytest.mark.parametrize("x, y", [(0, 0), (3, -2), (-75, 61)])
def test_a_tiled_overlay_repeats_from_its_place(gpuimg, size, x, y):
    front, back = noise(*size, 4, seed=1), noise(61, 43, 3)
    Path("front.pam").write_bytes(to_pam(front))
    repeated = front[(np.arange(43) - y) % size[1]][:, (np.arange(61) - x) % size[0]]
    actual = transform(gpuimg, f"composite front.pam --tile --at {x:+}{y:+}", back)
    assert_close(actual, blend_in_numpy(repeated, back, "over", 1, 255), 0.52)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("blend, gravity", [("over", "east"), ("multiply", "center"), ("screen", "south"),
                                            ("difference", "northeast")])
def test_blends_agree_with_imagemagick(gpuimg, blend, gravity, channels):
    front, back = noise(29, 23, 4, seed=1) | 16, noise(61, 43, channels) | 16
    Path("front.pam").write_bytes(to_pam(front))
    data = magick("-", "(", "front.pam", "-channel", "A", "-evaluate", "multiply", ".6", "+channel", ")", "-gravity",
                  gravity, "-geometry", "+3+2", "-compose", blend, "-composite", "-depth", 16, "-endian", "LSB",
                  "rgba:-", data=to_pam(back))
    actual = transform(gpuimg, f"composite front.pam --gravity {gravity} --at +3+2 --blend {blend} --opacity 60%", back)
    assert_close(as_rgba16(actual), np.frombuffer(data, "<u2").reshape(43, 61, 4), 257)


def pango_view(text, font, *options):
    """The opacities of the text's box, with a margin of 10 pixels."""
    subprocess.run(["pango-view", "-q", "--backend=ft2", "--pixels", "--margin=10", f"--font={font}", f"--text={text}",
                    *options, "-o", "pango.pgm"], check=True)
    return 255 - np.atleast_3d(np.array(Image.open("pango.pgm")))


def write(gpuimg, pixels, *words):
    return transform_all(gpuimg, ["text", *words], [pixels])[0]


@needs("pango-view")
@pytest.mark.parametrize("text", ["fjord", "<b>&</b>ffi", "@in.pam", "Ελλάδα Київ", "مرحبا بالعالم", "é\ntwo lines"])
def test_text_equals_pangos_own_rendering(gpuimg, text):
    expected = pango_view(text, "DejaVu Sans Bold 31")
    words = [text, "--font", "DejaVu Sans Bold", "--size", 31, "--color", "white", "--at", "+10+10"]
    assert_same(write(gpuimg, expected * 0, *words), expected)


@needs("pango-view")
@pytest.mark.parametrize("channels, maxval", LAYOUTS)
def test_text_is_placed_by_gravity_and_blended(gpuimg, channels, maxval):
    mask = pango_view("one\nlonger", "sans 24", "--align=right")
    back = noise(150, 90, channels, maxval)
    front = np.zeros((90, 150, 4))
    front[..., :3] = np.array([255, 128, 0]) * (maxval // 255)
    front[90 - 2 - len(mask) : -2, 150 - 5 - mask.shape[1] : -5, 3:] = np.round(mask * (192 / 255)) * (maxval // 255)
    in_color = back[..., [0, 0, 0, 1][: channels + 2]] if channels < 3 else back
    expected = blend_in_numpy(front, in_color, "over", 1, maxval)
    actual = write(gpuimg, back, "one\nlonger", "--color", "#ff8000c0", "--gravity", "southeast", "--at", "+15+12")
    assert_close(actual, expected, 0.52)


def ink_of(pixels):
    return np.array(Image.fromarray(pixels[..., 0]).crop(Image.fromarray(pixels[..., 0]).getbbox()))[..., None]


@needs("pango-view")
@pytest.mark.parametrize("angle", [90, 180, -30, 200.5])
def test_turned_text_is_whole_and_stays_centred(cpu, angle):
    text = "A long line to be turned\nand one more"
    words = [text, "--font", "DejaVu Sans", "--size", 31, "--color", "white", "--gravity", "center", "--angle", angle]
    actual = write(cpu, np.zeros((500, 500, 1), np.uint8), *words)
    expected = pango_view(text, "DejaVu Sans 31", "--align=center", f"--rotate={-angle}")
    assert np.allclose(ink_of(actual).shape, ink_of(expected).shape, atol=2)
    assert actual.sum() == pytest.approx(expected.sum(), rel=0.01)
    assert np.allclose(ndimage.center_of_mass(actual)[:2], 250, atol=9)


def test_a_font_may_be_named_in_several_ways(cpu):
    path = subprocess.run(["fc-match", "-f", "%{file}", "DejaVu Serif:bold"], capture_output=True, check=True).stdout
    Path("mine.ttf").write_bytes(Path(path.decode()).read_bytes())
    paper = np.full((40, 90, 1), 255, np.uint8)
    expected = write(cpu, paper, "Quay", "--font", "DejaVu Serif Bold")
    assert (expected != write(cpu, paper, "Quay")).any()
    for name in "mine.ttf", "dejavu serif bold", "DejaVu-Serif-Bold", "DejaVuSerif-Bold":
        assert_same(write(cpu, paper, "Quay", "--font", name), expected)


def test_text_without_ink_changes_nothing(cpu):
    for text in "", "  ":
        assert_same(write(cpu, noise(9, 9, 1), text, "--color", "red"), noise(9, 9, 1))


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["a", "--font", "No Such Font"], 1, "'No Such Font' is neither installed nor a file"),
        (["a", "--font", "DejaVu Sans Nonsense"], 1, "'DejaVu Sans Nonsense'"),
        (["a", "--font", "fonts/missing.ttf"], 1, "fonts/missing.ttf: No such file"),
        (["a", "--font", "in.pam"], 1, "in.pam is not a font"),
        (["a", "--font", "./"], 1, "./ is not a font"),
        (["a\U0010fffd"], 1, "U+10FFFD"),
        (["caf\udce9"], 2, "not valid UTF-8"),
        (["wide" * 100, "--size", "9000"], 2, "too long"),
    ],
)
def test_text_that_cannot_be_drawn_is_refused(cpu, words, status, message):
    Path("in.pam").write_bytes(to_pam(noise(9, 9, 1)))
    assert message in cpu.refusal("text", *words, "in.pam", "out.pam", status=status)
    assert not Path("out.pam").exists()


@pytest.mark.parametrize("opacity", ["100%", "50%"])
def test_a_channel_of_data_is_not_taken_for_alpha(gpuimg, opacity):
    back = noise(29, 23, 4)
    tifffile.imwrite("back.tif", back, photometric="rgb", extrasamples=["unspecified"])
    Path("front.pam").write_bytes(to_pam(noise(29, 23, 4, seed=1)))
    words = f"composite front.pam --opacity {opacity}"
    gpuimg(*words.split(), "back.tif", "out.tif")
    assert_close(tifffile.imread("out.tif"), np.dstack([transform(gpuimg, words, back[..., :3]), back[..., 3]]), 0)
