"""Labels, names and paths come from outside, and must not drive the terminal that shows them."""

import re

# Control codes but for the tab and the new line, and the codes that reorder the rest of a line.
_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""The text with each such code spelt out, as `\x1b`."""
    return _CODES.sub(lambda code: ascii(code[0])[1:-1], text)
