"""What the benchmark's sections share: inputs, timers and the table."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from pictures import real_photo
from PIL import Image

HERE = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))
MAGICK = "magick" if shutil.which("magick") else "convert"
KEEP_WARM = {"GPUIMG_KEEP_WARM": "30"}
SMALL_PHOTOS = {"little.pgm": (512, 384), "little.jpg": (500, 375)}


class Skipped(Exception):
    pass


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            raise Skipped(f"{program} is not installed")


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def font_file():
    """ImageMagick wants a font's path, even for a montage with no labels."""
    need("fc-match")
    return output_of("fc-match", "--format=%{file}", "DejaVu Sans")


def row(work, ours, peer, result):
    print(f"| {work} | {ours} | {peer} | {result} |", flush=True)


def ms(value):
    return f"{value:.3g} ms" if value < 100 else f"{value:.0f} ms"


def versus(work, ours, peer_name, theirs):
    row(work, ms(ours), f"{peer_name} {ms(theirs)}", f"{theirs / ours:.2f}x")


@contextmanager
def from_cold(bench):
    """No server runs before the block, and the one that it starts has freed the card after it."""
    bench.need_gpu()
    try:
        yield
    finally:
        if subprocess.run(["gpuimg", "serve", "--stop"], capture_output=True).returncode == 0:
            time.sleep(0.4)


class Bench:
    def __init__(self, build, folder):
        self.build, self.folder = build, folder
        self.studies = {}

    def photo(self, name):
        """The real photograph, as a file of that name and format in the work folder."""
        path = self.folder / name
        if name == "photo.jpg" and not path.exists():
            shutil.copy(real_photo(self.build), path)
        return self.image(name, *SMALL_PHOTOS.get(name, self.photo_size))

    @cached_property
    def photo_size(self):
        return Image.open(real_photo(self.build)).size

    def image(self, name, width, height):
        """The same, stretched to a size."""
        path = self.folder / name
        if not path.exists():
            photo = Image.open(real_photo(self.build)).convert("L" if path.suffix == ".pgm" else "RGB")
            photo.resize((width, height), Image.BICUBIC).save(path, **{"quality": 90} if path.suffix == ".jpg" else {})
        return name

    def photos(self, count, name="photo.jpg"):
        """A folder of links to one JPEG. Their results may go to the folder 'results'."""
        folder = self.folder / f"{name[:-4]}{count}"
        if not folder.exists():
            folder.mkdir()
            for number in range(count):
                os.link(self.folder / self.photo(name), folder / f"{number}.jpg")
        (self.folder / "results").mkdir(exist_ok=True)
        return folder.name

    def script_ms(self, script, **variables):
        """The time of one run of a shell script."""
        (self.folder / "script.sh").write_text(script)
        return self.command_ms("sh -e script.sh", runs=1, **variables)

    def across_cores_ms(self, folder, command, per_process):
        """Runs a peer over a folder's files, with one process for each core."""
        return self.script_ms(f"cd {folder} && ls | xargs -P {CORES} -n {per_process} {command}", VIPS_CONCURRENCY="1")

    def command_ms(self, command, runs=9, **variables):
        """The median time of a whole command. Files named out.* are removed before each run."""
        need("hyperfine")
        report = self.folder / "times.json"
        options = ["-N", "--style=none", f"--warmup={int(runs > 1)}", f"--runs={runs}", f"--export-json={report}"]
        done = subprocess.run(
            ["hyperfine", *options, "--prepare=find . -maxdepth 1 -name out.* -delete", command],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{command}: {done.stderr}")
        return json.loads(report.read_text())["results"][0]["median"] * 1000

    def resident_mb(self, command):
        need("time")
        output_of("time", "-f%M", "-opeak.txt", *command.split(), cwd=self.folder)
        return int((self.folder / "peak.txt").read_text()) * 1024 / 1e6

    def study(self, name):
        if name not in self.studies:
            chart = self.build / "charts" / f"{name}.svg"
            chart.parent.mkdir(exist_ok=True)
            self.studies[name] = output_of("gpuimg", "bench", name, "--json", "--svg", chart)
            chart.with_suffix(".json").write_text(self.studies[name])
        return [json.loads(line) for line in self.studies[name].splitlines()]

    def log(self, *details):
        with open(self.build / "bench.log", "a") as log:
            print(*details, file=log)

    def need_gpu(self):
        if not self.has_gpu:
            raise Skipped("no usable GPU")

    @property
    def has_gpu(self):
        return any(device["usable"] for device in self.devices if device["device"].startswith("gpu"))

    @cached_property
    def devices(self):
        return [json.loads(line) for line in output_of("gpuimg", "devices", "--json").splitlines()]

    def kernels(self, jobs, maxval=255):
        """For each (width, height, channels, op): milliseconds, and the share of a copy's bytes per second."""
        self.need_gpu()
        lines = "".join(f"{width} {height} {channels} {maxval} {op}\n" for width, height, channels, op in jobs)
        for line in output_of(self.build / "time-kernels", input=lines).splitlines():
            took, moved, copy_rate = map(float, line.split())
            yield took, moved / took * 1000 / copy_rate

    @cached_property
    def npp(self):
        self.need_gpu()
        need("nvcc")
        program = self.build / "npp"
        libraries = [f"-lnpp{part}" for part in ("c", "ig", "idei", "ist", "if")]
        if (
            subprocess.run(
                ["nvcc", "-arch=native", "-fmad=false", HERE / "npp.cu", *libraries, "-o", program]
            ).returncode
            != 0
        ):
            raise Skipped("NPP is not installed")
        return {name: float(took) for name, took in map(str.split, output_of(program).splitlines())}
