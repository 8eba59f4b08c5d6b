"""Runs gpuimg for the tests that compare it with outside libraries."""

import functools
import io
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from imagemagick import Pair
from servers import serving

BUILD = Path(os.environ.get("BUILD", Path(__file__).parents[2] / "build")).resolve()
# No command leaves a server behind, unless its test asks for one.
os.environ["GPUIMG_KEEP_WARM"] = "0"
# A shell's background job ignores SIGINT, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Gpuimg:
    """`device` is cpu, gpu, shim, or empty for the default."""

    def __init__(self, device):
        self.device = device
        self.program = BUILD / ("gpuimg-shim" if device == "shim" else "gpuimg")

    def environment(self, **variables):
        device = "gpu" if self.device == "shim" else self.device
        return os.environ | {"GPUIMG_DEVICE": device, "PATH": f"{BUILD}:{os.environ['PATH']}"} | variables

    def run(self, *words, data=b"", **variables):
        command = [self.program, *map(str, words)]
        return subprocess.run(command, input=data, capture_output=True, env=self.environment(**variables), timeout=600)

    def start(self, *words, variables={}, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([self.program, *map(str, words)], env=self.environment(**variables), **pipes | options)

    def __call__(self, *words, **options):
        done = self.run(*words, **options)
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return done.stdout

    def peak_kb(self, *words):
        if os.environ.get("SANITIZE"):
            pytest.skip("the sanitizers hold memory of their own")
        command = ["time", "-f%M", self.program, *map(str, words)]
        done = subprocess.run(command, env=self.environment(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert done.returncode == 0
        return int(done.stderr)

    def array(self, *words, **options):
        return np.load(io.BytesIO(self(*words, "--format", "npy", **options)))

    def refusal(self, *words, status=1, **options):
        done = self.run(*words, **options)
        assert done.returncode == status, done.stderr
        return done.stderr.decode()


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@functools.cache
def has_gpu():
    return Gpuimg("gpu").run("init", "1x1").returncode == 0


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="end with a line of TAP for each test")


def pytest_terminal_summary(terminalreporter, config):
    for outcome in ["passed", "skipped", "failed", "error"] if config.getoption("tap") else []:
        for report in terminalreporter.stats.get(outcome, []):
            verdict = "ok" if outcome in ("passed", "skipped") else "not ok"
            reason = " # SKIP " + report.longrepr[2].removeprefix("Skipped: ") if outcome == "skipped" else ""
            terminalreporter.line(f"{verdict} - {report.nodeid}{reason}")


@pytest.fixture(autouse=True)
def in_empty_folder_with_no_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield


@pytest.fixture
def cpu():
    return Gpuimg("cpu")


@pytest.fixture
def on_device():
    def choose(device):
        if device == "gpu" and not has_gpu():
            pytest.skip("no usable GPU")
        return Gpuimg(device)

    return choose


@pytest.fixture(scope="session")
def folder_with_a_server():
    with tempfile.TemporaryDirectory() as folder, serving(Gpuimg("gpu"), XDG_RUNTIME_DIR=folder):
        yield folder


@pytest.fixture(params=["cpu", "gpu"])
def gpuimg(request, on_device, monkeypatch):
    """These tests share a server, or thousands of commands would each start CUDA. Those with `on_device` do not."""
    program = on_device(request.param)
    if request.param == "gpu":
        monkeypatch.setenv("XDG_RUNTIME_DIR", request.getfixturevalue("folder_with_a_server"))
    return program


@pytest.fixture
def pair(cpu):
    return Pair(cpu)
