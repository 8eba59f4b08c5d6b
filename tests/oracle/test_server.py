"""gpuimg serve: with its CPU back end, with the host shim and on a card."""

import os
import re
import signal
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Gpuimg, wait_until
from images import noise, to_pam
from servers import IMAGE, half_done, server_line, serving, socket_path, uses_server

CHAINS = """reflect -v then enlarge 2 then crop 99x77+5+6 then pad 3; rotate 90 then gray then depth 1000; resize 37%
    blur 2 then sharpen 1; median 2 then median 5; erode 1 then dilate 9; threshold sauvola; equalize then invert
    composite in.pam --at +9+9; compare in.pam; sum; histogram; scan; compact --coords; sort
    mandel --size 99x77; mandel --size 40x30 --center -0.75,0.1 --span 1e-30; init 9x9 --color red"""


def cpu_seconds(process):
    return int(Path(f"/proc/{process}/stat").read_text().split()[13]) / os.sysconf("SC_CLK_TCK")


@pytest.fixture
def client():
    return Gpuimg("")


@pytest.mark.parametrize("device", ["cpu", "shim", "gpu"])
def test_every_op_gives_the_same_bytes_to_clients_at_once(cpu, on_device, device):
    program = on_device(device)
    user = Gpuimg("") if device == "cpu" else program
    Path("in.pam").write_bytes(IMAGE)

    def check(chain):
        for rows in "", "13":
            assert user(*chain.split(), data=IMAGE, GPUIMG_BAND_ROWS=rows) == cpu(*chain.split(), data=IMAGE), chain

    with serving(program), ThreadPoolExecutor(4) as pool:
        assert uses_server(user)
        list(pool.map(check, CHAINS.replace("\n", ";").split(";")))
        assert "overflows" in user.refusal("scan", data=f"{2**63 - 1} 1 1".encode())
        wait_until(lambda: "0 clients holding 0 MB" in server_line(program)["name"])


def test_a_long_pipeline_of_frames_does_not_deadlock(cpu, client):
    frames = 6 * to_pam(noise(900, 700, 3))
    with serving(cpu):
        done = subprocess.run(
            " | ".join(["gpuimg invert"] * 8),
            shell=True,
            input=frames,
            stdout=subprocess.PIPE,
            env=client.environment(),
            timeout=100,
        )
    assert done.stdout == cpu("convert", data=frames)


def test_who_uses_it(cpu, client):
    assert not server_line(cpu)["usable"] and not uses_server(client)
    with serving(cpu):
        assert server_line(cpu)["usable"] and uses_server(client)
        assert not uses_server(client, "--cpu")
        assert not uses_server(client, CUDA_VISIBLE_DEVICES="")
        assert b"through the server" not in client.run("invert", "--time", "--gpu", data=IMAGE).stderr
        another_version = Gpuimg("shim")
        assert not uses_server(another_version) and "another version" in server_line(another_version)["reason"]
        assert "already running" in cpu.refusal("serve", "--cpu")


def test_a_killed_client_frees_what_it_held(cpu, client):
    with serving(cpu) as server, half_done(client) as (run, _):
        assert "1 clients" in server_line(cpu)["name"] and "holding 0 MB" not in server_line(cpu)["name"]
        run.kill()
        wait_until(lambda: "0 clients holding 0 MB" in server_line(cpu)["name"])
        assert server.poll() is None and uses_server(client)


@pytest.mark.parametrize("out", ["-", "out.ppm"])
def test_a_killed_server_gives_a_clean_error_and_no_output(cpu, client, out):
    """More has come through the pipe than a command keeps for a second try."""
    with serving(cpu) as server, half_done(client, "-", out, height=3600) as (run, rest):
        server.kill()
        server.wait()
        output, message = run.communicate(rest)
    assert (run.returncode, output, os.listdir()) == (1, b"", []) and b"server went away" in message
    assert not uses_server(client)
    with serving(cpu):
        assert uses_server(client)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_command_that_loses_its_server_runs_by_itself(cpu, client, ending):
    with serving(cpu) as server, half_done(client) as (run, rest):
        server.send_signal(ending)
        assert run.communicate(rest) == (cpu("invert", data=to_pam(noise(2000, 2000, 3))), b"")


def test_a_command_that_needs_the_shim_starts_its_own_when_the_servers_fails(cpu):
    shim, chain = Gpuimg("shim"), "composite a.pam --at +9+9 then invert --format pam".split()
    names = [f"{letter}.pam" for letter in "abcdefgh"]
    for name in names:
        Path(name).write_bytes(IMAGE)
    with serving(shim, SHIM_STICKY_AFTER="5") as server:
        shim(*chain, "--threads", 3, "--out-dir", "out", *names)
        assert server.wait(30) == 1 and b"the device failed" in server.stderr.read()
    assert {Path("out", name).read_bytes() for name in names} == {cpu(*chain, data=IMAGE)}


def test_when_the_server_dies_files_are_done_locally(cpu, client):
    Path("b.pam").write_bytes(IMAGE)
    os.mkfifo("a.pam")
    with serving(cpu) as server, client.start("invert", "--threads", 1, "--out-dir", "out", "a.pam", "b.pam") as run:
        with open("a.pam", "wb") as pipe:
            server.kill()
            server.wait()
            pipe.write(to_pam(noise(9, 9, 1)))
        assert run.communicate() == (b"", b"") and sorted(os.listdir("out")) == ["a.pam", "b.pam"]
    assert Path("out/b.pam").read_bytes() == cpu("invert", "--format", "pam", data=IMAGE)


def test_a_large_image_is_held_back_in_bounded_memory(cpu, client):
    words = "mandel --size 700x500 then enlarge 12 --threads 2".split()
    with serving(cpu):
        assert client(*words) == cpu(*words)
        assert client.peak_kb(*words) < 64000


def test_a_frozen_server_is_passed_over_and_can_be_stopped(cpu, client):
    with serving(cpu) as server:
        server.send_signal(signal.SIGSTOP)
        assert not uses_server(client)
        assert "does not answer" in server_line(cpu)["reason"]
        cpu("serve", "--stop")
        assert server.wait(30) == 0


def test_the_endless_work_of_a_killed_client_is_cancelled(cpu, client):
    words = "mandel --size 256x256 --center 0.25,0 --span 1e-5 --iter 2000000000 --threads 1".split()
    with serving(cpu) as server:
        with client.start(*words) as run:
            wait_until(lambda: cpu_seconds(server.pid) > 0.3)
            run.kill()
        assert b"cancel" in server.stderr.readline() and b"serving" in server.stderr.readline()
        assert uses_server(client) and "0 clients" in server_line(cpu)["name"]


def test_large_buffers_go_back_after_a_pause(cpu, client):
    def megabytes_cached():
        return int(re.search(r"(\d+) MB cached", server_line(cpu)["name"])[1])

    with serving(cpu):
        client("init", "5000x4000", "then", "sort", "then", "sum", "--threads", 2)
        wait_until(lambda: megabytes_cached() >= 40)
        wait_until(lambda: megabytes_cached() < 20)


def test_stop_lets_clients_finish(cpu, client):
    assert "no server" in cpu.refusal("serve", "--stop")
    with serving(cpu) as server, half_done(client, "-", "out.ppm") as (run, rest):
        cpu("serve", "--stop")
        assert not uses_server(client)
        run.communicate(rest)
        assert (run.returncode, server.wait(30)) == (0, 0)


def test_idle_timeout(cpu):
    with serving(cpu, "--idle-timeout", 0.2) as server:
        assert server.wait(30) == 0
    assert not server_line(cpu)["usable"]


def build_of_server():
    with socket.socket(socket.AF_UNIX) as look:
        look.connect(str(socket_path()))
        look.sendall(b"gpuimg\0l" + bytes(32))
        return look.recv(32, socket.MSG_WAITALL)


def test_nonsense_ends_only_its_own_connection(cpu, client):
    with serving(cpu), socket.socket(socket.AF_UNIX) as first, socket.socket(socket.AF_UNIX) as second:
        first.connect(str(socket_path()))
        first.sendall(b"x" * 40)
        assert first.recv(1) == b""
        second.connect(str(socket_path()))
        second.sendall(b"gpuimg\0w" + build_of_server() + struct.pack("6q", 99, 0, 0, 0, 0, 0))
        assert len(second.makefile("rb").read()) == 176
        assert uses_server(client)


@pytest.mark.parametrize("message", [struct.pack("2q", -16, 0), struct.pack("10q", 64, 0, 99, *[0] * 7)])
def test_nonsense_on_a_channel_ends_only_that_channel(cpu, client, message):
    ours, theirs = socket.socketpair()
    with serving(cpu), socket.socket(socket.AF_UNIX) as connection, ours:
        connection.connect(str(socket_path()))
        connection.sendall(b"gpuimg\0w" + build_of_server())
        with theirs:
            socket.send_fds(connection, [b"\0"], [theirs.fileno()])
        ours.sendall(message)
        assert ours.recv(1) == b"" and uses_server(client)


def test_a_folder_that_others_can_enter_is_not_trusted(cpu, client):
    with serving(cpu):
        socket_path().parent.chmod(0o755)
        assert not uses_server(client)
        assert "private" in cpu.refusal("serve", "--cpu")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_gets_no_answer(cpu):
    with serving(cpu), socket.socket(socket.AF_UNIX) as stranger:
        path = socket_path()
        path.chmod(0o777)
        path.parent.chmod(0o711)
        os.chdir(path.parent)
        os.seteuid(65534)
        try:
            stranger.connect(path.name)
        finally:
            os.seteuid(0)
        assert stranger.recv(1) == b""


def test_bands_shrink_when_the_servers_card_is_full(cpu):
    shim, data, chain = Gpuimg("shim"), to_pam(noise(600, 900, 3)), "blur 1 then invert".split()
    with serving(shim, SHIM_CARD_BYTES="1000000"):
        assert shim(*chain, data=data) == cpu(*chain, data=data)
