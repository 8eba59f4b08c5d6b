"""Reports on int32 and float32, --pool, verify, and the forms that every report can take."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from images import noise, photo, to_pam
from PIL import Image

FIGURES = {"min": np.nanmin, "max": np.nanmax, "mean": np.nanmean, "deviation": np.nanstd}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def table(text):
    return list(csv.DictReader(io.StringIO(text.decode(), newline="")))


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_figures(stats, pixels):
    for name, figure in FIGURES.items():
        assert stats[name] == pytest.approx(figure(pixels.astype(float), axis=0).tolist(), rel=1e-9)


@pytest.mark.parametrize("dtype, centre", [(np.float32, 1e7), (np.int32, -2e9), (np.int16, -100), (np.int64, 1e6)])
def test_stats_keep_a_small_spread_about_a_large_mean_and_count_nan_apart(gpuimg, dtype, centre):
    values = np.random.default_rng(0).normal(centre, 30, (301, 257, 3)).astype(dtype)
    if dtype == np.float32:
        values[:3] = values[7::5, ::3, 1] = np.nan
    np.save("in", values)
    stats = json.loads(gpuimg("stats", "--json", "in.npy"))
    assert_figures(stats, values.reshape(-1, 3))
    assert stats.get("nan") == (np.isnan(values).sum((0, 1)).tolist() if dtype == np.float32 else None)


def test_stats_of_values_that_are_not_finite(gpuimg):
    nan, inf = np.nan, np.inf
    np.save("in", np.array([[[nan, 0.1, inf, -inf], [nan, inf, inf, inf]]], np.float32))
    text = b"min nan 0.1 inf -inf\nmax nan inf inf inf\nmean nan inf inf nan\ndeviation nan nan nan nan\nnan 2 0 0 0\n"
    assert gpuimg("stats", "in.npy") == text
    assert json.loads(gpuimg("stats", "--json", "in.npy"))["mean"] == [None] * 4


@pytest.mark.parametrize("start", ["", "cast float32 then"])
def test_pooled_stats_are_those_of_all_pixels(gpuimg, start):
    images = [noise(31 + 9 * i, 17, 3, seed=i) // (i + 1) for i in range(4)]
    Path("a.pam").write_bytes(to_pam(images[0]))
    Path("b.pam").write_bytes(b"".join(map(to_pam, images[1:])))
    words = *start.split(), "stats", "--pool", "a.pam", "b.pam"
    stats = json.loads(gpuimg(*words, "--json"))
    assert stats["images"] == 4
    assert_figures(stats, np.concatenate([each.reshape(-1, 3) for each in images]))
    assert [(row["images"], float(row["mean"])) for row in table(gpuimg(*words, "--csv"))] == [
        ("4", mean) for mean in stats["mean"]
    ]


def test_a_pool_names_and_leaves_out_an_image_that_is_unlike_the_first(cpu):
    for name, words in {"a": "--value 7", "red": "--color red", "deep": "--maxval 4095"}.items():
        cpu("init", "2x2", *words.split(), name)
    done = cpu.run("stats", "--pool", "a", "red", "deep", "a")
    assert (done.returncode, done.stdout) == (1, b"min 7\nmax 7\nmean 7\ndeviation 0\n")
    assert b"red: it has 3 channels" in done.stderr and b"deep: its samples" in done.stderr


def test_histograms_of_wide_samples(gpuimg):
    values = np.random.default_rng(0).normal(0, 3000, (97, 131, 2))
    np.save("in", values.astype(np.int32))
    report = json.loads(gpuimg("histogram", "--json", "in.npy"))
    whole, low, high = values.astype(int), int(values.min()), int(values.max())
    assert report["values"] == list(range(low, high + 1))
    assert report["counts"] == [np.bincount(c.ravel() - low, minlength=high - low + 1).tolist() for c in whole.T]

    floats = values[..., 0].astype(np.float32)
    floats[0, :3] = np.nan, np.inf, -np.inf
    np.save("in", floats)
    counts, edges = np.histogram(floats[np.isfinite(floats)].astype(float), 256)
    np.testing.assert_allclose(np.loadtxt(gpuimg("histogram", "in.npy").splitlines()).T, [edges[:-1], counts])


@pytest.fixture
def data_set():
    Image.fromarray(photo()).save("good.jpg")
    Image.fromarray(photo()).save("good.png")
    Path("cut.jpg").write_bytes(Path("good.jpg").read_bytes()[:-900])
    Path("cut.png").write_bytes(Path("good.png").read_bytes()[:-900])
    Path("pages.pam").write_bytes(to_pam(photo()) * 3)
    Path("last-page.pam").write_bytes((to_pam(photo()) * 3)[:-1])
    Path("empty").touch()
    return {"good.jpg": 1, "cut.jpg": 0, "pages.pam": 3, "last-page.pam": 0, "missing": 0, "empty": 0, "cut.png": 0}


def test_verify_names_each_bad_input(gpuimg, data_set):
    bad = [name for name, pages in data_set.items() if not pages]
    done = gpuimg.run("verify", *data_set)
    assert (done.returncode, done.stdout.decode().splitlines()) == (1, bad)
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == bad
    assert gpuimg("verify", "good.png", "pages.pam") == b""


def test_verify_has_a_row_for_each_input(cpu, data_set):
    done = cpu.run("verify", "--json", "--threads", 3, *data_set)
    rows = json_rows(done.stdout)
    assert [(row["file"], row["pages"] * row["ok"]) for row in rows] == list(data_set.items())
    messages = [f"gpuimg: {row['file']}: {row['error']}" for row in rows if not row["ok"]]
    assert messages == done.stderr.decode().splitlines()
    as_text = [{name: str(value) for name, value in row.items()} | {"ok": json.dumps(row["ok"])} for row in rows]
    assert table(cpu.run("verify", "--csv", *data_set).stdout) == [{"error": ""} | row for row in as_text]


def test_rows_have_the_number_of_their_page(cpu, data_set):
    assert [row["page"] for row in json_rows(cpu("info", "--json", "pages.pam", "good.png"))] == [0, 1, 2, 0]
    assert [row["page"] for row in table(cpu("sum", "--csv", "--page", "1-2", "pages.pam"))] == ["1", "2"]


@pytest.mark.parametrize(
    "words, lines",
    [
        ("info", "format,width,height,channels,type,maxval gray,0,pgm,2,1,1,uint8,1 rgb,0,ppm,1,1,3,uint8,1"),
        ("sum", "channel,sum gray,0,all,1 rgb,0,all,2"),
        ("sum --channels", "channel,sum gray,0,0,1 rgb,0,0,1 rgb,0,1,0 rgb,0,2,1"),
        ("extract 0 then stats", "channel,min,max,mean,deviation,nan gray,0,0,0,1,0.5,0.5,0 rgb,0,0,1,1,1,0,0"),
        ("extract 0 then histogram", "channel,value,count gray,0,0,0,1 gray,0,0,1,1 rgb,0,0,0,0 rgb,0,0,1,1"),
        ("regions", "label,area,x,y,width,height,centroid_x,centroid_y gray,0,1,1,1,0,1,1,1,0 rgb,0,1,1,0,0,1,1,0,0"),
        (
            "extract 0 then crop 1x1+0+0 then channels rgb then compare rgb",
            "differing_pixels,max_diff,psnr,ssim,mae,rmse "
            "gray,0,1,1,1.760913,nan,0.666667,0.816497 rgb,0,1,1,4.771213,nan,0.333333,0.577350",
        ),
    ],
)
def test_csv_is_one_table_whatever_the_images(cpu, words, lines):
    Path("gray").write_text("P2 2 1 1 0 1\n")
    Path("rgb").write_text("P3 1 1 1 1 0 1\n")
    assert cpu(*words.split(), "--csv", "gray", "rgb").decode().split() == f"file,page,{lines}".split()


def test_a_name_in_csv_is_no_formula_and_still_names_its_file(cpu):
    risky, plain = ["=1+1", "+a", "-a", "@a", "\ta", " =a", "＝a", '=",\n'], ["a=b", 'a,"b"', "a;=b", "é"]
    for name in risky + plain:
        Path(name).write_text("P2 1 1 1 0\n")
    for report in "sum", "verify":
        names = [row["file"] for row in table(cpu(report, "--csv", "--", *risky, *plain))]
        assert names == [f"./{name}" for name in risky] + plain


def test_csv_is_for_reports_and_always_has_its_header(cpu):
    assert cpu.run("sum", "--csv", "missing").stdout == b"file,page,channel,sum\n"
    assert "--csv is for reports" in cpu.refusal("invert", "--csv", status=2)
    assert "only one of" in cpu.refusal("sum", "--csv", "--json", status=2)
