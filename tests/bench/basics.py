"""mandel, reflect, init, enlarge and sum."""

from harness import ms, need, row, versus


def basic_ops(width, height, channels):
    fill = "--value 7" if channels == 1 else "--color #102030"
    return {
        "reflect-h": "reflect -h",
        "reflect-v": "reflect -v",
        "enlarge": "enlarge 2",
        "init": f"init {width}x{height} {fill}",
        "sum": "sum",
    }


def basic_kernels(bench):
    for width, height in (16384, 16384), (16381, 16383):
        for channels, layout in (1, "gray"), (3, "RGB"):
            ops = basic_ops(width, height, channels)
            for name, (time, share) in zip(ops, bench.kernels([(width, height, channels, op) for op in ops.values()])):
                row(f"{name} kernel, {width}x{height} {layout}", ms(time), "device copy", f"{share:.0%}")


def basic_kernels_beside_npp(bench):
    ops = basic_ops(8192, 8192, 3)
    for name, (time, _) in zip(ops, bench.kernels([(8192, 8192, 3, op) for op in ops.values()])):
        versus(f"{name} kernel, 8192x8192 RGB", time, "NPP", bench.npp[name])


def mandel_kernels(bench):
    for view in 1, 2:
        [(time, _)] = bench.kernels([(0, 0, 1, f"mandel -v {view} -i 100000 --format npy")])
        versus(f"mandel kernel, view {view}, 100,000 iterations", time, "thread per pixel", bench.npp[f"mandel{view}"])


def mandel_on_cpu(bench):
    command = "gpuimg mandel -i 1000 --cpu --threads 1"
    plain = bench.command_ms(command, runs=3, GPUIMG_ISA="plain")
    versus("mandel --cpu, 1,000 iterations, one thread", bench.command_ms(command), "scalar loop", plain)


def whole_gpu_command(bench):
    bench.need_gpu()
    ours = bench.command_ms(f"gpuimg reflect -v --gpu {bench.image('big.ppm', 8192, 8192)} out.ppm", runs=7)
    for name, queues in ("empty CUDA program", "8"), ("the same with one hardware queue", "1"):
        empty = bench.command_ms("empty-cuda", runs=7, CUDA_DEVICE_MAX_CONNECTIONS=queues)
        row("reflect --gpu, 8192x8192 RGB", ms(ours), f"{name} {ms(empty)}", f"{ours - empty:+.0f} ms")


def basic_commands(bench):
    need("vips", "pamflip")
    big, small = bench.image("big.ppm", 8192, 8192), bench.image("small.pgm", 512, 512)
    for op, paths, peer in (
        ("reflect -v", f"{big} out.ppm", f"vips flip {big} out.ppm horizontal"),
        ("reflect -h", f"{big} out.ppm", f"vips flip {big} out.ppm vertical"),
        ("sum", big, f"vips avg {big}"),
    ):
        command = f"gpuimg {op} --cpu {paths}"
        versus(f"{op} --cpu, 8192x8192 RGB", bench.command_ms(command), "libvips", bench.command_ms(peer))
        row(f"{op} --cpu, two threads, resident", f"{bench.resident_mb(command + ' --threads 2'):.0f} MB", "", "")
    ours = bench.command_ms(f"gpuimg reflect -v --cpu {small}", runs=200)
    versus("reflect --cpu, 512x512 gray", ours, "pamflip", bench.command_ms(f"pamflip -lr {small}", runs=200))


SECTIONS = [basic_kernels, basic_kernels_beside_npp, mandel_kernels, mandel_on_cpu, whole_gpu_command, basic_commands]
