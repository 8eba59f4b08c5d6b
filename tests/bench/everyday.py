"""The everyday ops."""

from harness import Skipped, ms, need, row, versus

SIDE = 8192
BINOMIAL = "1,2,1;2,4,2;1,2,1"


def kernel_ms(bench, op, channels=3):
    [(time, _)] = bench.kernels([(SIDE, SIDE, channels, op)])
    return time


def everyday_kernels(bench):
    targets = dict.fromkeys(["invert", "depth 65535", "gray", "crop 8000x8000+101+99", "pad 33"], "85%")
    targets |= dict.fromkeys(["rotate 90", "transpose"], "70%")
    others = ["histogram", "blur 8", "sharpen 1", "median 3", "median 20", "erode 1", "erode 200", "resize 200%"]
    targets |= dict.fromkeys(others + ["threshold sauvola", "composite noise", "compare noise"], "")
    for (op, target), (time, share) in zip(targets.items(), bench.kernels([(SIDE, SIDE, 3, op) for op in targets])):
        row(f"{op} kernel, 8192x8192 RGB", ms(time), "device copy", f"{share:.0%}", target)


def layout_kernels(bench):
    jobs = [
        (SIDE, SIDE, "extent 9000x8000", "85%"),
        (SIDE, SIDE, "tile 4096x4096", "85%"),
        (SIDE, SIDE, "resize 150% --filter nearest", "85%"),
        (SIDE, SIDE, "sobel", "80%"),
        (7001, 9973, "rotate 90", "85%"),
        *((7001, 9973, f"resize {size}", "40%") for size in ("25%", "50%", "90%", "200%")),
    ]
    times = bench.kernels([(width, height, 3, op) for width, height, op, _ in jobs])
    for (width, height, op, target), (time, share) in zip(jobs, times):
        row(f"{op} kernel, {width}x{height} RGB", ms(time), "device copy", f"{share:.0%}", target)
    for name, op in ("rotate17", "rotate 17"), ("convolve", f"convolve {BINOMIAL}"):
        versus(f"{op} kernel, 8192x8192 RGB", kernel_ms(bench, op), "NPP", bench.npp[name], "2x")


def filter_kernels_beside_npp(bench):
    for name, op, channels in (
        ("Gaussian, 13 taps", "blur 1.5", 3),
        ("Gaussian, 49 taps", "blur 6", 3),
        ("median 3x3", "median 1", 1),
        ("median 7x7", "median 3", 1),
    ):
        work = f"{name} kernel, 8192x8192 {'RGB' if channels == 3 else 'gray'}"
        versus(work, kernel_ms(bench, op, channels), "NPP", bench.npp[op.replace(" ", "")], "4x")


def resize_kernel_beside_pytorch(bench):
    ours = kernel_ms(bench, "resize 25% --filter bicubic")
    try:
        import torch
    except ImportError:
        raise Skipped("PyTorch is not installed") from None
    image, times = torch.rand(1, 3, SIDE, SIDE, device="cuda"), []
    for _ in range(9):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        torch.nn.functional.interpolate(image, size=SIDE // 4, mode="bicubic", antialias=True)
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    versus("bicubic resize to 1/4 kernel, 8192x8192 RGB", ours, "PyTorch, float32", sorted(times)[4], "6x")


def everyday_commands(bench):
    need("vips")
    rgb, gray = bench.image("big.ppm", SIDE, SIDE), bench.image("big.pgm", SIDE, SIDE)
    (bench.folder / "binomial.mat").write_text("3 3 16 0\n1 2 1\n2 4 2\n1 2 1\n")
    for op, path, peer, target in (
        ("resize 25%", rgb, "resize {} 0.25", "1.5x"),
        ("median 3", gray, "rank {} 7 7 24", "3x"),
        ("blur 8", rgb, "gaussblur {} 8 --precision float --min-ampl 0.001", "10x"),
        ("rotate 90", rgb, "rot {} d90", "1.5x"),
        ("rotate 17", rgb, "rotate {} 17 --interpolate bicubic", "2x"),
        (f"convolve '{BINOMIAL}'", rgb, "conv {} binomial.mat --precision integer", "2x"),
    ):
        paths = f"{path} out{path[-4:]}"
        ours, theirs = bench.command_ms(f"gpuimg {op} --cpu {paths}"), bench.command_ms("vips " + peer.format(paths), 3)
        versus(f"{op} --cpu, 8192x8192 {'RGB' if path == rgb else 'gray'}", ours, "libvips", theirs, target)


def chain_memory(bench):
    chain = "gpuimg blur 4 then resize 60% then median 2 then gamma 2 then dilate 5 --cpu --threads 2"
    short, tall = (
        bench.resident_mb(f"{chain} {bench.image(name, SIDE, height)} out.ppm")
        for name, height in (("short.ppm", 819), ("big.ppm", SIDE))
    )
    row(
        "five row ops --cpu, two threads, resident",
        f"{tall:.0f} MB",
        f"a tenth the height {short:.0f} MB",
        "",
        "128 MB",
    )


SECTIONS = [
    everyday_kernels,
    layout_kernels,
    filter_kernels_beside_npp,
    resize_kernel_beside_pytorch,
    everyday_commands,
    chain_memory,
]
