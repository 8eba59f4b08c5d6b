"""Inputs and outputs under awkward conditions: signals, and descriptors that do not block."""

import os
import signal
import tempfile
import time
from pathlib import Path

import pytest
from images import noise, to_pam


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_a_busy_batch_leaves_no_temporary_file(cpu, ending):
    names = [f"{number}.pam" for number in range(1500)]
    Path(names[0]).write_bytes(to_pam(noise(4, 4, 1)))
    for name in names[1:]:
        os.link(names[0], name)
    interrupted = 0
    for attempt in range(8):
        out = Path(f"out{attempt}")
        with cpu.start("invert", "--threads", 16, "--out-dir", out, *names) as batch:
            while batch.poll() is None and not (out / names[40]).exists():
                time.sleep(0.001)
            batch.send_signal(ending)
            batch.communicate()
        interrupted += batch.returncode == -ending
        assert not list(out.glob(".*"))
    assert interrupted


def test_pipes_that_do_not_block_are_waited_for(cpu):
    data = to_pam(noise(1500, 1500, 1))
    (source, feed), (drain, sink) = os.pipe(), os.pipe()
    os.set_blocking(source, False)
    os.set_blocking(sink, False)
    with cpu.start("reflect", "-h", "--format", "pam", stdin=source, stdout=sink) as process:
        os.close(source)
        os.close(sink)
        time.sleep(0.2)  # so that it finds its input empty
        with open(feed, "wb") as pipe:
            pipe.write(data)
        time.sleep(0.2)  # and its output full
        with open(drain, "rb") as pipe:
            assert pipe.read() == to_pam(noise(1500, 1500, 1)[::-1])
    assert process.returncode == 0


@pytest.mark.parametrize("place", [".", "/dev/shm"])
def test_threads_that_meet_in_a_large_file_write_all_of_it(cpu, place):
    pixels = noise(2501, 2400, 3)
    Path("in.pam").write_bytes(to_pam(pixels))
    with tempfile.TemporaryDirectory(dir=place) as folder:
        result = Path(folder, "out.ppm")
        cpu("reflect", "-h", "--threads", 8, "in.pam", result)
        assert result.read_bytes() == b"P6\n2501 2400\n255\n" + pixels[::-1].tobytes()
