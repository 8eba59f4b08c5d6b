"""Whole commands beside ImageMagick and Netpbm, on a large image."""

from harness import MAGICK, need, versus


def beside_imagemagick_and_netpbm(bench):
    need(MAGICK, "pamflip", "pamscale")
    big = bench.image("big.ppm", 8192, 8192)
    for op, magick_op, netpbm in ("reflect -v", "-flop", "pamflip -lr"), ("resize 25%", "-resize 25%", "pamscale 0.25"):
        work, ours = f"{op} --cpu, 8192x8192 RGB", bench.command_ms(f"gpuimg {op} --cpu {big} out.ppm")
        versus(work, ours, "ImageMagick", bench.command_ms(f"{MAGICK} {big} {magick_op} out.ppm", runs=1))
        versus(work, ours, "Netpbm", bench.command_ms(f"sh -c '{netpbm} {big} > out.ppm'", runs=1))


SECTIONS = [beside_imagemagick_and_netpbm]
