"""ICC profiles written from the specification, and Little CMS's own conversion between them."""

import ctypes
import struct

import numpy as np

D50 = np.array([0.9642, 1, 0.8249])
# The colorants as the profiles of these names give them, one a column.
SRGB = np.array([[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.71410]])
ADOBE = np.array([[0.60974, 0.20528, 0.14919], [0.31111, 0.62567, 0.06322], [0.01947, 0.06087, 0.74457]])
PROPHOTO = np.array([[0.79767, 0.13519, 0.03134], [0.28804, 0.71188, 0.00009], [0, 0, 0.82491]])


def fixed(values):
    return np.round(np.asarray(values) * 65536).astype(">i4").tobytes()


def shorts(shares):
    return np.round(np.clip(shares, 0, 1) * 65535).astype(">u2").tobytes()


def gamma(power):
    return b"curv\0\0\0\0" + struct.pack(">IH", 1, round(power * 256))


def srgb_curve():
    x = np.linspace(0, 1, 1024)
    light = np.where(x < 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)
    return b"curv\0\0\0\0" + struct.pack(">I", 1024) + shorts(light)


def profile(space, tags, connection=b"XYZ ", kind=b"mntr"):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50)} | tags
    start, directory, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        directory += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    fields = start + len(body), 0x2100000, kind, space, connection, b"acsp", fixed(D50)
    header = struct.pack(">I4xI4s4s4s12x4s28x12s48x", *fields)
    return header + struct.pack(">I", len(tags)) + directory + body


def matrix_profile(colorants, *curves):
    corners = {name + b"XYZ": b"XYZ \0\0\0\0" + fixed(column) for name, column in zip([b"r", b"g", b"b"], colorants.T)}
    return profile(b"RGB ", corners | dict(zip([b"rTRC", b"gTRC", b"bTRC"], curves * 3)))


def gray_profile(power):
    return profile(b"GRAY", {b"kTRC": gamma(power)})


def table(function, side, inputs=3):
    nodes = np.stack(np.meshgrid(*[np.linspace(0, 1, side)] * inputs, indexing="ij"), -1).reshape(-1, inputs)
    header = b"mft2\0\0\0\0" + bytes([inputs, 3, side, 0]) + fixed(np.eye(3)) + b"\0\2\0\2"
    return header + shorts([0, 1] * inputs) + shorts(function(nodes)) + shorts([0, 1] * 3)


def table_profile(both_ways=True):
    """A device with a wide gamut whose channels affect each other, so that no matrix describes it."""

    def to_lab(rgb):
        light = (rgb * (0.9 + 0.1 * np.roll(rgb, 1, 1))) ** 2 @ ADOBE.T / D50
        x, y, z = np.where(light > 216 / 24389, np.cbrt(light), (light * 24389 / 27 + 16) / 116).T
        return np.stack([(116 * y - 16) * 652.8, (500 * (x - y) + 128) * 256, (200 * (y - z) + 128) * 256], 1) / 65535

    def from_lab(lab):
        return lab[:, :1] * 0.8 + 0.1 + (lab[:, 1:] - 0.5) @ np.array([[0.9, -0.4, 0.1], [0.3, 0.1, -0.9]])

    tags = {b"A2B0": table(to_lab, 17)} | ({b"B2A0": table(from_lab, 9)} if both_ways else {})
    return profile(b"RGB ", tags, b"Lab ", b"spac" if both_ways else b"scnr")


def convert(pixels, source, target, maxval=255):
    """Relative colorimetric and in floats, with no short cut. A profile of None is sRGB. Alpha is kept."""
    lcms = ctypes.CDLL("liblcms2.so.2")
    for name in "cmsOpenProfileFromMem", "cmsCreate_sRGBProfile", "cmsCreateTransform":
        getattr(lcms, name).restype = ctypes.c_void_p
    ends = []
    for icc in source, target:
        handle = lcms.cmsOpenProfileFromMem(icc, len(icc)) if icc else lcms.cmsCreate_sRGBProfile()
        channels = 1 if icc and icc[16:20] == b"GRAY" else 3
        ends += [ctypes.c_void_p(handle), 1 << 22 | (3 if channels == 1 else 4) << 16 | channels << 3 | 4]
    transform = ctypes.c_void_p(lcms.cmsCreateTransform(*ends, 1, 0x100))
    colors = 3 if pixels.shape[2] > 2 else 1
    before = np.ascontiguousarray(pixels[..., :colors] / maxval, np.float32)
    after = np.zeros((*pixels.shape[:2], channels), np.float32)
    lcms.cmsDoTransform(transform, before.ctypes, after.ctypes, before.size // colors)
    return np.dstack([after.clip(0, 1) * maxval, pixels[..., colors:]])
