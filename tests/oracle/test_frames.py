"""Streams of frames."""

import subprocess
from pathlib import Path

import pytest
from conftest import needs
from images import SAMPLES, noise, to_pam


@pytest.mark.parametrize("chain", ["blur 2 then rotate 90", "normalize then invert", "compact"])
def test_frames_keep_their_order_as_their_shapes_change(gpuimg, cpu, chain):
    frames = [
        to_pam(noise(*[(200, 150, 3), (3, 2, 1)][seed % 7 == 5], seed=seed) // (seed % 3 + 1)) for seed in range(20)
    ]
    expected = b"".join(cpu(*chain.split(), data=frame) for frame in frames)
    assert gpuimg(*chain.split(), "--threads", 4, data=b"".join(frames)) == expected


def test_a_finished_frame_is_not_held_back(gpuimg):
    with gpuimg.start("invert", "--threads", 4) as run:
        for value in range(8):
            run.stdin.write(b"P5\n1 1\n255\n" + bytes([100 + value]))
            run.stdin.flush()
            assert run.stdout.read(12) == b"P5\n1 1\n255\n" + bytes([155 - value])
    assert run.returncode == 0


def test_the_frames_before_a_broken_one_come_out(cpu):
    frame = to_pam(noise(50, 40, 3))
    done = cpu.run("invert", "--threads", 4, data=5 * frame + frame[:999])
    assert (done.returncode, done.stdout) == (1, 5 * cpu("invert", data=frame))
    assert b"standard input: truncated" in done.stderr


def test_a_failure_does_not_wait_for_the_next_frame(cpu):
    with cpu.start("median", 5, "--threads", 2, "-", "one.png") as run:
        run.stdin.write(2 * to_pam(noise(300, 300, 1)))
        run.stdin.flush()
        assert run.wait(60) == 1 and b"several images" in run.stderr.read()


def test_a_frame_too_large_to_hold_keeps_its_place(cpu):
    small, large = b"P5 1 1 255\n\1", to_pam(noise(120, 120, 1) // 128)
    Path("in.pgm").write_bytes(2 * small + large + 2 * small)
    cpu("enlarge", 100, "--threads", 4, "in.pgm", "out.pgm")
    assert cpu("sum", "out.pgm") == cpu("enlarge", 100, "then", "sum", "in.pgm")


@needs("ffmpeg")
def test_between_two_ffmpegs(gpuimg):
    source = f"ffmpeg -v error -loop 1 -i {SAMPLES / 'astronaut.ppm'} -frames:v 25 -vf crop=160:120:n*5:n*3"
    sink = "-f rawvideo -pix_fmt rgb24 -"

    def run(command):
        return subprocess.check_output(["bash", "-o", "pipefail", "-c", command], env=gpuimg.environment())

    ours = run(
        f"{source} -f image2pipe -c:v ppm - | gpuimg reflect -v then invert | ffmpeg -v error -f image2pipe -i - {sink}"
    )
    assert len(ours) == 25 * 160 * 120 * 3 and ours == run(f"{source},hflip,negate {sink}")
