"""What the tests of the server share."""

import json
import os
from contextlib import contextmanager
from pathlib import Path

from images import noise, to_pam

IMAGE = to_pam(noise(150, 110, 3))


def server_line(program, **variables):
    return json.loads(program("devices", "--json", **variables).splitlines()[-1])


@contextmanager
def serving(program, *options, **variables):
    with program.start("serve", *options, *["--cpu"] * (program.device == "cpu"), variables=variables) as server:
        try:
            assert b"serving" in server.stderr.readline()
            yield server
        finally:
            server.kill()


def socket_path():
    return next(path for path in Path(os.environ["XDG_RUNTIME_DIR"]).glob("gpuimg-*/*") if path.is_socket())


def device_used(program, *words, data=IMAGE, **variables):
    """The device's name, as --time gives it."""
    done = program.run(*words, "--time", data=data, **variables)
    assert done.returncode == 0, done.stderr
    return next(line for line in done.stderr.decode().splitlines() if line.startswith("device"))


def uses_server(program, *options, **variables):
    return "through the server" in device_used(program, "invert", *options, **variables)


@contextmanager
def half_done(client, *paths, height=2000):
    """A client that has worked on some bands of a piped image, and the bytes that it still waits for."""
    data = to_pam(noise(2000, height, 3))
    with client.start("invert", "--threads", 2, *paths, variables={"GPUIMG_BAND_ROWS": "50"}) as run:
        run.stdin.write(data[:-3000000])
        run.stdin.flush()
        yield run, data[-3000000:]
