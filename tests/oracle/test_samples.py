"""The recipes in samples/ do what they say."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from images import SAMPLES
from PIL import Image
from scipy import ndimage


def run_sample(gpuimg, name):
    return subprocess.check_output([SAMPLES / name, "out"], env=gpuimg.environment(), text=True)


def test_thumbnails_differ_from_the_photo_only_at_the_watermark(gpuimg):
    run_sample(gpuimg, "thumbnails.sh")
    assert sorted(os.listdir("out")) == ["astronaut.jpg", "camera.jpg"]
    plain = np.array(Image.open(SAMPLES / "astronaut.ppm").resize((256, 256), Image.LANCZOS), int)
    gap = abs(np.array(Image.open("out/astronaut.jpg")) - plain)
    assert gap[:200].mean() < 6 and gap[-32:-8, -90:-8].mean() > 15


def test_the_cleaned_page_has_its_lines_in_the_light_and_in_the_shadow(gpuimg):
    run_sample(gpuimg, "clean-page.sh")
    ink = ~np.array(Image.open("out/page.png"))
    for side in np.split(ink, 2, axis=1):
        assert ndimage.label(side.sum(axis=1) > 0)[1] == 6


def test_the_frame_has_nine_objects(gpuimg):
    area = int(run_sample(gpuimg, "measure-frame.sh").split()[-1])
    mask = np.array(Image.open("out/mask.pbm"))
    assert ndimage.label(mask)[1] == 9
    assert area == mask.sum() == len(np.loadtxt("out/points.csv", delimiter=",", skiprows=1))


def test_the_demo_names_its_device_and_every_picture_that_it_leaves(gpuimg):
    ending = run_sample(gpuimg, "demo.sh").split("That ran on ")[1]
    assert ending.startswith(f"the {gpuimg.device.upper()}") and "in out:" in ending
    pictures = [path for path in Path("out").iterdir() if path.is_file()]
    assert sorted(re.findall(r"[\w-]+\.(?:png|jpg)", ending)) == sorted(path.name for path in pictures)
    for path in pictures:
        assert Image.open(path).format in ("PNG", "JPEG") and np.ptp(np.array(Image.open(path), int)) > 0
