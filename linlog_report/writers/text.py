"""Raw text made fit for a file."""

import re

# Control characters, and the halves of characters that a command line in another encoding leaves behind.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile("[\t-\r\u2028\u2029]+")


def printable(text: str) -> str:
    """One line that XML, Typst and LaTeX can all hold."""
    return _UNPRINTABLE.sub("", _BREAKS.sub(" ", text))


def utf8(text: str) -> bytes:
    return text.encode("utf-8", errors="replace")
