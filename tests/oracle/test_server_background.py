"""The server that a command starts. It serves the CPU here, or the host shim where a test's name says so."""

import ctypes
import os
import re
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Gpuimg, needs, wait_until
from images import noise, to_pam
from servers import IMAGE, device_used, half_done, server_line, serving, socket_path, uses_server

CLIENT, SHIM = Gpuimg(""), Gpuimg("shim")
PR_SET_CHILD_SUBREAPER = 36
KEPT_VARIABLES = re.compile(r"PATH|HOME|TMPDIR|XDG_RUNTIME_DIR|LD_LIBRARY_PATH|SANITIZE|\w+SAN_OPTIONS|PYTEST_\w+")


def orphans(states="RSDT"):
    """The servers that this test's commands have left behind, which are now its own children."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, _, rest = path.read_text().rpartition(")")
        except OSError:
            continue
        process, (state, parent, _, session) = int(name.split()[0]), rest.split()[:4]
        if int(parent) == os.getpid() and int(session) == process and state in states:
            found.append(process)
    return found


@pytest.fixture(autouse=True)
def commands_may_start_servers(in_empty_folder_with_no_server, monkeypatch):
    """The environment loses whatever says that this is CI or a scheduler's job."""
    for name in list(os.environ):
        if not KEPT_VARIABLES.fullmatch(name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GPUIMG_KEEP_WARM", "100")
    monkeypatch.setenv("GPUIMG_SERVE_CPU", "1")
    prctl = ctypes.CDLL(None).prctl
    assert prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    yield
    for process in orphans("RSDTZ"):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
    prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def starts_server(program, **variables):
    return "which this command started" in device_used(program, "invert", **variables)


def test_the_first_command_starts_it_and_the_next_finds_it(cpu):
    assert starts_server(CLIENT)
    assert uses_server(CLIENT) and not starts_server(CLIENT)
    assert CLIENT("blur", 2, data=IMAGE) == cpu("blur", 2, data=IMAGE)
    [server] = orphans()
    assert re.search(f"process {server}, started by a command.* after 100 idle seconds", server_line(cpu)["name"])


def test_by_default_it_serves_the_shim_for_30_seconds(cpu, monkeypatch):
    monkeypatch.delenv("GPUIMG_SERVE_CPU")
    monkeypatch.delenv("GPUIMG_KEEP_WARM")
    assert "the next command that uses the GPU starts it" in server_line(SHIM)["reason"]
    assert SHIM("blur", 2, data=IMAGE) == cpu("blur", 2, data=IMAGE)
    assert re.match("host shim.* after 30 idle seconds", server_line(SHIM)["name"])


def test_it_leaves_when_idle_and_a_later_command_starts_another():
    assert starts_server(CLIENT, GPUIMG_KEEP_WARM="0.5")
    wait_until(lambda: not orphans())
    assert not list(Path(os.environ["XDG_RUNTIME_DIR"]).glob("*/*"))
    assert starts_server(CLIENT)


def test_commands_that_meet_it_leaving_give_the_same_bytes(cpu):
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda _: CLIENT("invert", data=IMAGE, GPUIMG_KEEP_WARM="0.001"), range(30))
        assert set(results) == {cpu("invert", data=IMAGE)}


def test_many_first_commands_start_one():
    with ThreadPoolExecutor(12) as pool:
        devices = list(pool.map(lambda _: device_used(CLIENT, "invert"), range(12)))
    assert all("through the server" in device for device in devices)
    assert sum("started" in device for device in devices) == len(orphans()) == 1


def test_each_build_has_its_own_as_the_shim_shows(cpu):
    assert starts_server(CLIENT) and starts_server(SHIM, GPUIMG_SERVE_CPU="") and len(orphans()) == 2
    cpu("serve", "--stop")
    wait_until(lambda: not orphans())


def test_it_holds_nothing_of_its_starter():
    os.mkdir("folder")
    script = "trap '' HUP TERM; cd folder; exec 7>held; echo $(gpuimg init 3x2 --value 5 then sum 2>&1 | cat)"
    done = subprocess.run(["sh", "-c", script], env=CLIENT.environment(), capture_output=True, timeout=60)
    assert done.stdout == b"30\n"
    [server] = orphans()
    held = {os.readlink(path) for path in Path(f"/proc/{server}/fd").iterdir() if int(path.name) in (0, 1, 2, 7)}
    assert not any("pipe" in name or "held" in name for name in held)
    assert os.readlink(f"/proc/{server}/cwd") == "/" and os.getpgid(server) == server
    os.kill(server, signal.SIGTERM)
    wait_until(lambda: not orphans())


def test_ctrl_c_ends_the_command_and_not_the_server(cpu):
    with CLIENT.start("invert", preexec_fn=os.setpgrp) as run:
        wait_until(lambda: "1 clients" in server_line(cpu)["name"])
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait(30) == -signal.SIGINT
    assert uses_server(CLIENT) and not starts_server(CLIENT)


@pytest.mark.parametrize(
    "setting",
    "GPUIMG_KEEP_WARM=0 GPUIMG_DEVICE=cpu CUDA_VISIBLE_DEVICES= CI=true JENKINS_URL=x SLURM_JOB_ID=7 PBS_JOBID=7 "
    "LSB_JOBID=7 NV_SANITIZER_INJECTION_PORT_BASE=49152 NSYS_PROFILING_SESSION_ID=7".split(),
)
def test_what_forbids_it(setting):
    assert not uses_server(CLIENT, **dict([setting.split("=")])) and not orphans()


def test_turning_it_off_also_passes_over_one_that_runs(cpu):
    assert starts_server(CLIENT)
    assert not uses_server(CLIENT, GPUIMG_KEEP_WARM="0") and not uses_server(CLIENT, CI="1")
    assert server_line(cpu, CI="1")["reason"] == "CI is set"
    assert uses_server(CLIENT, CI="false")


def test_commands_that_need_no_device_start_none():
    for words in "info", "convert", "invert --cpu", "invert --help", "devices":
        CLIENT(*words.split(), data=IMAGE)
    assert not orphans("RSDTZ")


def test_a_limited_command_starts_none():
    with CLIENT.start("invert", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (100, 100))) as run:
        run.communicate(IMAGE)
    assert run.returncode == 0 and not orphans()


@needs("strace")
def test_a_traced_command_starts_none():
    variables = CLIENT.environment(ASAN_OPTIONS="detect_leaks=0")  # LeakSanitizer cannot run under a tracer
    subprocess.run("strace -f -o trace gpuimg init 1x1 out.pgm".split(), env=variables, check=True, timeout=60)
    assert "--background" not in Path("trace").read_text()


def test_none_starts_without_a_driver(monkeypatch):
    monkeypatch.delenv("GPUIMG_SERVE_CPU")
    if not re.search(b"no NVIDIA driver|without CUDA", CLIENT("devices")):
        pytest.skip("this machine has an NVIDIA driver")
    assert not uses_server(CLIENT) and not os.listdir(os.environ["XDG_RUNTIME_DIR"])


def test_bench_on_the_shim_starts_none():
    SHIM("bench", "sum", "--quick", "--max-length", 5000)
    assert not orphans("RSDTZ")


def test_none_stays_on_a_shim_in_exclusive_mode(monkeypatch):
    monkeypatch.delenv("GPUIMG_SERVE_CPU")
    monkeypatch.setenv("SHIM_COMPUTE_MODE", "3")
    assert "exclusive mode" in server_line(SHIM)["reason"]
    for _ in range(3):
        assert device_used(SHIM, "invert").endswith("host shim")
    wait_until(lambda: not orphans())
    assert len(orphans("Z")) == 1, "only the first command tries"


def test_after_a_sticky_error_of_the_shim_it_leaves(cpu, monkeypatch):
    monkeypatch.delenv("GPUIMG_SERVE_CPU")
    assert starts_server(SHIM, SHIM_STICKY_AFTER="1")
    assert SHIM("invert", data=IMAGE) == cpu("invert", data=IMAGE)
    wait_until(lambda: not orphans())
    assert starts_server(SHIM)


def test_a_killed_one_is_replaced(cpu):
    assert starts_server(CLIENT)
    with half_done(CLIENT, "-", "out.ppm", height=900) as (run, rest):
        os.kill(*orphans(), signal.SIGKILL)
        assert run.communicate(rest) == (b"", b"") and run.returncode == 0
    assert Path("out.ppm").read_bytes() == cpu("invert", data=to_pam(noise(2000, 900, 3)))
    assert starts_server(CLIENT)


def test_an_explicit_server_takes_over_and_stop_ends_either(cpu):
    assert starts_server(CLIENT)
    with serving(cpu) as server:
        assert uses_server(CLIENT) and f"process {server.pid}," in server_line(cpu)["name"]
        wait_until(lambda: not orphans())
        cpu("serve", "--stop")
        assert server.wait(30) == 0
    assert starts_server(CLIENT)
    cpu("serve", "--stop")
    wait_until(lambda: not orphans())


def test_its_folder_is_private_or_it_does_not_start(cpu):
    assert starts_server(CLIENT)
    folder = socket_path().parent
    assert folder.stat().st_mode & 0o777 == 0o700
    cpu("serve", "--stop")
    wait_until(lambda: not orphans())
    folder.chmod(0o755)
    assert not uses_server(CLIENT) and not orphans()


def test_repeated_auto_commands_come_to_find_it_warm(monkeypatch):
    monkeypatch.setenv("GPUIMG_ISA", "plain")
    words, data = "median 20 --auto --threads 1".split(), to_pam(noise(60, 60, 3))
    for _ in range(3):
        assert "server" not in device_used(CLIENT, "invert", "--auto")
    assert "server" not in device_used(CLIENT, *words, data=data) and not orphans()
    wait_until(lambda: "through the server" in device_used(CLIENT, *words, data=data))
    assert "server" not in device_used(CLIENT, "invert", "--auto")


def test_a_bad_time_is_a_usage_error():
    assert "GPUIMG_KEEP_WARM='soon'" in CLIENT.refusal("invert", status=2, GPUIMG_KEEP_WARM="soon")


def test_a_long_batch_starts_none():
    Path("in.pgm").write_bytes(b"P5 1 1 255\n\7")
    assert CLIENT.run("sum", *["in.pgm"] * 10000).stdout == b"7\tin.pgm\n" * 10000 and not orphans()
    assert CLIENT("sum", "in.pgm", "in.pgm") and orphans()
