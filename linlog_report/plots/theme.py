"""Fonts, colours, dashes and markers. The models differ in the last three, for grey print and colour-blind readers."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.font_manager import fontManager

from linlog_report.chart import Ink, Shade

TEXT, AXIS, FAINT, IMPOSSIBLE, STRIPE = "#222222", "#777777", "#dcdcd8", "#ebeae6", "#f7f7f5"
DOTTED = (0, (1.3, 2.6))
LEADING = 9.6  # points from one line of text to the next

_SANS = ("Arial", "Liberation Sans", "Helvetica")  # which have the same widths
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Hiragino Sans", "WenQuanYi Zen Hei")
_INSTALLED = set(fontManager.get_font_names())
# An installed font is named outright, so that a figure keeps it when saved under other settings.
_FAMILIES = [*[name for name in _SANS if name in _INSTALLED][:1], "sans-serif", "DejaVu Sans"]
_SETTINGS: Any = {
    **{name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"},
    "font.family": _FAMILIES + [name for name in _OTHER_SCRIPTS if name in _INSTALLED],
    "font.sans-serif": [*_SANS, "DejaVu Sans"],
    **dict.fromkeys(("font.size", "axes.titlesize"), 8),
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), TEXT),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), AXIS),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.6),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size", "xtick.major.pad", "ytick.major.pad"), 2.5),
    **dict.fromkeys(("axes.xmargin", "axes.ymargin"), 0.035),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "text.parse_math"), False),
    "axes.titleweight": "bold",
    "lines.solid_capstyle": "butt",
    "figure.dpi": 300,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}
_LOCK = threading.Lock()


@contextmanager
def own_settings(salt: str = "") -> Iterator[None]:
    """Our settings, one thread at a time, and no notes about fonts. The caller's come back afterwards."""
    logger = logging.getLogger("matplotlib.font_manager")
    with _LOCK, matplotlib.rc_context(_SETTINGS | {"svg.hashsalt": salt}):
        logger.addFilter(silence := lambda record: False)
        try:
            yield
        finally:
            logger.removeFilter(silence)


class Pen(NamedTuple):
    colour: str
    text: str  # dark enough to read at a small size
    dashes: Any = "-"
    marker: str = "o"
    hollow: bool = False


_PENS = {
    "linear": Pen("#d55e00", "#b34a00", (0, (3.6, 1.8)), "s", hollow=True),
    "logistic": Pen("#0067a9", "#0067a9", marker="D"),
    "observed": Pen("#161616", TEXT),
    "tree": Pen("#00794f", "#00794f"),
    "guide": Pen("#8c8c8c", "#606060"),
}
_RAMPS = {"ordered": ("#dceaf5", "#5b9fcf", "#08395f"), "grey": ("#dddddd", "#949494", "#1c1c1c")}
_HUES = (
    *("#0067a9", "#b8860b", "#00794f", "#b0457f", "#5b4ba8", "#444444", "#2a9fc9", "#8c2d19", "#7a9a01", "#d62f4b"),
    *("#00a08a", "#a35fd6", "#14305c", "#6b5b3e", "#e377b0", "#3d5c1a", "#8795a8", "#5e1f52", "#c9a66b", "#4f6fff"),
)


def pen(ink: Ink) -> Pen:
    if not isinstance(ink, Shade):
        return _PENS[ink]
    if ink.palette == "distinct":
        hue = _HUES[ink.position % len(_HUES)]
        return Pen(hue, hue, marker="o^sD"[ink.position % 4])
    ramp = LinearSegmentedColormap.from_list(ink.palette, _RAMPS[ink.palette], max(ink.among, 2))
    return Pen(to_hex(ramp(ink.position)), TEXT)
