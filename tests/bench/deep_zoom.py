"""mandel at a span of 1e-100, around a minibrot of period 405."""

import subprocess

from harness import HERE, versus

CENTER = (HERE.parents[1] / "samples" / "minibrot.txt").read_text().strip()
MANDEL = f"mandel --center {CENTER} --span 1e-100 --iter 1000000 --size 1920x1080"


def deep_zoom(bench):
    (skipping, _), (plain, _) = bench.kernels([(0, 0, 1, MANDEL), (0, 0, 1, MANDEL + " --no-approximation")])
    work = "mandel kernel, 1920x1080 at 1e-100, a million iterations"
    versus(work, skipping, "without approximation", plain)
    report = subprocess.run(
        ["gpuimg", *MANDEL.split(), "--cpu", "--time", "/dev/null"], stderr=subprocess.PIPE, text=True
    )
    [on_cpu] = [float(line.split()[1]) for line in report.stderr.splitlines() if line.startswith("mandel")]
    versus(work, skipping, "--cpu, its stage alone", on_cpu)


SECTIONS = [deep_zoom]
