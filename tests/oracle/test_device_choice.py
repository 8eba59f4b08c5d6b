"""--auto, and a card that is short of memory or fails. The host shim stands in for the card."""

from pathlib import Path

import pytest
from conftest import Gpuimg
from images import noise, to_pam
from PIL import Image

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


def test_auto_weighs_a_source():
    assert choice("mandel", "--size", "8x8", "--auto") == "cpu"


def test_auto_counts_files_and_frames():
    image = to_pam(noise(400, 400, 3))
    for number in range(30):
        with open(f"{number}.pam", "wb") as file:
            file.write(image)
    assert choice("median", 20, "--auto", "--out-dir", "one", "0.pam") == "cpu"
    assert choice("median", 20, "--auto", "--out-dir", "all", "--recursive", ".") == "gpu"
    assert choice("median", 20, "--auto", data=30 * image) == "gpu"


@pytest.mark.parametrize("word", ["-negate", "-normalize", "-equalize"])
def test_mogrify_weighs_its_files_as_one_batch(word):
    names = [f"{number}.ppm" for number in range(30)]
    for name in names:
        Image.fromarray(noise(400, 400, 3)).save(name)
    for files, tries_card in (names[:1], False), (names, True):
        words = ["magick", "mogrify", "-limit", "thread", 1, "-median", 41, word, *files]
        done = SHIM.run(*words, GPUIMG_DEVICE="auto", CUDA_VISIBLE_DEVICES="")
        assert (done.returncode, b"warning" in done.stderr) == (0, tries_card)


@pytest.mark.parametrize("command", ["invert --auto", "convert"])
def test_a_batch_goes_to_the_card_for_the_sake_of_its_jpegs(command):
    """Nobody asks for a GPU for `convert`, which touches no pixel, so it is treated as under --auto."""

    def choice_for(extension, count, result):
        return choice(*command.split(), "--to", f"out/{{name}}.{result}", *names(extension, count), GPUIMG_DEVICE="")

    def names(extension, count):
        return [f"{number}.{extension}" for number in range(count)]

    for extension in "jpg", "ppm":
        Image.fromarray(noise(1200, 1000, 3)).save(f"photo.{extension}", quality=90)
        for name in names(extension, 40):
            Path(name).hardlink_to(f"photo.{extension}")
    assert choice_for("jpg", 1, "jpg") == choice_for("ppm", 40, "ppm") == "cpu"
    assert choice_for("jpg", 20, "ppm") == choice_for("ppm", 40, "jpg") == "gpu"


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


def test_failed_pinning_counts_as_a_full_card(cpu):
    data = to_pam(noise(99, 77, 3))
    Path("in.pam").write_bytes(data)
    assert SHIM("invert", "in.pam", SHIM_NO_PINNING="1", GPUIMG_DEVICE="") == cpu("invert", data=data)
    message = SHIM.refusal("invert", "in.pam", SHIM_NO_PINNING="1")
    assert "pinned memory" in message and "--cpu" in message


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("extension", ["ppm", "jpg"])
def test_after_a_sticky_error_a_batch_goes_on_with_the_cpu(cpu, threads, extension):
    names = [f"{number}.{extension}" for number in range(10)]
    for number, name in enumerate(names):
        Image.fromarray(noise(40 + number, 30, 3)).save(name)
    words = ["rotate", 90, "--threads", threads, *names, "--out-dir"]
    cpu(*words, "expected")
    done = SHIM.run(*words, "out", SHIM_STICKY_AFTER="4", GPUIMG_DEVICE="")
    [warning] = done.stderr.decode().splitlines()
    assert done.returncode == 0 and "using the CPU" in warning and "illegal memory access" in warning
    for name in names:
        assert Path("out", name).read_bytes() == Path("expected", name).read_bytes()
    assert "illegal memory access" in SHIM.refusal(*words, "required", SHIM_STICKY_AFTER="4", status=3)
