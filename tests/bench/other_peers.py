"""Whole commands beside ImageMagick and Netpbm, and the jobs that a cold GPU loses."""

import shutil

from harness import need, versus


def beside_imagemagick_and_netpbm(bench):
    magick = "magick" if shutil.which("magick") else "convert"
    need(magick, "pamflip", "pamscale")
    big = bench.image("big.ppm", 8192, 8192)
    for op, magick_op, netpbm in ("reflect -v", "-flop", "pamflip -lr"), ("resize 25%", "-resize 25%", "pamscale 0.25"):
        work, ours = f"{op} --cpu, 8192x8192 RGB", bench.command_ms(f"gpuimg {op} --cpu {big} out.ppm")
        versus(work, ours, "ImageMagick", bench.command_ms(f"{magick} {big} {magick_op} out.ppm", runs=1))
        versus(work, ours, "Netpbm", bench.command_ms(f"sh -c '{netpbm} {big} > out.ppm'", runs=1))


def cold_gpu(bench):
    need("vips")
    bench.need_gpu()
    for name, side in ("small.ppm", 512), ("big.ppm", 8192):
        paths = f"{bench.image(name, side, side)} out.ppm"
        ours = bench.command_ms(f"gpuimg reflect -v --gpu {paths}", runs=3)
        versus(
            f"reflect --gpu, no server, {side}x{side} RGB",
            ours,
            "libvips",
            bench.command_ms(f"vips flip {paths} horizontal", 5),
        )


SECTIONS = [beside_imagemagick_and_netpbm, cold_gpu]
