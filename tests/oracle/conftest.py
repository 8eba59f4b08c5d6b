"""Runs gpuimg for the tests that compare it with outside libraries."""

import functools
import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(os.environ.get("BUILD", Path(__file__).parents[2] / "build")).resolve()


class Gpuimg:
    def __init__(self, device):
        self.device = device
        self.program = BUILD / ("gpuimg-shim" if device == "shim" else "gpuimg")

    def run(self, *words, data=b"", **variables):
        environment = os.environ | {"GPUIMG_DEVICE": "cpu" if self.device == "cpu" else "gpu"} | variables
        return subprocess.run([self.program, *map(str, words)], input=data, capture_output=True, env=environment)

    def __call__(self, *words, **options):
        done = self.run(*words, **options)
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return done.stdout

    def array(self, *words, **options):
        return np.load(io.BytesIO(self(*words, "--format", "npy", **options)))

    def refusal(self, *words, status=1, **options):
        done = self.run(*words, **options)
        assert done.returncode == status, done.stderr
        return done.stderr.decode()


@functools.cache
def has_gpu():
    return Gpuimg("gpu").run("init", "1x1").returncode == 0


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


@pytest.fixture(params=["cpu", "gpu"])
def gpuimg(request, on_device):
    return on_device(request.param)
