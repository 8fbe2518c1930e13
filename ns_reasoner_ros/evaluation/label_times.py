"""Times as people and spreadsheets write them."""

import re
from collections.abc import Iterable

_UNIT = re.compile(r"\s*(s|secs?|seconds?)$", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)")
_PLAIN = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_GROUPED = re.compile(r"([1-9]\d{0,2}([ .,'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


class TimeReader:
    """Reads one file's times. "1,250" is read as the others and the duration allow, or else refused."""

    def __init__(self, cells: Iterable[str], duration_sec: float | None) -> None:
        self._duration_sec = duration_sec
        self._decimal_marks = {mark for cell in cells if (mark := _sure_decimal_mark(_bare(cell)))}

    def seconds(self, cell: str) -> float:
        """Raises ValueError with a clause that says what is wrong and what to write."""
        text = _bare(cell)
        if clock := _CLOCK.fullmatch(text):
            return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + _number(clock[3])
        if grouped := _GROUPED.fullmatch(text):
            whole = float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
            return self._whole_or_decimal(text, grouped[2], whole) if _PLAIN.fullmatch(text) else whole
        if _PLAIN.fullmatch(text):
            return _number(text)
        raise ValueError("is not a time; write seconds from the first frame, as 12.5 or 1:02.5")

    def _whole_or_decimal(self, text: str, mark: str, whole: float) -> float:
        too_long = self._duration_sec is not None and whole > self._duration_sec
        if too_long or self._decimal_marks == {mark} or (mark == "." and not self._decimal_marks):
            return _number(text)
        if self._decimal_marks == {".", ","} - {mark}:
            return whole
        raise ValueError(f"may be {_number(text):g} or {whole:g} seconds; write it as {text}0 or {whole:g}")


def _bare(cell: str) -> str:
    return _UNIT.sub("", " ".join(cell.split()).lstrip("'+"))


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _sure_decimal_mark(text: str) -> str | None:
    grouped = _GROUPED.fullmatch(text)
    marks = re.findall("[.,]", text)
    return str(marks[-1]) if marks and not (grouped and grouped[3] is None) else None
