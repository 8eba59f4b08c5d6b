"""Batches, the server and --auto."""

import subprocess
from contextlib import contextmanager

from harness import CORES, KEEP_WARM, from_cold, need, output_of, row, versus


def thumbnail_batches(bench):
    need("vipsthumbnail")
    for count, name, title, side in (2000, "photo.jpg", "12 MP", 512), (20000, "little.jpg", "500x375", 256):
        folder, work = bench.photos(count, name), f"{count:,} JPEGs of {title} to {side} px"
        # vipsthumbnail takes a name that starts with a dot, even "../", for standard output.
        peer = f"vipsthumbnail --size {side} -o {bench.folder}/results/%s.jpg[Q=90]"
        theirs = bench.across_cores_ms(folder, peer, count // 80)
        command = f"gpuimg thumbnail {side}x{side} --recursive {folder} --out-dir results/{folder}"
        versus(f"{work}: --cpu", bench.command_ms(f"{command}-cpu --cpu", runs=1), "vipsthumbnail", theirs)
        for way, variables in [("no server", {}), ("cold", KEEP_WARM)] if bench.has_gpu else []:
            with from_cold(bench):
                ours = bench.command_ms(f"{command}-{len(variables)}", runs=1, **variables)
            versus(f"{work}: {way}", ours, "vipsthumbnail", theirs)


def filter_batch(bench):
    need("vips")
    bench.need_gpu()
    # The peer is slow enough that one photo for each core shows its rate.
    script = "out=../results/$0; vips gaussblur $0 $out.v 8 && vips rank $out.v $out[Q=90] 7 7 24 && rm $out.v"
    theirs = bench.across_cores_ms(bench.photos(CORES), f"sh -c '{script}'", 1) * 200 / CORES
    command = f"gpuimg blur 8 then median 3 --gpu --recursive --out-dir results {bench.photos(200)}"
    peer = f"libvips, scaled from {CORES} photos"
    versus("200 photos of 12 MP, blur 8 then median 3, --gpu", bench.command_ms(command, runs=1), peer, theirs)


@contextmanager
def server():
    with subprocess.Popen(["gpuimg", "serve"], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        try:
            yield
        finally:
            output_of("gpuimg", "serve", "--stop")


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
    )


SECTIONS = [thumbnail_batches, filter_batch, auto_choices, many_small_files]
