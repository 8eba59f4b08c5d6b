"""On a GPU, ordinary JPEG files are decoded and encoded by the card, and no file can tell."""

import re
from pathlib import Path

import pytest
from images import photo
from jpeg_files import BLEMISHES, UNUSUAL, cjpeg, pillow_jpeg, ruined_files
from PIL import Image


@pytest.fixture(params=["shim", "gpu"])
def card(request, on_device):
    return on_device(request.param)


def ways(card, *words, **options):
    """Runs a command. Returns its output, and what the card and the library each decoded and encoded."""
    done = card.run(*words, "--time", **options)
    assert done.returncode == 0, done.stderr
    counts = re.findall(r"^(decoded|encoded) +(\d+) JPEG on the card, (\d+) ", done.stderr.decode(), re.MULTILINE)
    return done.stdout, {name: (int(on_card), int(by_library)) for name, on_card, by_library in counts}


ON_CARD, BY_LIBRARY = (1, 0), (0, 1)


@pytest.mark.parametrize(
    "made, chain",
    [
        ("", "convert"),
        ("", "convert --codec gpu"),
        ("-sample 1x1", "rotate 90 --quality 75"),
        ("-sample 2x1 -restart 1", "thumbnail 30x30 --subsampling 422"),
        ("-sample 2x1 -quality 60", "invert --quality same"),
        ("-sample 1x2 -optimize", "thumbnail 8x8 --dpi 300"),
        ("-grayscale", "resize 50% --quality 100"),
    ],
)
def test_an_ordinary_file_takes_the_cards_way(cpu, card, made, chain):
    data = cjpeg(photo(), made)
    Path("in.jpg").write_bytes(data)
    words = [*chain.split(), "--format", "jpeg"]
    expected = cpu(*chain.removesuffix(" --codec gpu").split(), "--format", "jpeg", "in.jpg")
    for source in "in.jpg", "-":
        assert ways(card, *words, source, data=data) == (expected, {"decoded": ON_CARD, "encoded": ON_CARD})


def test_a_cameras_file_takes_the_cards_way(cpu, card):
    exif = Image.Exif()
    exif[274], exif[33432] = 6, "a notice " * 3000
    data = pillow_jpeg(photo(), exif=exif, dpi=(300, 300)) + b"a video follows" * 99
    words = "convert", "--keep", "all", "--format", "jpeg"
    assert ways(card, *words, data=data) == (cpu(*words, data=data), {"decoded": ON_CARD, "encoded": ON_CARD})


@pytest.mark.parametrize("kind", UNUSUAL)
def test_an_unusual_file_is_left_to_the_library(cpu, card, kind):
    data, words = UNUSUAL[kind](photo()), ["invert", "--format", "jpeg"]
    assert ways(card, *words, data=data) == (cpu(*words, data=data), {"decoded": BY_LIBRARY, "encoded": ON_CARD})


@pytest.mark.parametrize(
    "made, option",
    [("", "--progressive"), ("", "--optimize"), ("-sample 1x2", "--quality=same"), ("-quality 3", "--quality=same")],
)
def test_an_unusual_result_is_left_to_the_library(cpu, card, made, option):
    data, words = cjpeg(photo(), made), ["invert", "--format", "jpeg", option]
    output, counts = ways(card, *words, data=data)
    assert (output, counts["encoded"]) == (cpu(*words, data=data), BY_LIBRARY)


def test_a_damaged_file_gives_the_cpus_bytes_message_and_status(cpu, card):
    sound = cjpeg(photo())
    for data in [*(spoil(sound) for spoil in BLEMISHES.values()), sound[:-99], *ruined_files(18)]:
        Path("in.jpg").write_bytes(data)
        outcomes = []
        for gpuimg in cpu, card:
            out = Path("out.jpg")
            out.unlink(missing_ok=True)
            done = gpuimg.run("invert", "in.jpg", out)
            outcomes.append((done.returncode, done.stderr, out.exists() and out.read_bytes()))
        assert outcomes[0] == outcomes[1]


def test_a_mixed_batch_at_several_scales(cpu, card):
    names = [f"{number}.jpg" for number in range(6)]
    for number, name in enumerate(names):
        Path(name).write_bytes(cjpeg(photo(190 - 21 * number, 160), "-progressive" if number % 3 == 1 else ""))

    def command(folder):
        return f"invert --to {folder}/{{name}}-l.jpg also thumbnail 16x16 --to {folder}/{{name}}-s.jpg".split() + names

    cpu(*command("cpu"))
    assert ways(card, *command("card"))[1] == {"decoded": (8, 4), "encoded": (12, 0)}
    results = [{path.name: path.read_bytes() for path in Path(folder).iterdir()} for folder in ("cpu", "card")]
    assert len(results[0]) == 12 and results[0] == results[1]


def small_files(count):
    names = [f"{number}.jpg" for number in range(count)]
    for number, name in enumerate(names):
        sampling = ["-sample 2x2", "-grayscale", "-sample 1x1 -restart 1"][number % 3]
        Path(name).write_bytes(cjpeg(photo(40 + number, 100 - number), sampling))
    return names


def test_small_files_that_share_launches_keep_their_own_pixels(cpu, card):
    names = small_files(48)
    words = ["convert", "--threads", 24, *names, "--to"]
    cpu(*words, "cpu/{name}.pam")
    assert ways(card, *words, "card/{name}.pam")[1] == {"decoded": (48, 0)}
    results = [{path.name: path.read_bytes() for path in Path(folder).iterdir()} for folder in ("cpu", "card")]
    assert len(results[0]) == 48 and results[0] == results[1]


def test_small_files_need_fewer_launches_than_there_are_files(on_device):
    words = ["convert", *small_files(48), "--to", "{name}.pam", "--threads"]
    shim = on_device("shim")
    assert "47 done" in shim.refusal(*words, 1, SHIM_STICKY_AFTER="47")
    # Whether two files meet is up to the scheduler, so it gets several chances.
    assert any(shim.run(*words, 24, SHIM_STICKY_AFTER="47").returncode == 0 for _ in range(5))
