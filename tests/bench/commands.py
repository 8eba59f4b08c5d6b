"""Everyday commands as people type them, on a real photograph, beside libvips and ImageMagick."""

import os
from typing import NamedTuple

from harness import KEEP_WARM, MAGICK, Skipped, from_cold, need, output_of, versus


class Job(NamedTuple):
    """In `vips`, the first {} is the input and the second the output."""

    title: str
    source: str
    ours: str
    vips: str
    magick: str


SHARPEN = "-1,-1,-1;-1,16,-1;-1,-1,-1"
JOBS = [
    Job("reflect -h, 512x384 PGM", "little.pgm", "reflect -h", "vips flip {} {} vertical", "-flip"),
    Job("reflect -h, PPM", "photo.ppm", "reflect -h", "vips flip {} {} vertical", "-flip"),
    Job("thumbnail 512x512, JPEG", "photo.jpg", "thumbnail 512x512", "vips thumbnail {} {} 512", "-thumbnail 512x512"),
    Job("resize 50%, JPEG", "photo.jpg", "resize 50%", "vips resize {} {} 0.5", "-resize 50%"),
    Job("rotate 90, JPEG", "photo.jpg", "rotate 90", "vips rot {} {} d90", "-rotate 90"),
    Job("blur 8, JPEG", "photo.jpg", "blur 8", "vips gaussblur {} {} 8", "-blur 0x8"),
    Job("resize 50%, PNG", "photo.png", "resize 50%", "vips resize {} {} 0.5", "-resize 50%"),
    # The libvips project's own test. Its command has no chains, so the steps meet in files of its own format.
    Job(
        "crop, shrink, sharpen, TIFF",
        "photo.tif",
        f"shave 100x100 then resize 90% --filter bilinear then convolve '{SHARPEN}'",
        "sh -c 'vips crop {} out.a.v 100 100 {width} {height} && vips resize out.a.v out.b.v 0.9 --kernel linear"
        " && vips conv out.b.v {} sharpen.mat --precision integer'",
        "-shave 100x100 -filter triangle -resize 90% -define convolve:scale=!"
        f" -morphology Convolve 3x3:{SHARPEN.replace(';', ',')}",
    ),
]


def commands_of(bench, job):
    """The job in the words of gpuimg, libvips and ImageMagick."""
    (bench.folder / "sharpen.mat").write_text("3 3 8 0\n" + SHARPEN.replace(",", " ").replace(";", "\n") + "\n")
    source, result = bench.photo(job.source), "out" + job.source[-4:]
    width, height = (side - 200 for side in bench.photo_size)
    is_jpeg = result.endswith(".jpg")
    return (
        f"gpuimg {job.ours} {source} {result}",
        job.vips.format(source, result + "[Q=90]" * is_jpeg, width=width, height=height),
        f"{MAGICK} {source} {job.magick} {'-quality 90' * is_jpeg} {result}",
    )


def check_server_is_used(command, bench):
    timing = output_of("sh", "-c", f"{command} --time 2>&1", cwd=bench.folder, env=os.environ | KEEP_WARM)
    if "through the server" not in timing:
        raise Skipped("commands may not start a server here; 'gpuimg devices' says why")


def commands_as_typed(bench):
    need("vips", MAGICK)
    for job in JOBS:
        command, vips_command, magick_command = commands_of(bench, job)
        vips, magick = bench.command_ms(vips_command, runs=5), bench.command_ms(magick_command, runs=1)
        times = {"--cpu": bench.command_ms(command + " --cpu")}
        if bench.has_gpu:
            with from_cold(bench):
                times["cold"] = bench.command_ms(command, runs=1, **KEEP_WARM)
                check_server_is_used(command, bench)
                times["warm"] = bench.command_ms(command, runs=15, **KEEP_WARM)
        for way, ours in times.items():
            versus(f"{job.title}: {way}", ours, "libvips", vips)
        way = list(times)[-1]
        versus(f"{job.title}: {way}", times[way], "ImageMagick", magick)


def commands_on_two_cores(bench):
    need("vips", "taskset")
    cores = sorted(os.sched_getaffinity(0))
    pinned = f"taskset -c {cores[0]},{cores[-1]} "  # neighbours are often two threads of one core
    for job in (job for job in JOBS if job.source in ("photo.jpg", "photo.png")):
        command, vips_command, _ = commands_of(bench, job)
        ours, vips = bench.command_ms(f"{pinned}{command} --cpu", runs=5), bench.command_ms(
            pinned + vips_command, runs=3
        )
        versus(f"{job.title}: --cpu on two cores", ours, "libvips", vips)


SECTIONS = [commands_as_typed, commands_on_two_cores]
