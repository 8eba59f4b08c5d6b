"""Times gpuimg beside its peers and prints a Markdown table: run.py BUILD [WORD...]

With words, only the sections whose names contain one of them run. Files live in RAM, under /dev/shm.
The charts of `gpuimg bench` are left in BUILD/charts.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import arrays
import basics
import commands
import deep_zoom
import earlier
import everyday
import formats
import jobs
import jpeg
import limits
import magick
import other_peers
import throughput
import warm
from harness import Bench, Skipped, row

MODULES = [commands, throughput, warm, jobs, magick, formats, jpeg, basics, everyday, arrays, deep_zoom]
MODULES += [limits, other_peers, earlier]


def main():
    build, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    os.environ["PATH"] = f"{build}:{os.environ['PATH']}"
    status, start = 0, time.monotonic()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        os.environ["XDG_RUNTIME_DIR"] = folder  # away from any server that is running
        os.environ["GPUIMG_KEEP_WARM"] = "0"  # only the sections that ask for a server start one
        bench = Bench(build, Path(folder))
        print("; ".join(device["name"] for device in bench.devices if device["usable"]), end="\n\n")
        row("Work", "gpuimg", "Peer", "Result")
        row(*["---"] * 4)
        for section in (section for module in MODULES for section in module.SECTIONS):
            if words and not any(word in section.__name__ for word in words):
                continue
            try:
                section(bench)
            except Skipped as reason:
                row(section.__name__, f"skipped: {reason}", "", "")
            except (RuntimeError, subprocess.CalledProcessError) as failure:
                row(section.__name__, f"failed: {failure}", "", "")
                status = 1
            bench.log(section.__name__, f"ended after {time.monotonic() - start:.0f} s")
    return status


if __name__ == "__main__":
    sys.exit(main())
