"""Commands as people type them, with no flag, so that the first one starts the server."""

import os
import statistics
import subprocess
import time
from contextlib import contextmanager

from harness import Skipped, ms, need, output_of, row, versus
from throughput import CORES, photos

KEEP_WARM = {"GPUIMG_KEEP_WARM": "30"}
THUMBNAIL = "gpuimg thumbnail 512x512 {} {}", "vips thumbnail {} {}[Q=90] 512"
JPEG_JOBS = [
    THUMBNAIL,
    ("gpuimg resize 50% {} {}", "vips resize {} {}[Q=90] 0.5"),
    ("gpuimg rotate 90 {} {}", "vips rot {} {}[Q=90] d90"),
    ("gpuimg blur 8 {} {}", "vips gaussblur {} {}[Q=90] 8"),
]
REFLECT = "gpuimg reflect -h {} {}", "vips flip {} {} vertical"


@contextmanager
def from_cold(bench):
    """No server runs before the block, and the one that it starts has freed the card after it."""
    need("vips")
    bench.need_gpu()
    try:
        yield
    finally:
        if subprocess.run(["gpuimg", "serve", "--stop"], capture_output=True).returncode == 0:
            time.sleep(0.4)


def warm_up(command):
    report = output_of(*command.split(), "--time", stderr=subprocess.STDOUT, env=os.environ | KEEP_WARM)
    if "through the server" not in report:
        raise Skipped("commands may not start a server here; 'gpuimg devices' says why")


def first_command(bench):
    photo = bench.image("photo4000.jpg", 4000, 3000)
    small = bench.image("little.pgm", 512, 384)
    for command in REFLECT[0].format(small, "out.pgm"), THUMBNAIL[0].format(photo, "out.jpg"):
        times = {"0": [], "30": []}
        for keep_warm in 5 * list(times):
            with from_cold(bench):
                times[keep_warm].append(bench.command_ms(command, runs=1, GPUIMG_KEEP_WARM=keep_warm))
        alone, starting = map(statistics.median, times.values())
        row(f"first {command}", ms(starting), f"by itself {ms(alone)}", f"{starting - alone:+.0f} ms", "+30 ms")


def later_commands(bench):
    jobs = [
        (REFLECT, bench.image("little.pgm", 512, 384), "out.pgm", "4 ms"),
        (REFLECT, bench.image("photo.ppm", 4000, 3000), "out.ppm", "2.5x"),
        *((job, bench.image("photo4000.jpg", 4000, 3000), "out.jpg", "8x") for job in JPEG_JOBS),
    ]
    with from_cold(bench):
        warm_up("gpuimg init 1x1 then sum")
        for job, source, result, target in jobs:
            ours, theirs = (command.format(source, result) for command in job)
            our_ms = bench.command_ms(ours, runs=21, **KEEP_WARM)
            versus(f"later {ours}", our_ms, "libvips", bench.command_ms(theirs, runs=5), target)


def script_ms(bench, script, **variables):
    (bench.folder / "script.sh").write_text(script)
    return bench.command_ms("sh -e script.sh", runs=1, **variables)


def commands_in_a_script(bench):
    for count, script, title, target in (
        (100, "for name in $(ls {}); do {}; done", "a loop of 100 thumbnail commands", "6x"),
        (400, "ls {} | xargs -P {cores} -I @ {}", f"400 thumbnail commands under xargs -P {CORES}", "3x"),
    ):
        folder, name = photos(bench, count), "@" if "@" in script else "$name"
        commands = (command.format(f"{folder}/{name}", f"results/{name}") for command in THUMBNAIL)
        scripts = [script.format(folder, command, cores=CORES) for command in commands]
        with from_cold(bench):
            ours, theirs = (script_ms(bench, text, **KEEP_WARM) for text in scripts)
        versus(f"{title}, from cold", ours, "libvips", theirs, target)


def batches_through_the_server(bench):
    for folder, size, title in (
        (photos(bench, 2000), 512, "2,000 JPEGs of 12 MP"),
        (photos(bench, 20000, 500, 375), 256, "20,000 JPEGs of 500x375"),
    ):
        command = f"gpuimg thumbnail {size}x{size} --recursive {folder} --out-dir results/{folder}"
        with from_cold(bench):
            alone = bench.command_ms(f"{command}-alone", runs=1, GPUIMG_KEEP_WARM="0")
            served = bench.command_ms(f"{command}-served", runs=1, **KEEP_WARM)
        work = f"{title} to {size} px, starting the server"
        row(work, ms(served), f"by itself {ms(alone)}", f"{served / alone - 1:+.0%}", "+10%")


SECTIONS = [first_command, later_commands, commands_in_a_script, batches_through_the_server]
