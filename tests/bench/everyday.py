"""The everyday ops."""

from harness import Skipped, ms, need, row, versus

SIDE = 8192
LAYOUTS = {1: "gray", 3: "RGB", 4: "RGBA"}
BINOMIAL = "1,2,1;2,4,2;1,2,1"


def kernel_ms(bench, op, channels=3):
    [(time, _)] = bench.kernels([(SIDE, SIDE, channels, op)])
    return time


def beside_a_copy(bench, ops, width=SIDE, height=SIDE, channels=3):
    for op, (time, share) in zip(ops, bench.kernels([(width, height, channels, op) for op in ops])):
        work = f"{op} kernel, {width}x{height} {LAYOUTS[channels]}"
        row(work, ms(time), "device copy", f"{share:.0%}")


def kernels_that_move_pixels(bench):
    beside_a_copy(bench, ["crop 8000x8000+101+99", "pad 33", "extent 9000x8000", "tile 4096x4096", "append --across"])
    beside_a_copy(bench, ["rotate 90", "transpose", "resize 150% --filter nearest"])
    beside_a_copy(bench, ["rotate 90", *(f"resize {size}%" for size in (25, 37, 50, 90, 150, 200))], 7001, 9973)
    for channels in 1, 4:
        beside_a_copy(bench, ["resize 50%"], 7001, 9973, channels)


def kernels_that_map_pixels(bench):
    beside_a_copy(bench, ["invert", "levels 10,200", "depth 65535", "gray", "channels rgba", "composite noise"])
    beside_a_copy(bench, ["subtract noise", "multiply 1.5", "cast float32", "project max"])


def filter_and_report_kernels(bench):
    beside_a_copy(bench, ["blur 8", "sharpen 1", "median 3", "median 20", "erode 1", "erode 200", "sobel"])
    beside_a_copy(bench, ["threshold sauvola", "histogram", "compare noise"])


def measuring_kernels(bench):
    for op, maxval, content in (
        ("clahe", 255, "gray"),
        ("label", 1, "mask of blobs"),
        ("median 15", 65535, "16-bit gray"),
    ):
        [(time, _)] = bench.kernels([(SIDE, SIDE, 1, op)], maxval)
        row(f"{op} kernel, 8192x8192 {content}", ms(time), "", f"{SIDE * SIDE / time / 1e6:.0f} gigapixels a second")


def filter_kernels_beside_npp(bench):
    for name, op, channels in (
        ("Gaussian, 13 taps", "blur 1.5", 3),
        ("Gaussian, 49 taps", "blur 6", 3),
        ("median 3x3", "median 1", 1),
        ("median 7x7", "median 3", 1),
        ("rotate 17", "rotate 17", 3),
        ("convolve 3x3", f"convolve {BINOMIAL}", 3),
    ):
        work = f"{name} kernel, 8192x8192 {LAYOUTS[channels]}"
        versus(work, kernel_ms(bench, op, channels), "NPP", bench.npp[op.replace(" ", "").removesuffix(BINOMIAL)])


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
    versus("bicubic resize to 1/4 kernel, 8192x8192 RGB", ours, "PyTorch, float32", sorted(times)[4])


def everyday_commands(bench):
    need("vips")
    rgb, gray = bench.image("big.ppm", SIDE, SIDE), bench.image("big.pgm", SIDE, SIDE)
    (bench.folder / "binomial.mat").write_text("3 3 16 0\n1 2 1\n2 4 2\n1 2 1\n")
    for op, path, peer in (
        ("resize 25%", rgb, "resize {} 0.25"),
        ("median 3", gray, "rank {} 7 7 24"),
        ("blur 8", rgb, "gaussblur {} 8 --precision float --min-ampl 0.001"),
        ("rotate 90", rgb, "rot {} d90"),
        ("rotate 17", rgb, "rotate {} 17 --interpolate bicubic"),
        (f"convolve '{BINOMIAL}'", rgb, "conv {} binomial.mat --precision integer"),
    ):
        paths = f"{path} out{path[-4:]}"
        ours, theirs = bench.command_ms(f"gpuimg {op} --cpu {paths}"), bench.command_ms("vips " + peer.format(paths), 3)
        versus(f"{op} --cpu, 8192x8192 {'RGB' if path == rgb else 'gray'}", ours, "libvips", theirs)


def chain_memory(bench):
    chain = "gpuimg blur 4 then resize 60% then median 2 then gamma 2 then dilate 5 --cpu --threads 2"
    short, tall = (
        bench.resident_mb(f"{chain} {bench.image(name, SIDE, height)} out.ppm")
        for name, height in (("short.ppm", 819), ("big.ppm", SIDE))
    )
    row("five row ops --cpu, two threads, resident", f"{tall:.0f} MB", f"a tenth the height {short:.0f} MB", "")


SECTIONS = [
    kernels_that_move_pixels,
    kernels_that_map_pixels,
    filter_and_report_kernels,
    measuring_kernels,
    filter_kernels_beside_npp,
    resize_kernel_beside_pytorch,
    everyday_commands,
    chain_memory,
]
