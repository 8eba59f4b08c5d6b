"""The benchmark's real photograph, which is fetched because it is not ours to keep."""

import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

PACKAGE, INSIDE = "mate-backgrounds", "usr/share/backgrounds/mate/abstract/Elephants_5640x3172.jpg"


def real_photo(build):
    """The JPEG that PHOTO names, or else a detailed crop of 12 MP from Debian's wallpapers: 3.9 MB at quality 88."""
    path = Path(os.environ.get("PHOTO") or build / "photo.jpg").resolve()
    if "PHOTO" not in os.environ and not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            unpack = f"apt-get download -qq {PACKAGE} && dpkg -x {PACKAGE}*.deb ."
            subprocess.run(unpack, shell=True, cwd=folder, check=True)
            Image.open(Path(folder, INSIDE)).crop((800, 74, 4832, 3098)).save(path, quality=88)
    return path
