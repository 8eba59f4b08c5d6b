"""PNG and JPEG, on the real photograph."""

from harness import ms, need, output_of, row, versus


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


def smooth_png(bench):
    """A thumbnail stretched this far has long runs and near repeats, which can make a search for matches slow."""
    seed, times = bench.photo("little.jpg"), []
    for size in "4000x3000!", "12649x9487!":
        output_of("gpuimg", "resize", size, "--cpu", seed, "smooth.ppm", cwd=bench.folder)
        times.append(bench.command_ms("gpuimg convert smooth.ppm out.png", runs=5))
    (bench.folder / "smooth.ppm").unlink()
    small, large = times
    row("a smooth PPM of 120 MP to PNG", ms(large), f"12 MP {ms(small)}", f"{large / small:.1f} times as long")


SECTIONS = [codecs, smooth_png]
