"""Recipes that fork with 'also', or join in a collector or an overlay."""

import random
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import needs
from images import SAMPLES, assert_same, from_pam, make, noise, photo, to_pam
from PIL import Image

OPS = """thumbnail 30x30; thumbnail 90x; thumbnail 200x200; thumbnail 20x30 --cover; resize 70%; rotate 90; rotate 13;
reflect -v; blur 1; gray; invert; normalize; trim --fuzz 20%; pad 3 --color red; extent 50x40; median 1; depth 1000;
composite logo.png --at +2+3; convert; crop 1:1""".split(";")
ENDINGS = ["jpg", "jpg --quality 40", "png", "pam", "ppm --background blue", "tif --unscaled", "npy --unscaled"]


def make_inputs():
    picture = Image.open(SAMPLES / "astronaut.ppm").crop((0, 0, 403, 297))
    sideways = Image.Exif()
    sideways[0x112] = 6
    picture.save("a.jpg")
    picture.save("b.jpg", exif=sideways)
    Image.fromarray(noise(37, 29, 4)).save("c.png")
    Image.fromarray(noise(9, 7, 4, seed=1)).save("logo.png")
    Path("d.pam").write_bytes(b"".join(to_pam(noise(31, 20 + n, 1 + n, 65535, seed=n)) for n in range(3)))
    return ["a.jpg", "b.jpg", "c.png", "d.pam"]


def random_chain(rng):
    return " then ".join(rng.sample(OPS, rng.randint(1, 3))).split()


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("device, seeds", [("cpu", range(25)), ("gpu", range(25)), ("shim", range(2))])
def test_each_result_equals_that_of_its_chain_alone(on_device, cpu, device, seeds):
    gpuimg, inputs = on_device(device), make_inputs()
    for seed in seeds:
        rng = random.Random(seed)
        words = []
        for number in range(rng.randint(2, 4)):
            chain, collects = random_chain(rng), rng.random() < 0.2
            if collects:
                chain += ["then", "append", "--down", "then", *random_chain(rng)]
            name = f"{number}-{'all' if collects else '{name}-{n}'}.{rng.choice(ENDINGS)}"
            cpu(*chain, "--to", *f"alone/{name}".split(), "--threads", 1, *inputs)
            words += ["also", *chain, "--to", *f"joint/{name}".split()]
        gpuimg(*words[1:], "--threads", rng.randint(1, 6), *inputs)
        assert files_in("joint") == files_in("alone"), words
        shutil.rmtree("joint")
        shutil.rmtree("alone")


def test_to_gives_the_bytes_of_out(cpu):
    make_inputs()
    cpu(*"thumbnail 40x --to 1.jpg also thumbnail 300x --to 2.jpg also blur 1 --to 3.jpg b.jpg".split())
    for number, chain in enumerate(["thumbnail 40x", "thumbnail 300x", "blur 1"], 1):
        assert Path(f"{number}.jpg").read_bytes() == cpu(*chain.split(), "b.jpg", "jpg:-")


def test_a_pipe_feeds_several_chains_and_a_report(gpuimg):
    pixels = noise(40, 30, 3)
    total = gpuimg(*"invert --to a.pam also reflect -h --to b.pam also sum".split(), data=to_pam(pixels))
    assert int(total) == pixels.sum()
    assert_same(from_pam(Path("a.pam").read_bytes()), 255 - pixels)
    assert_same(from_pam(Path("b.pam").read_bytes()), pixels[::-1])


def test_a_source_feeds_several_chains(gpuimg, cpu):
    source = "mandel --size 40x30".split()
    gpuimg(*source, *"--to a.npy also invert --to b.ppm also convert --to c.ppm".split())
    assert Path("a.npy").read_bytes() == cpu(*source, "--format", "npy")
    assert Path("b.ppm").read_bytes() == cpu(*source, "then", "invert")
    assert Path("c.ppm").read_bytes() == cpu(*source)


def test_an_overlay_is_read_once_for_a_batch(gpuimg, cpu):
    """A pipe cannot be read twice."""
    names, overlay = make("a.ppm", "b.ppm", "c.ppm"), to_pam(noise(9, 7, 4))
    gpuimg("composite", "/dev/stdin", "--out-dir", "out", *names, data=overlay)
    for name in names:
        assert Path("out", name).read_bytes() == cpu("composite", "-", name, data=overlay)


def test_a_collector_keeps_the_order_and_writes_nothing_after_a_bad_input(gpuimg):
    names = make(*(f"{number}.png" for number in range(12)))
    joined = from_pam(gpuimg("append", "--across", "--threads", 5, "--format", "pam", *names))
    assert_same(joined, np.hstack([np.array(Image.open(name)) for name in names]))
    assert "missing.png" in gpuimg.refusal("append", "--down", "--to", "all.png", *names, "missing.png")
    assert not Path("all.png").exists()


@needs("time")
def test_appending_many_needs_one_results_memory_and_few_descriptors(cpu):
    Image.fromarray(photo(200, 160)).save("a.ppm")
    words = ["append", "--down", "--threads", "2", "--to", "all.ppm", *["a.ppm"] * 1000]

    def limit_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))

    subprocess.run([cpu.program, *words], env=cpu.environment(), preexec_fn=limit_descriptors, check=True)
    result_kb = 1000 * 200 * 160 * 3 // 1024
    assert Path("all.ppm").stat().st_size // 1024 == result_kb
    assert cpu.peak_kb(*words) < 1.3 * result_kb
