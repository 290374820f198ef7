"""A scene as the bytes of an SVG, PDF or PNG file."""

import io
import re
from typing import Literal

from linlog_report.figures.lettering import FONTS, SIZE
from linlog_report.figures.painting import RendererBase, RendererSVG, paint
from linlog_report.figures.scene import Scene
from linlog_report.figures.settings import own_settings

_DPI = 300
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_SHARED_STYLE = (
    f'font-family="{", ".join(FONTS)}, sans-serif" font-size="{SIZE:g}" text-rendering="geometricPrecision" '
    'direction="ltr" stroke-linejoin="round"'
)
# What matplotlib repeats on every element is said once instead, and its style sheet would reach the whole page.
_REPEATED = re.compile(
    r"font-size: [^;]*; font-family: [^;]*; | transform=\"rotate\(-?0 [^\"]*\"|(?<=[\d\"z]) \n| (?=[\d.-]+ [\d.-]+ \n)"
)
_STYLE_SHEET = re.compile(r"<defs>\s*<style.*?</defs>", re.DOTALL)


def to_svg(scene: Scene, salt: str) -> bytes:
    """One `<svg>` element, to stand alone or inside a page."""
    with own_settings(salt):
        renderer = RendererSVG(
            round(scene.width, 1), round(scene.height, 1), text := io.StringIO(), metadata=_NO_METADATA
        )
        paint(scene, renderer)
        renderer.finalize()
    body = _STYLE_SHEET.sub("", text.getvalue().partition("<svg")[2], count=1)
    # Only inside tags: a name may hold any text.
    return f"<svg {_SHARED_STYLE}{re.sub('<[^>]*>', lambda tag: _REPEATED.sub('', tag[0]), body)}".encode()


def to_printed(scene: Scene, form: Literal["pdf", "png"]) -> bytes:
    with own_settings(""):
        # Imported on use, as a page needs none of it.
        from matplotlib.artist import Artist
        from matplotlib.figure import Figure

        class Painting(Artist):
            def draw(self, renderer: RendererBase) -> None:
                paint(scene, renderer)

        figure = Figure(figsize=(scene.width / 72, scene.height / 72), dpi=_DPI)
        figure.add_artist(Painting())
        options = {"metadata": {"CreationDate": None}} if form == "pdf" else {"pil_kwargs": {"compress_level": 3}}
        figure.savefig(file := io.BytesIO(), format=form, dpi=_DPI, facecolor="white", edgecolor="white", **options)
    return file.getvalue()
