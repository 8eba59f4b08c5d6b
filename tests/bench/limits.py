"""Memory and time where a job is extreme."""

from harness import ms, row
from PIL import Image


def strong_resizes(bench):
    for words in (
        "init 40000x40000 --color red then thumbnail 16x16 --threads 2",
        f"resize 16777216x1! {bench.image('small.pgm', 512, 512)}",
    ):
        row(f"{words} --cpu, resident", f"{bench.resident_mb(f'gpuimg {words} --cpu --to out.pam'):.0f} MB", "", "")


def long_chain(bench):
    photo = bench.photo("photo.ppm")
    few, many = (
        bench.command_ms(f"gpuimg {' then '.join(['blur 2'] * count)} --cpu {photo} out.ppm", runs=3)
        for count in (6, 64)
    )
    row("64 times blur 2 --cpu, 12 MP", ms(many), f"6 times {ms(few)}", f"{many / few:.1f} times as long")


def memory_budget(bench):
    photo = Image.open(bench.folder / bench.photo("photo.jpg"))
    photo.resize((8000, 6000), Image.NEAREST).save(bench.folder / "progressive.jpg", progressive=True)
    command = f"gpuimg thumbnail 400x400 --cpu --recursive {bench.photos(8, 'progressive.jpg')} --out-dir results"
    bounded, free = bench.resident_mb(f"{command} --memory 100"), bench.resident_mb(command)
    row("8 progressive JPEGs of 48 MP, --memory 100, resident", f"{bounded:.0f} MB", f"no budget {free:.0f} MB", "")


def long_append(bench):
    peak = bench.resident_mb(f"gpuimg append --down --cpu --recursive {bench.photos(1000, 'little.jpg')} --to out.ppm")
    size = (bench.folder / "out.ppm").stat().st_size / 1e6
    row("append of 1,000 JPEGs of 500x375, resident", f"{peak:.0f} MB", f"the result {size:.0f} MB", "")


SECTIONS = [strong_resizes, long_chain, memory_budget, long_append]
