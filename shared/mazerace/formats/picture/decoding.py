"""Turn a picture file into pixels, the right way up and as they look on paper."""

import warnings
from importlib import import_module
from io import BytesIO

from PIL import Image, ImageOps

from mazerace.errors import BadMaze
from mazerace.formats.picture.kinds import Kind
from mazerace.formats.picture.limits import check_pixels


def decode(data: bytes, kind: Kind, at_least: int = 0) -> tuple[Image.Image, bool]:
    """The first frame in mode L, P or RGB, and whether it was reduced. Raises BadMaze.

    A JPEG decodes faster at a fraction of its size, and is reduced as long as `at_least` pixels a side remain.
    """
    # Image.open would import every plugin that Pillow has.
    opener = getattr(import_module(f"PIL.{kind.plugin}ImagePlugin"), f"{kind.plugin}ImageFile")
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of damaged camera notes, which do not matter.
            image = opener(BytesIO(data))
            check_pixels(*image.size)
            size = image.size
            if at_least:
                image.draft(None, (at_least, at_least))
            reduced = image.size != size
            ImageOps.exif_transpose(image, in_place=True)
        return _opaque(image), reduced
    except BadMaze:
        raise
    except Exception as error:  # Pillow has no one error for a damaged file.
        raise BadMaze(f"The {kind.name} is damaged or cut short: save it again.") from error


def swatches(image: Image.Image) -> Image.Image:
    """A row of the 256 colours that a picture in mode L or P can hold."""
    row = image.crop((0, 0, 256, 1))
    row.frombytes(bytes(range(256)))
    return row


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        clear = image.info.get("transparency")
        image = image.point(lambda level: level / 257).convert("L")
        image.info = {} if clear is None else {"transparency": clear // 257}
    if image.mode == "1":
        image = image.convert("L")
    if not image.has_transparency_data:
        return image if image.mode in ("L", "P", "RGB") else image.convert("RGB")
    image = image.convert("RGBA")
    paper = _on(image, "white")
    # White walls on a clear ground would vanish on white paper.
    return _on(image, "black") if paper.convert("L").point(lambda level: level < 200).getbbox() is None else paper


def _on(image: Image.Image, colour: str) -> Image.Image:
    paper = Image.new("RGB", image.size, colour)
    paper.paste(image, mask=image)
    return paper
