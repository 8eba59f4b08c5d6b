"""--out-dir and the options around it."""

import os
import resource
import subprocess
from pathlib import Path

import pytest
from conftest import needs, wait_until
from images import SAMPLES, make, noise, to_pam, tree
from PIL import Image


def test_results_keep_name_and_format_and_equal_single_runs(gpuimg, cpu):
    names = make("a.jpg", "in/b.PNG", "c.ppm", "d.tif", "e.bmp", "100%d.png", "f.gif")
    chain = "blur 1 then rotate 90".split()
    gpuimg(*chain, "--out-dir", "out/new", *names, "--threads", 3, "--memory", 1)
    assert tree("out/new") == ["100%d.png", "a.jpg", "b.PNG", "c.ppm", "d.tif", "e.bmp", "f.png"]
    for name in names:
        [result] = Path("out/new").glob(Path(name).stem + ".*")
        cpu(*chain, name, "single" + result.suffix)
        assert result.read_bytes() == Path("single" + result.suffix).read_bytes()


def test_format_changes_the_extension(cpu):
    cpu("convert", "--format", "jpg", "--out-dir", "out", *make("a.b.png"))
    assert Image.open("out/a.b.jpg").format == "JPEG"


def test_recursive_keeps_the_tree_and_leaves_out_what_is_no_image(cpu):
    make("in/a.JPG", "in/x/y/b.png", "in/x/.hidden.png")
    Path("in/notes.txt").write_text("1")
    os.mkfifo("in/pipe.pgm")
    os.symlink("..", "in/x/loop")
    for _ in range(2):
        cpu("invert", "--recursive", "--out-dir", "in/out", "in/")
        assert tree("in/out") == ["a.JPG", "x/y/b.png"]
    assert [line.split(b"\t")[1] for line in cpu("info", "--recursive", "in/x").splitlines()] == [b"in/x/y/b.png"]


def test_recursive_counts_what_it_passes_over(cpu):
    make("in/a.jpg")
    Path("in/b.jfif").write_bytes(Path("in/a.jpg").read_bytes())
    for name in "c.CR2", "d.cr2", "README":
        Path("in", name).write_text("1")
    done = cpu.run("invert", "--recursive", "--out-dir", "out", "in")
    assert done.returncode == 0 and tree("out") == ["a.jpg", "b.jfif"]
    assert all(part in done.stderr for part in [b"2 done", b"passed over 3", b"2 .cr2", b"1 without extension"])


def test_a_run_resumes_in_the_folder_of_its_inputs(cpu):
    make("in/a.jpg", "in/b.jpg")
    words = "invert --recursive --format png --skip-existing --out-dir in in".split()
    cpu(*words)
    Path("in/b.png").unlink()
    Path("in/a.png").write_text("kept")
    cpu(*words)
    assert tree("in") == ["a.jpg", "a.png", "b.jpg", "b.png"] and Path("in/a.png").read_text() == "kept"


def test_a_result_whose_name_changes_has_the_format_of_that_name(cpu):
    Path(*make("x.jpg")).rename("x.gif")
    cpu("convert", "--out-dir", "out", "x.gif")
    assert Image.open("out/x.png").format == "PNG"


def test_a_result_replaces_neither_the_overlay_nor_a_linked_result(cpu):
    make("a.png", "b.png", "out/a.png")
    before = Path("out/a.png").read_bytes()
    assert "out/a.png" in cpu.refusal("composite", "out/a.png", "--out-dir", "out", "a.png", status=2)
    os.symlink("a.png", "out/b.png")
    assert "b.png" in cpu.refusal("invert", "--out-dir", "out", "a.png", "b.png", status=2)
    assert Path("out/a.png").read_bytes() == before


def test_files_from(cpu):
    make("a b.png", "c.png", "new\nline.png")
    Path("list").write_bytes(b"a b.png\r\n\n \t\rc.png")
    cpu("invert", "--out-dir", "one", "--files-from", "list")
    cpu("invert", "--out-dir", "two", "--files-from", "-", "-0", data=b"new\nline.png\0")
    assert (tree("one"), tree("two")) == (["a b.png", "c.png"], ["new\nline.png"])


@pytest.mark.parametrize(
    "words, message",
    [
        ("invert --out-dir out x/a.png y/a.png", "x/a.png and y/a.png would both be written to out/a.png"),
        ("invert --out-dir out --format ppm --shard 1/9 x/a.png x/a.jpg", "would both be written"),
        ("invert --out-dir x y/b.png x/a.png", "x/a.png would be replaced"),
        ("invert --out-dir x --format jpg y/a.png link.png", "link.png would be replaced by the result of y/a.png"),
        ("invert --out-dir out x", "--recursive"),
        ("invert --out-dir out", "standard input"),
        ("invert --out-dir out --format heic x/a.png", "cannot write the format"),
        ("invert --out-dir out --shard 0/2 x/a.png", "K from 1"),
        ("invert --skip-existing x/a.png", "--out-dir"),
        ("sum --out-dir out x/a.png", "--out-dir is for"),
    ],
)
def test_usage_errors_come_before_any_work(cpu, words, message):
    names = make("x/a.jpg", "x/a.png", "y/a.png", "y/b.png")
    os.symlink("x/a.jpg", "link.png")
    assert message in cpu.refusal(*words.split(), status=2)
    os.remove("link.png")
    assert tree(".") == list(names)


def test_bad_files_are_reported_and_the_rest_go_on(gpuimg):
    make("a.png", "cut.jpg", "z.png")
    Path("cut.jpg").write_bytes(Path("cut.jpg").read_bytes()[:-200])
    lines = gpuimg.refusal("invert", "--out-dir", "out", "a.png", "cut.jpg", "gone.png", "z.png").splitlines()
    assert sorted(line.split(": ")[1] for line in lines[:2]) == ["cut.jpg", "gone.png"]
    assert "2 done, 0 skipped, 2 failed" in lines[2]
    assert tree("out") == ["a.png", "z.png"]


def test_an_unreadable_folder_is_one_failure(cpu):
    make("in/a.png", "in/locked/b.png")
    os.chmod("in/locked", 0)
    without_privilege = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    words = [*without_privilege, cpu.program, *"invert --recursive --out-dir out in".split()]
    done = subprocess.run(words, env=cpu.environment(), capture_output=True)
    os.chmod("in/locked", 0o700)
    assert b"in/locked: Permission denied" in done.stderr and b"1 done, 0 skipped, 1 failed" in done.stderr


def test_the_memory_budget_counts_what_a_chain_stores(cpu):
    def peak(threads):
        chain = f"enlarge 100 then rotate 90 then crop 4x4 --memory 10 --threads {threads} --out-dir out".split()
        return cpu.peak_kb(*chain, *make(*(f"{number}.png" for number in range(8))))

    assert peak(8) < 2 * peak(1)


def test_a_killed_run_leaves_only_whole_files_and_resumes(cpu):
    make("a.png")
    os.mkfifo("b.pam")
    data = to_pam(noise(1000, 1000, 3))
    words = ("invert", "--threads", 1, "--out-dir", "out", "--skip-existing", "a.png", "b.pam")
    with cpu.start(*words) as run, open("b.pam", "wb") as pipe:
        pipe.write(data[:2000000])
        pipe.flush()
        run.kill()
    assert [name for name in tree("out") if name[0] != "."] == ["a.png"]
    os.remove("b.pam")
    Path("b.pam").write_bytes(data)
    Path("out/a.png").write_text("kept")
    cpu(*words)
    assert Path("out/a.png").read_text() == "kept"
    assert Path("out/b.pam").read_bytes() == cpu("invert", "--format", "pam", data=data)


def test_shards_split_the_inputs_stably(cpu):
    names = make(*(f"in/{number}.png" for number in range(30)))
    for shard in 1, 2, 3:
        cpu("invert", "--shard", f"{shard}/3", "--out-dir", f"out{shard}", *names)
    shares = [tree(f"out{shard}") for shard in (1, 2, 3)]
    assert all(shares) and sorted(sum(shares, [])) == tree("in")
    cpu("invert", "--shard", "2/3", "--out-dir", "again", *reversed(names[10:]))
    assert tree("again") == [name for name in shares[1] if f"in/{name}" in names[10:]]


@needs("parallel")
def test_the_gnu_parallel_recipe(cpu):
    make(*(f"my photos/{number % 3}/{number}.jpg" for number in range(12)))
    subprocess.run([SAMPLES / "parallel.sh", "my out", "my photos", "3"], env=cpu.environment(), check=True)
    assert tree("my out") == tree("my photos")


def test_many_files_need_few_descriptors(cpu):
    for number in range(600):
        Path(f"{number}.pgm").write_bytes(b"P5 1 1 255\n\1" if number % 2 else b"P5 1")
    limit = dict(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
    with cpu.start("invert", "--threads", 4, "--recursive", "--out-dir", "out", ".", **limit) as run:
        assert b"300 done, 0 skipped, 300 failed" in run.communicate()[1]


def test_a_terminal_gets_a_progress_bar_and_a_summary(cpu):
    make("a.png", "b.png")
    screen, terminal = os.openpty()
    with cpu.start("invert", "--out-dir", "out", "a.png", "b.png", stderr=terminal) as run:
        wait_until(lambda: run.poll() is not None)
    shown = os.read(screen, 10000)
    assert b"1/2 files" in shown and b"a second" in shown and b"left" in shown and b"2 done" in shown
