"""Seeded random chains give the same bytes however they are run."""

import random

import pytest
from images import noise, to_pam

STEPS = """reflect -h; reflect -v
    rotate 90; transpose; enlarge 2x1; pad 3 --color navy; pad 2; resize 77%; resize 41x67!
    resize 130% --filter bicubic; thumbnail 50x50; gray; invert; gamma 1.8; depth 1023; depth 255; normalize; equalize
    threshold 40%; threshold otsu; threshold sauvola --window 7; blur 0.8; blur 5; sharpen 1.2; median 1; median 3
    median 6; erode 2; dilate 9; sort; composite mark.pam --at +3-2""".replace("\n", ";").split(";")


def random_case(seed):
    chance = random.Random(seed)
    maxval = chance.choice([255, 255, 4095, 65535, 99])
    pixels = noise(chance.randint(1, 90), chance.randint(1, 90), chance.randint(1, 4), maxval, seed)
    with open("mark.pam", "wb") as mark:
        mark.write(to_pam(noise(9, 11, 4)))
    steps = chance.choices(STEPS, k=chance.randint(2, 6))
    return chance, to_pam(pixels, maxval), steps, " then ".join(steps).split()


@pytest.mark.parametrize("seed", range(60))
def test_a_chain_equals_its_pipes_whatever_the_threads_bands_and_instructions(cpu, seed):
    chance, data, steps, chain = random_case(seed)
    whole = cpu(*chain, "--threads", 1, data=data)
    for isa in "plain", "avx2":
        rows = str(chance.randint(1, 20))
        assert whole == cpu(*chain, "--threads", chance.randint(2, 7), data=data, GPUIMG_BAND_ROWS=rows, GPUIMG_ISA=isa)
    for step in steps:
        data = cpu(*step.split(), data=data)
    assert whole == data


@pytest.mark.parametrize("seed", range(100, 124))
@pytest.mark.parametrize("device", ["shim", "gpu"])
def test_a_chain_is_equal_on_both_devices(cpu, on_device, device, seed):
    chance, data, _, chain = random_case(seed)
    rows = chance.choice(["", "7", "33"])
    assert on_device(device)(*chain, data=data, GPUIMG_BAND_ROWS=rows) == cpu(*chain, data=data)
