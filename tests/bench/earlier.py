"""Whole commands beside an earlier build of gpuimg, the program that EARLIER names."""

import os
import statistics

from harness import Skipped, versus


def beside_an_earlier_build(bench):
    earlier = os.environ.get("EARLIER")
    if not earlier:
        raise Skipped("EARLIER names no program")
    rgb, gray = bench.image("big.ppm", 8192, 8192), bench.image("big.pgm", 8192, 8192)
    photo, jpeg = bench.photo("photo.ppm"), bench.photo("photo.jpg")
    rounds_of = {
        f"reflect -v --cpu {bench.image('small.pgm', 512, 512)}": 300,
        **{f"{op} --cpu {rgb} out.ppm": 40 for op in ("reflect -v", "reflect -h", "resize 25%", "blur 8", "rotate 90")},
        f"sum --cpu {rgb}": 100,
        f"median 3 --cpu {gray} out.pgm": 40,
        "mandel -i 1000 --cpu --threads 1": 100,
        **{f"convert --cpu {paths}": 40 for paths in (f"{photo} out.png", f"{photo} out.jpg", f"{jpeg} out.ppm")},
        f"thumbnail 512x512 --cpu --recursive {bench.photos(100)} --out-dir results": 4,
    }
    if bench.has_gpu:
        rounds_of[f"reflect -v --gpu {rgb} out.ppm"] = 6
    for words, rounds in rounds_of.items():
        # The two take turns at going first, so that a busy spell of the machine falls on both.
        times = {"gpuimg": [], earlier: []}
        for program in rounds // 2 * ["gpuimg", earlier, earlier, "gpuimg"]:
            times[program].append(bench.command_ms(f"{program} {words}", runs=1))
        # A shared machine has a quick state and a slow one, between which a median would jump.
        versus(words, statistics.mean(times["gpuimg"]), "earlier", statistics.mean(times[earlier]))


SECTIONS = [beside_an_earlier_build]
