"""What the benchmark's sections share: inputs, timers and the table."""

import json
import os
import shutil
import subprocess
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
PHOTO = HERE.parents[1] / "samples" / "astronaut.ppm"


class Skipped(Exception):
    pass


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            raise Skipped(f"{program} is not installed")


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def row(work, ours, peer, result, target=""):
    print(f"| {work} | {ours} | {peer} | {result} | {target} |", flush=True)


def ms(value):
    return f"{value:.3g} ms" if value < 100 else f"{value:.0f} ms"


def versus(work, ours, peer_name, theirs, target=""):
    row(work, ms(ours), f"{peer_name} {ms(theirs)}", f"{theirs / ours:.2f}x", target)


class Bench:
    def __init__(self, build, folder):
        self.build, self.folder = build, folder
        self.studies = {}

    def image(self, name, width, height):
        """A photograph enlarged to the size, with sensor-like noise, as a file in the work folder."""
        path = self.folder / name
        if not path.exists():
            photo = Image.open(PHOTO).convert("L" if path.suffix == ".pgm" else "RGB")
            pixels = np.array(photo.resize((width, height), Image.BICUBIC)).clip(0, 249)
            pixels += np.random.default_rng(1).integers(0, 7, pixels.shape, dtype=np.uint8)
            Image.fromarray(pixels).save(path, quality=90)
        return name

    def command_ms(self, command, runs=9, **variables):
        """The median time of a whole command. Files named out.* are removed before each run."""
        need("hyperfine")
        report = self.folder / "times.json"
        options = ["-N", "--style=none", f"--warmup={int(runs > 1)}", f"--runs={runs}", f"--export-json={report}"]
        done = subprocess.run(
            ["hyperfine", *options, "--prepare=find . -name out.* -delete", command],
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
        if not any(device["usable"] for device in self.devices if device["device"].startswith("gpu")):
            raise Skipped("no usable GPU")

    @cached_property
    def devices(self):
        return [json.loads(line) for line in output_of("gpuimg", "devices", "--json").splitlines()]

    def kernels(self, jobs):
        """For each (width, height, channels, op): milliseconds, and the share of a copy's bytes per second."""
        self.need_gpu()
        lines = "".join(f"{width} {height} {channels} 255 {op}\n" for width, height, channels, op in jobs)
        for line in output_of(self.build / "time-kernels", input=lines).splitlines():
            time, moved, copy_rate = map(float, line.split())
            yield time, moved / time * 1000 / copy_rate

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
        return {name: float(time) for name, time in map(str.split, output_of(program).splitlines())}
