"""--auto, and a card that is short of memory. The host shim stands in for the card."""

import pytest
from conftest import Gpuimg
from images import noise, to_pam

SHIM = Gpuimg("shim")


def choice(*words, data=b"", **variables):
    """The card is hidden, so an attempt to start it shows as a warning."""
    done = SHIM.run(*words, "--time", "--threads", 1, data=data, CUDA_VISIBLE_DEVICES="", **variables)
    assert done.returncode == 0 and b"device     CPU" in done.stderr
    return "gpu" if b"warning" in done.stderr else "cpu"


def test_auto_weighs_the_chain_and_the_size():
    small, large = to_pam(noise(64, 64, 3)), to_pam(noise(1600, 1600, 3))
    assert choice("median", 20, "--auto", data=small) == "cpu"
    assert choice("invert", data=large, GPUIMG_DEVICE="auto") == "cpu"
    assert choice("median", 20, "--auto", data=large) == "gpu"


def test_auto_counts_files_and_frames():
    image = to_pam(noise(400, 400, 3))
    for number in range(30):
        with open(f"{number}.pam", "wb") as file:
            file.write(image)
    assert choice("median", 20, "--auto", "--out-dir", "one", "0.pam") == "cpu"
    assert choice("median", 20, "--auto", "--out-dir", "all", "--recursive", ".") == "gpu"
    assert choice("median", 20, "--auto", data=30 * image) == "gpu"


@pytest.mark.parametrize(
    "chain", ["invert", "enlarge 2 then blur 1 then reflect -h", "reflect -v then stats", "pad 70"]
)
@pytest.mark.parametrize("threads", [1, 4])
def test_bands_shrink_on_a_full_card(cpu, chain, threads):
    data = to_pam(noise(301, 703, 3))
    ours = SHIM(*chain.split(), "--threads", threads, data=data, SHIM_CARD_BYTES="400000", GPUIMG_BAND_ROWS="300")
    assert ours == cpu(*chain.split(), data=data)


@pytest.mark.parametrize("chain, capacity", [("invert", "900"), ("rotate 90", "400000")])
def test_what_cannot_shrink_is_refused_and_leaves_no_file(tmp_path, chain, capacity):
    message = SHIM.refusal(*chain.split(), "-", "out.ppm", data=to_pam(noise(301, 703, 3)), SHIM_CARD_BYTES=capacity)
    assert "GPU memory" in message and "--cpu" in message and not list(tmp_path.iterdir())


@pytest.mark.parametrize("chain", ["rotate 90", "equalize then sum", "sort"])
def test_unless_the_gpu_is_required_a_file_that_does_not_fit_goes_to_the_cpu(cpu, tmp_path, chain):
    (tmp_path / "in.pam").write_bytes(to_pam(noise(301, 703, 3)))
    assert SHIM(*chain.split(), "in.pam", SHIM_CARD_BYTES="400000", GPUIMG_DEVICE="") == cpu(*chain.split(), "in.pam")
