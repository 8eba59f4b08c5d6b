"""The card's JPEG codec beside nvJPEG."""

import subprocess

from harness import HERE, Skipped, need, output_of, versus

WORKS = {
    "decode-alone": "Decoding a 12 MP JPEG on the card, with its upload",
    "decode-batch": "The same in a batch",
    "encode-alone": "Encoding 12 MP at quality 90 on the card, with its download",
}


def jpeg_codec_beside_nvjpeg(bench):
    """The peer's figure is that of its quickest way."""
    bench.need_gpu()
    need("nvcc")
    peer, photo = bench.build / "nvjpeg", bench.folder / bench.photo("photo.jpg")
    if subprocess.run(["nvcc", "-std=c++17", HERE / "nvjpeg.cu", "-lnvjpeg", "-o", peer]).returncode != 0:
        raise Skipped("nvJPEG is not installed")
    ours = dict(map(str.split, output_of(bench.build / "time-jpeg", photo).splitlines()))
    theirs = [line.split() for line in output_of(peer, photo).splitlines()]
    for work, title in WORKS.items():
        time, way = min((float(time), way) for name, way, time in theirs if name == work)
        versus(title, float(ours[work]), f"nvJPEG ({way})", time)


SECTIONS = [jpeg_codec_beside_nvjpeg]
