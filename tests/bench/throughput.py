"""Batches, the server and --auto."""

import os
import subprocess
from contextlib import contextmanager

from harness import ms, need, output_of, row, versus

CORES = len(os.sched_getaffinity(0))


def photos(bench, count, width=4000, height=3000):
    """A folder of links to one JPEG."""
    folder = bench.folder / f"photos{count}"
    if not folder.exists():
        folder.mkdir()
        for number in range(count):
            os.link(bench.folder / bench.image(f"photo{width}.jpg", width, height), folder / f"{number}.jpg")
    (bench.folder / "results").mkdir(exist_ok=True)
    return folder.name


def across_cores(bench, folder, command, per_process):
    (bench.folder / "peer.sh").write_text(f"cd {folder} && ls | xargs -P {CORES} -n {per_process} {command}")
    return bench.command_ms("sh peer.sh", runs=1, VIPS_CONCURRENCY="1")


def thumbnail_batches(bench):
    need("vipsthumbnail")
    for count, width, height, side, target in (2000, 4000, 3000, 512, "6x"), (20000, 500, 375, 256, "5x"):
        folder = photos(bench, count, width, height)
        theirs = across_cores(bench, folder, f"vipsthumbnail --size {side} -o ../results/%s.jpg[Q=90]", count // 80)
        for device in "cpu", "gpu":
            if device == "gpu":
                bench.need_gpu()
            command = f"gpuimg thumbnail {side}x{side} --{device} --recursive --out-dir results/{device} {folder}"
            work = f"{count:,} JPEGs of {width}x{height} to {side} px, --{device}"
            versus(work, bench.command_ms(command, runs=1), "vipsthumbnail", theirs, target * (device == "gpu"))


def filter_batch(bench):
    need("vips")
    bench.need_gpu()
    # The peer is slow enough that one photo for each core shows its rate.
    script = "out=../results/$0; vips gaussblur $0 $out.v 8 && vips rank $out.v $out[Q=90] 7 7 24 && rm $out.v"
    theirs = across_cores(bench, photos(bench, CORES), f"sh -c '{script}'", 1) * 200 / CORES
    command = f"gpuimg blur 8 then median 3 --gpu --recursive --out-dir results {photos(bench, 200)}"
    peer = f"libvips, scaled from {CORES} photos"
    versus("200 photos of 12 MP, blur 8 then median 3, --gpu", bench.command_ms(command, runs=1), peer, theirs, "5x")


@contextmanager
def server():
    with subprocess.Popen(["gpuimg", "serve"], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        try:
            yield
        finally:
            output_of("gpuimg", "serve", "--stop")


def with_the_server(bench):
    need("vips")
    bench.need_gpu()
    small, big = bench.image("small.pgm", 512, 512), bench.image("big.ppm", 8192, 8192)
    with server():
        time = bench.command_ms(f"gpuimg reflect -v --gpu {small} out.pgm", runs=100)
        row("reflect --gpu with the server, 512x512 gray", ms(time), "", "", "5 ms")
        ours, theirs = (
            bench.command_ms(line) for line in (f"gpuimg blur 8 --gpu {big} out.ppm", f"vips gaussblur {big} out.ppm 8")
        )
        versus("blur 8 --gpu with the server, 8192x8192 RGB", ours, "libvips, default precision", theirs, "3x")


def auto_grid(bench, title, runs):
    """--auto takes as long as the device that it picks, so the grid times the devices and asks for the pick."""
    cells = []
    for side in 512, 2048, 8192:
        path = bench.image({512: "small.ppm", 2048: "middle.ppm", 8192: "big.ppm"}[side], side, side)
        for op in "invert", "resize 25%", "blur 8", "median 3", "median 20":
            times = {
                device: bench.command_ms(f"gpuimg {op} --{device} {path} out.ppm", runs) for device in ("cpu", "gpu")
            }
            words = f"gpuimg {op} --auto --time {path} out.ppm".split()
            report = subprocess.run(words, cwd=bench.folder, capture_output=True, text=True, check=True).stderr
            picked, best = times["cpu" if "CPU" in report else "gpu"], min(times.values())
            cells.append((picked <= max(1.25 * best, best + 2), picked / best, f"{op} of {side}x{side}"))
            bench.log(title, op, side, times, "CPU" in report)
    _, ratio, name = max(cells, key=lambda cell: cell[1])
    row(
        title,
        f"{sum(cell[0] for cell in cells)} of {len(cells)} within 25% or 2 ms",
        "the better device",
        f"worst {ratio:.2f}x, {name}",
        "all",
    )


def auto_choices(bench):
    bench.need_gpu()
    auto_grid(bench, "--auto", 1)
    with server():
        auto_grid(bench, "--auto with the server", 3)


def many_small_files(bench):
    peaks = []
    for count in 5000, 50000:
        folder = bench.folder / f"small{count}"
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.pgm").write_bytes(b"P5 32 32 255\n" + bytes(1024))
        peaks.append(
            bench.resident_mb(
                f"prlimit --nofile={2 * CORES + 16} gpuimg invert --cpu --recursive --out-dir {folder}.out {folder}"
            )
        )
    row(
        "50,000 small files, resident, two descriptors a thread",
        f"{peaks[1]:.0f} MB",
        f"5,000 files {peaks[0]:.0f} MB",
        "",
        "flat",
    )


SECTIONS = [thumbnail_batches, filter_batch, with_the_server, auto_choices, many_small_files]
