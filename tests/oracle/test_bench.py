"""gpuimg bench: which rows it gives and in what form. No time is judged."""

import json
from xml.etree import ElementTree

import pytest

SMALL = ("--quick", "--max-length", 1024)
METHODS = {
    "mandel": {"1: malloc staging", "2: pinned, pitched", "3: groups of 4", "4: no staging", "default"},
    "sum": {"shared-interleaved", "shared-interleaved-shift", "global-sequential", "cub", "default"},
    "scan": {"naive", "blelloch", "blelloch-active", "shared", "shared-padded", "thrust", "default (CUB)"},
    "compact": {"scan", "cub", "default"},
    "sort": {"split", "cub", "default"},
    "reflect": {"uncoalesced", "coalesced", "shared", "packed default", "packed, with start-up"},
    "init": {"uncoalesced", "coalesced", "packed default"},
    "enlarge": {"uncoalesced", "coalesced", "packed default"},
}


@pytest.mark.parametrize("study", METHODS)
@pytest.mark.parametrize("device", ["shim", "gpu"])
def test_a_study_has_its_methods_in_its_rows_and_chart(on_device, device, study):
    lines = on_device(device)("bench", study, *SMALL, "--json", "--svg", "chart.svg").splitlines()
    rows = [json.loads(line) for line in lines]
    assert METHODS[study] <= {row["method"] for row in rows if row["device"] == "gpu"}
    assert any(row["device"] == "cpu" for row in rows)
    assert all(0 < row["min_ms"] <= row["median_ms"] <= row["max_ms"] for row in rows)
    assert METHODS[study] <= set(ElementTree.parse("chart.svg").getroot().itertext())


def rows_of(gpuimg, *words):
    done = gpuimg.run("bench", *words, *SMALL, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_mandel_takes_its_view_limit_and_block_and_parts_its_phases(on_device):
    rows = rows_of(on_device("shim"), "mandel", "--view", 2, "--iter", 30, "--block", 64)
    assert all("30 iterations" in row["panel"] and row["panel"].endswith("--block 64") for row in rows)
    assert not any("view 1" in row["panel"] + row["method"] or "block" in row for row in rows)
    trips = [row for row in rows if row["device"] == "gpu"]
    assert all({"allocate_ms", "upload_ms", "kernel_ms", "download_ms"} <= set(row) for row in trips)
    assert {row.get("size") for row in trips} == {None, 1024, 4096}


def test_the_cpus_rows(cpu):
    assert {row["method"] for row in rows_of(cpu, "scan")} == {"CPU", "CPU, one thread"}
    assert {row["panel"].split(",")[0] for row in rows_of(cpu, "reflect")} == {"left to right", "top to bottom"}
    assert {row.get("bits") for row in rows_of(cpu, "sort")} == {None, 2, 4, 8, 16, 32}
    assert all(row["panel"].endswith("--bits 6") for row in rows_of(cpu, "sort", "--bits", 6))


def test_with_no_gpu_it_says_what_it_left_out(cpu):
    done = cpu.run("bench", *SMALL, GPUIMG_DEVICE="", CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 0 and b"the GPU's rows are left out" in done.stderr
    assert all(f"\n{study}: ".encode() in done.stdout for study in METHODS)
    assert b"blelloch" not in done.stdout
    assert cpu.run("bench", "--gpu", CUDA_VISIBLE_DEVICES="").returncode == 3


def test_mistakes_are_found_before_any_work(cpu):
    assert "expected all, mandel" in cpu.refusal("bench", "scam", status=2)
    assert "--view needs the study mandel" in cpu.refusal("bench", "scan", "--view", 2, status=2)
    assert "--block needs the study" in cpu.refusal("bench", "--block", 64, status=2)
    assert "missing/chart.svg" in cpu.refusal("bench", "--svg", "missing/chart.svg")
