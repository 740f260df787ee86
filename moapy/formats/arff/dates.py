"""Dates in the patterns of Java's SimpleDateFormat. One without a zone is in UTC."""

import re
from datetime import UTC, datetime, timedelta

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DIRECTIVES = {
    "yy": "%y",
    "y+": "%Y",
    "MM?": "%m",
    "MMM": "%b",
    "M+": "%B",
    "d+": "%d",
    "D+": "%j",
    "E{1,3}": "%a",
    "E+": "%A",
    "a+": "%p",
    "H+": "%H",
    "h+": "%I",
    "m+": "%M",
    "s+": "%S",
    "S+": "%f",
    "[ZX]+": "%z",
    "z+": "%z",
}


class DatePattern:
    def __init__(self, pattern: str) -> None:
        """Raise ValueError if the pattern has a letter that moapy cannot read."""
        self._format = re.sub(r"'([^']*)'|([A-Za-z])\2*|%", _directive, pattern)
        directives = re.findall("%[^%]", self._format)
        if len(set(directives)) < len(directives):
            raise ValueError("it gives a part of the date twice")
        self._named_zone = "z" in re.sub("'[^']*'", "", pattern)

    def milliseconds(self, text: str) -> int:
        """Raise ValueError if the text does not fit."""
        if self._named_zone:
            text = re.sub(r"\b(?:GMT|UTC)(?=([+-])?)", lambda match: "" if match[1] else "Z", text)
        has_year = "%y" in self._format.lower()
        moment = (
            datetime.strptime(text, self._format)
            if has_year
            else datetime.strptime(f"1970 {text}", f"%Y {self._format}")
        )
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)


def _directive(match: re.Match[str]) -> str:
    if not match[2]:
        return (match[0] if match[1] is None else match[1] or "'").replace("%", "%%")
    for letters, directive in _DIRECTIVES.items():
        if re.fullmatch(letters, match[0]):
            return directive
    raise ValueError(f"moapy does not know the letter {match[2]}")
