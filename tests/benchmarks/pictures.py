"""Time `solve` on a phone-sized JPEG, against Pillow's decoding of it and a tiny solve. Linux and macOS only."""

import argparse
import tempfile
import timeit
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter

import mazerace
from tests.benchmarks.commands import print_table, run
from tests.shared.formats.drawing import draw, walled_maze

PHONE = (4032, 3024)


def photo(maze):
    """A page in uneven light, a little out of focus, with a sensor's noise."""
    page = draw(maze, wall=10, corridor=85, colours=("#303030", "#e4e0d6"), margin=150).resize(PHONE)
    light = Image.linear_gradient("L").resize(PHONE).point(lambda level: 255 - level // 8)
    page = ImageChops.multiply(page, light.convert("RGB")).filter(ImageFilter.GaussianBlur(2))
    return ImageChops.add(page, Image.effect_noise(PHONE, 5).convert("RGB"), offset=-128)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one run of each, and not the fastest of seven")
    repeats = 1 if parser.parse_args(argv).quick else 7
    maze = walled_maze(30, 40, seed=7)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        photo(maze).save(path, quality=92)
        mazerace.save(mazerace.generate(11, seed=7), Path(folder) / "tiny.txt")
        if mazerace.load(path) != maze:
            raise SystemExit("The photo was misread.")
        decoding, loading = (
            min(timeit.repeat(job, number=1, repeat=repeats))
            for job in (lambda: Image.open(path).load(), lambda: mazerace.load(path))
        )
        tiny, solving, drawing = (
            min(run(["solve", *arguments.split(), "--json"], folder).seconds for _ in range(repeats))
            for arguments in ("tiny.txt", "photo.jpg", "photo.jpg --output solved.jpg")
        )
    times = {
        "Pillow decodes it": decoding,
        "mazerace.load": loading,
        "solve 11x11 text": tiny,
        "solve it": solving,
        "solve it and draw on it": drawing,
    }
    print_table(["{}x{} JPEG".format(*PHONE), "seconds"], [[job, f"{took:.3f}"] for job, took in times.items()])
    print(f"Solving takes {solving / (decoding + tiny):.1f} times decoding plus a tiny solve. The aim is 3 at most.")


if __name__ == "__main__":
    main()
