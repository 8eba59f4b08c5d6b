"""PNG and JPEG, on a 12-megapixel photograph."""

from harness import need, row, versus


def codecs(bench):
    need("vips")
    ppm, jpeg = bench.photo("photo.ppm"), bench.photo("photo.jpg")
    ours = bench.command_ms(f"gpuimg convert {ppm} out.png", runs=5)
    our_size = (bench.folder / "out.png").stat().st_size
    versus("PPM to PNG, 12 MP", ours, "libvips", bench.command_ms(f"vips copy {ppm} out.png", runs=3))
    size = (bench.folder / "out.png").stat().st_size
    row("the PNG's size", f"{our_size / 1e6:.1f} MB", f"libvips {size / 1e6:.1f} MB", f"{our_size / size - 1:+.0%}")
    for work, source, target, options in (
        ("JPEG to PPM", jpeg, "out.ppm", ""),
        ("PPM to JPEG", ppm, "out.jpg", "[Q=90]"),
    ):
        ours = bench.command_ms(f"gpuimg convert {source} {target}")
        versus(f"{work}, 12 MP", ours, "libvips", bench.command_ms(f"vips copy {source} {target}{options}"))


SECTIONS = [codecs]
