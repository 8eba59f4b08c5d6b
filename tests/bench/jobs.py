"""Larger jobs on the real photograph: several sizes, the web's formats and contact sheets."""

from harness import CORES, KEEP_WARM, font_file, from_cold, need, output_of, row, versus


def three_sizes(bench):
    photo = bench.photo("photo.jpg")
    for widths in (1600, 1024, 640), (1600, 800, 400):
        chains = [f"thumbnail {width}x --to out.{width}.jpg" for width in widths]

        def compare(way, option, **variables):
            apart = sum(bench.command_ms(f"gpuimg {chain} {option} {photo}", **variables) for chain in chains)
            joint = bench.command_ms(f"gpuimg {' also '.join(chains)} {option} {photo}", **variables)
            versus(f"also, widths {' '.join(map(str, widths))}: {way}", joint, "three commands", apart)

        compare("--cpu", "--cpu")
        if bench.has_gpu:
            with from_cold(bench):
                compare("warm", "", **KEEP_WARM)


def webp_batch(bench):
    need("vipsthumbnail")
    count = 4 * CORES
    folder = bench.photos(count)
    peer = f"vipsthumbnail --size 1600 -o {bench.folder}/results/%s.webp[Q=80,keep=none]"
    theirs = bench.across_cores_ms(folder, peer, 4)
    words = f"thumbnail 1600x1600 --quality 80 --cpu --recursive --to results/our-{{name}}.webp {folder}"
    work = f"{count} JPEGs of 12 MP to WebP of 1600 px"
    versus(f"{work}: --cpu", bench.command_ms(f"gpuimg {words}", runs=1), "vipsthumbnail", theirs)
    ours, peers = ((bench.folder / "results" / name).stat().st_size for name in ("our-0.webp", "0.webp"))
    row("the WebP's size", f"{ours / 1e3:.0f} kB", f"libvips {peers / 1e3:.0f} kB", f"{ours / peers - 1:+.1%}")


def colour_profile(bench):
    need("vips")
    output_of("vips", "icc_transform", bench.photo("photo.tif"), "p3.tif", "p3", cwd=bench.folder)
    ours = bench.command_ms("gpuimg profile srgb --cpu p3.tif out.tif --compression none")
    theirs = bench.command_ms("vips icc_transform p3.tif out.tif srgb --embedded", runs=3)
    versus("profile srgb, 12 MP TIFF: --cpu", ours, "libvips", theirs)


def contact_sheet(bench):
    """ImageMagick holds every photo whole, so its time is that of 16, scaled."""
    need("magick")
    peer = f"magick montage -font {font_file()} {bench.photos(16)}/*.jpg -geometry 200x200+2+2 out.jpg"
    theirs = bench.script_ms(peer) * 200 / 16
    command = f"gpuimg thumbnail 200x200 then montage --gap 4 --cpu --to out.jpg --recursive {bench.photos(200)}"
    versus("a contact sheet of 200 photos: --cpu", bench.command_ms(command, runs=1), "ImageMagick, scaled", theirs)


SECTIONS = [three_sizes, webp_batch, colour_profile, contact_sheet]
