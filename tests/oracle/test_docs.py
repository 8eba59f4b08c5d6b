"""The manual's ```sh blocks run, and its links lead somewhere. Blocks that a test cannot run are marked ```console."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from images import SAMPLES
from PIL import Image

ROOT = SAMPLES.parent
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

for folder in SAMPLES, ROOT / "docs":
    if not folder.is_dir():
        pytest.skip(f"{folder.name}/ is missing", allow_module_level=True)


def shell_blocks():
    for page in PAGES:
        text = page.read_text("utf-8")
        for block in FENCE.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            if block[1] == "sh":
                yield pytest.param(block[2], id=f"{page.name}:{line}")


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "photos").mkdir()
    color, gray = Image.open(SAMPLES / "astronaut.ppm"), Image.open(SAMPLES / "camera.pgm")
    for name in "in.ppm", "photo.jpg", "photos/a.jpg":
        color.save(folder / name)
    for name in "in.pgm", "photos/b.jpg":
        gray.save(folder / name)
    Image.open(SAMPLES / "page.jpg").save(folder / "scan.png")
    gray.save(folder / "animation.gif", save_all=True, append_images=[gray.rotate(90)])
    for name, level in ("darks.tif", 10), ("flats.tif", 200), ("stack.tif", 90):
        gray.point(lambda value: value // 8 + level).save(folder / name, save_all=True, append_images=[gray])
    return folder


@pytest.mark.parametrize("script", list(shell_blocks()))
def test_the_example_runs(cpu, inputs, script):
    for program in "ffmpeg", "parallel":
        if re.search(rf"\b{program}\b", script) and not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    Path("samples").symlink_to(SAMPLES)
    if "in.mp4" in script:
        script = "ffmpeg -v error -f lavfi -i testsrc=size=160x120:duration=0.2 -pix_fmt yuv420p in.mp4\n" + script
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=cpu.environment(), timeout=600,
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    broken = []
    for link in re.findall(r'(?:\]\(|\b(?:src|href)=")(?!\w+:)([^)"\s]+)', prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or anchor and target.suffix == ".md" and anchor not in anchors(target):
            broken.append(link)
    assert broken == []


def test_the_recipes_pictures_show_what_their_commands_give(cpu):
    subprocess.run([ROOT / "docs/make-pictures", "."], env=cpu.environment(), check=True)
    shown = set(re.findall(r"\(pictures/(.*?)\)", prose(ROOT / "docs/recipes.md")))
    assert {path.name for path in Path().iterdir()} == shown
    for name in shown:
        made, kept = (np.array(Image.open(folder / name), int) for folder in (Path(), ROOT / "docs/pictures"))
        # Another version of a font draws slightly other letters, and may make a line a pixel or two higher.
        assert made.shape[1:] == kept.shape[1:] and abs(len(made) - len(kept)) <= 2, name
        assert abs(made[: len(kept)] - kept[: len(made)]).mean() < 4, name
