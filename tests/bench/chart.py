"""Draws the ratios in a table from run.py: chart.py < TABLE > SVG"""

import math
import re
import sys
from html import escape

LEFT, DECADE, PITCH, TOP = 640, 130, 17, 50


def place(ratio):
    return LEFT + DECADE * (math.log10(max(ratio, 0.02)) + 1.7)


def ratio_rows(table):
    for line in table:
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if len(cells) == 5 and re.fullmatch(r"[\d.]+x", cells[3]):
            peer = re.sub(r" [\d.]+ ms$", "", cells[2])
            yield f"{cells[0]}: against {peer}", float(cells[3][:-1]), float(cells[4][:-1] or 0)


def draw(rows):
    width, height = LEFT + 4 * DECADE + 60, TOP + PITCH * len(rows) + 10
    yield f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}'"
    yield "font-family='sans-serif' font-size='11'>"
    yield f"<rect width='{width}' height='{height}' fill='#fff'/>"
    yield "<text x='10' y='20' font-size='14'>Times as fast as the peer. Red is slower; a tick is the target.</text>"
    for ratio in 0.1, 1, 10, 100:
        yield f"<rect x='{place(ratio):.0f}' y='{TOP - 6}' width='1' height='{height - TOP}' fill='#ccc'/>"
        yield f"<text x='{place(ratio):.0f}' y='{TOP - 10}' text-anchor='middle'>{ratio}x</text>"
    for index, (name, ratio, target) in enumerate(rows):
        y, (start, end) = TOP + PITCH * index, sorted([place(1), place(ratio)])
        color = "#0072b2" if ratio >= 1 else "#d55e00"
        yield f"<text x='{LEFT - 8}' y='{y + 10}' text-anchor='end'>{escape(name)}</text>"
        yield f"<rect x='{start:.1f}' y='{y}' width='{end - start:.1f}' height='12' fill='{color}'/>"
        if target:
            yield f"<rect x='{place(target) - 1:.1f}' y='{y - 2}' width='2' height='16'/>"
        yield f"<text x='{max(end, place(target)) + 5:.0f}' y='{y + 10}'>{ratio:.3g}x</text>"
    yield "</svg>"


if __name__ == "__main__":
    print(*draw(list(ratio_rows(sys.stdin))), sep="\n")
