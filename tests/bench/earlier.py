"""Whole commands beside an earlier build of gpuimg, the program that EARLIER names."""

import os

from harness import Skipped, versus

ROUNDS = 3


def beside_an_earlier_build(bench):
    earlier = os.environ.get("EARLIER")
    if not earlier:
        raise Skipped("EARLIER names no program")
    rgb, gray = bench.image("big.ppm", 8192, 8192), bench.image("big.pgm", 8192, 8192)
    photo, jpeg = bench.photo("photo.ppm"), bench.photo("photo.jpg")
    commands = {
        f"reflect -v --cpu {bench.image('small.pgm', 512, 512)}": 100,
        **{f"{op} --cpu {rgb} out.ppm": 3 for op in ("reflect -v", "reflect -h", "resize 25%", "blur 8", "rotate 90")},
        f"sum --cpu {rgb}": 9,
        f"median 3 --cpu {gray} out.pgm": 3,
        "mandel -i 1000 --cpu --threads 1": 3,
        **{f"convert --cpu {paths}": 3 for paths in (f"{photo} out.png", f"{photo} out.jpg", f"{jpeg} out.ppm")},
        f"thumbnail 512x512 --cpu --recursive {bench.photos(100)} --out-dir results": 1,
    }
    if bench.has_gpu:
        commands[f"reflect -v --gpu {rgb} out.ppm"] = 1
    for words, runs in commands.items():
        # The two take turns, so that a busy spell of the machine falls on both.
        times = [bench.command_ms(f"{program} {words}", runs) for program in ROUNDS * ["gpuimg", earlier]]
        versus(words, min(times[::2]), "earlier", min(times[1::2]))


SECTIONS = [beside_an_earlier_build]
