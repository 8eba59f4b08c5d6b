"""Runs one command under ImageMagick 7 and under `gpuimg magick`, and compares what they leave."""

import functools
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageSequence
from skimage import data

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PEERS = Path(os.environ.get("PEERS_PREFIX") or CACHE / "gpuimg-peers")
MAGICK = PEERS / "bin" / "magick"
FONT = PEERS / "fonts" / "DejaVuSans.ttf"
EXIF_MAKE, EXIF_ORIENTATION = 271, 274
EXACT, NEAR, LOOSE = np.inf, 35, 25

needs_imagemagick = pytest.mark.skipif(not MAGICK.exists(), reason=f"ImageMagick 7 is not in {PEERS}")


@functools.cache
def cat():
    return Image.fromarray(data.chelsea()).reduce(3)


def make_pictures(folder):
    folder.mkdir()
    wide, tall = cat().crop((20, 10, 111, 70)), cat().crop((50, 5, 94, 72))
    wide.save(folder / "wide.png")
    tall.save(folder / "tall.png")
    tall.convert("L").save(folder / "gray.png")
    wide.quantize(40).save(folder / "palette.png")
    Image.fromarray(np.array(wide.convert("L"), np.uint16) * 251).save(folder / "deep.png")
    mask = Image.new("L", (200, 160))
    ImageDraw.Draw(mask).ellipse((24, 12, 180, 140), fill=255)
    logo = cat().crop((30, 20, 80, 60))
    logo.putalpha(mask.reduce(4))
    logo.save(folder / "logo.png")
    sticker = logo.convert("RGB").quantize(30)
    sticker.paste(30, (0, 0, 20, 15))
    sticker.save(folder / "sticker.gif", transparency=30)
    framed = Image.new("RGB", (70, 52), "white")
    framed.paste(tall.crop((0, 0, 41, 30)), (9, 14))
    framed.save(folder / "framed.png")
    for name, orientation in ("photo.jpg", 1), ("phone.jpg", 6):
        exif = Image.Exif()
        exif.update({EXIF_MAKE: "Acme", EXIF_ORIENTATION: orientation})
        cat().save(folder / name, quality=93, exif=exif.tobytes())
    frames = [cat().crop((15 * step, 20, 15 * step + 48, 56)) for step in range(4)]
    # Newer Pillows would leave holes in the later frames, which ImageMagick shows and gpuimg fills.
    frames[0].save(folder / "anim.gif", save_all=True, append_images=frames[1:], duration=80, loop=0, optimize=False)
    if FONT.exists():
        (folder / "font.ttf").symlink_to(FONT)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def frames_of(path):
    """Each frame as premultiplied RGBA, from 0 to 255."""
    frames = []
    for frame in ImageSequence.Iterator(Image.open(path)):
        if frame.mode.startswith("I"):
            frame = Image.fromarray((np.array(frame) / 257).round().astype(np.uint8))
        pixels = np.array(frame.convert("RGBA"), float)
        pixels[..., :3] *= pixels[..., 3:] / 255
        frames.append(pixels)
    return frames


def psnr(ours, theirs):
    error = np.mean((ours - theirs) ** 2)
    return 10 * np.log10(255**2 / error) if error else np.inf


class Pair:
    """Both programs, each with a folder of its own copies of the pictures."""

    def __init__(self, gpuimg):
        self.gpuimg = gpuimg
        make_pictures(Path("pictures"))
        self.note_originals()
        # conda-forge's build has no default font, and montage needs one even without labels.
        Path("type.xml").write_text(f'<typemap><type name="Helvetica" family="Helvetica" glyphs="{FONT}"/></typemap>')

    def note_originals(self):
        """Call it after changing the pictures, or they count as results."""
        self.originals = contents(Path("pictures"))

    def run_side(self, side, words):
        shutil.rmtree(side, ignore_errors=True)
        shutil.copytree("pictures", side, symlinks=True)
        Path(side, "out").mkdir()
        program = [self.gpuimg.program, "magick"] if side == "ours" else [MAGICK]
        environment = self.gpuimg.environment(MAGICK_CONFIGURE_PATH=os.getcwd())
        done = subprocess.run(program + words, cwd=side, env=environment, capture_output=True, text=True, timeout=60)
        return done, {name for name, held in contents(Path(side)).items() if self.originals.get(name) != held}

    def difference(self, command, least_psnr):
        """Returns the first way in which the two runs differ, or None."""
        (ours, made), (theirs, expected) = (self.run_side(side, shlex.split(command)) for side in ("ours", "theirs"))
        if (ours.returncode, ours.stdout) != (theirs.returncode, theirs.stdout):
            return f"{ours.returncode} {ours.stdout!r} {ours.stderr}, not {theirs.returncode} {theirs.stdout!r}"
        if made != expected:
            return f"made {sorted(made)}, not {sorted(expected)}"
        if not (made or ours.stdout or ours.returncode):
            return "neither did anything"
        for name in sorted(made):
            found, wanted = frames_of(Path("ours", name)), frames_of(Path("theirs", name))
            if [frame.shape for frame in found] != [frame.shape for frame in wanted]:
                return f"{name} is {[frame.shape for frame in found]}, not {[frame.shape for frame in wanted]}"
            if (worst := min(map(psnr, found, wanted))) < least_psnr:
                return f"{name} has {worst:.1f} dB"
        return None

    def check(self, commands, least_psnr):
        faults = [f"{command}: {fault}" for command in commands if (fault := self.difference(command, least_psnr))]
        assert not faults, "\n".join(faults)
