"""Draws the whole commands in a table from run.py, beside libvips: chart.py < TABLE > SVG"""

import math
import sys
from html import escape

LEFT, DECADE, PITCH, TOP, LEAST = 250, 190, 12, 72, 0.03
WAYS = {
    "warm": ("#0072b2", "GPU, later commands"),
    "cold": ("#999999", "GPU, from cold"),
    "--cpu": ("#e69f00", "--cpu"),
}


def place(ratio):
    return LEFT + DECADE * math.log10(max(ratio, LEAST) / LEAST)


def jobs_in(table):
    jobs = {}
    for line in table:
        work, _, peer, result = [cell.strip() for cell in line.split("|")[1:-1]] or [""] * 4
        job, _, way = work.rpartition(": ")
        if way in WAYS and "vips" in peer:
            jobs.setdefault(job, {})[way] = float(result[:-1])
    return {job: ratios for job, ratios in jobs.items() if len(ratios) > 1}


def draw(jobs):
    width, height = LEFT + round(3.5 * DECADE), TOP + PITCH * sum(len(ratios) + 1 for ratios in jobs.values())
    yield f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}'"
    yield "font-family='sans-serif' font-size='11'>"
    yield f"<rect width='{width}' height='{height}' fill='#fff'/>"
    yield "<text x='10' y='20' font-size='14'>Whole commands on a 12 MP photograph: times as fast as libvips</text>"
    for index, (color, name) in enumerate(WAYS.values()):
        yield f"<rect x='{10 + 160 * index}' y='30' width='10' height='10' fill='{color}'/>"
        yield f"<text x='{24 + 160 * index}' y='39'>{name}</text>"
    for ratio in 0.1, 1, 10:
        yield f"<rect x='{place(ratio):.0f}' y='{TOP - 6}' width='1' height='{height - TOP}' fill='#ccc'/>"
        yield f"<text x='{place(ratio):.0f}' y='{TOP - 10}' text-anchor='middle'>{ratio}x</text>"
    y = TOP
    for job, ratios in jobs.items():
        yield f"<text x='{LEFT - 8}' y='{y + 3 + PITCH * len(ratios) // 2}' text-anchor='end'>{escape(job)}</text>"
        for way in (way for way in WAYS if way in ratios):
            start, end = sorted([place(1), place(ratios[way])])
            yield f"<rect x='{start:.1f}' y='{y}' width='{end - start:.1f}' height='10' fill='{WAYS[way][0]}'/>"
            yield f"<text x='{end + 5:.0f}' y='{y + 9}'>{ratios[way]:.3g}x</text>"
            y += PITCH
        y += PITCH
    yield "</svg>"


if __name__ == "__main__":
    print(*draw(jobs_in(sys.stdin)), sep="\n")
