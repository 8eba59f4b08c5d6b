"""Commands with no flag, from cold, so that the first one starts the server."""

import statistics

from harness import CORES, KEEP_WARM, from_cold, ms, need, row, versus

THUMBNAIL = "gpuimg thumbnail 512x512 {} {}", "vips thumbnail {} {}[Q=90] 512"


def first_command(bench):
    command = THUMBNAIL[0].format(bench.photo("photo.jpg"), "out.jpg")
    times = {"0": [], "30": []}
    for keep_warm in 5 * list(times):
        with from_cold(bench):
            times[keep_warm].append(bench.command_ms(command, runs=1, GPUIMG_KEEP_WARM=keep_warm))
    alone, starting = map(statistics.median, times.values())
    row(
        "the first thumbnail, starting the server",
        ms(starting),
        f"no server {ms(alone)}",
        f"{starting - alone:+.0f} ms",
    )


def commands_in_a_script(bench):
    need("vips")
    for count, script, title in (
        (100, "for name in $(ls {}); do {}; done", "a loop of 100 thumbnail commands"),
        (400, "ls {} | xargs -P {cores} -I @ {}", f"400 thumbnail commands under xargs -P {CORES}"),
    ):
        folder, name = bench.photos(count), "@" if "@" in script else "$name"
        commands = (command.format(f"{folder}/{name}", f"results/{name}") for command in THUMBNAIL)
        with from_cold(bench):
            ours, theirs = (bench.script_ms(script.format(folder, line, cores=CORES), **KEEP_WARM) for line in commands)
        versus(f"{title}: cold", ours, "libvips", theirs)


SECTIONS = [first_command, commands_in_a_script]
