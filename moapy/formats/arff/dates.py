"""Dates in the patterns of Java's SimpleDateFormat. One without a zone is in UTC."""

import re
from datetime import UTC, datetime, timedelta

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PLAIN_EPOCH, _MILLISECOND = _EPOCH.replace(tzinfo=None), timedelta(milliseconds=1)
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
        is_iso = re.fullmatch("%Y-%m-%d([T ]%H:%M(:%S)?)?", self._format)
        self._iso = is_iso and re.compile(re.sub("%.", "[0-9]{2}", self._format.replace("%Y", "[0-9]{4}")))

    def milliseconds(self, text: str) -> int:
        """Raise ValueError if the text does not fit."""
        moment = self._moment(text)
        return (moment - (_EPOCH if moment.tzinfo else _PLAIN_EPOCH)) // _MILLISECOND

    def _moment(self, text: str) -> datetime:
        if self._iso and self._iso.fullmatch(text):
            return datetime.fromisoformat(text)  # faster than strptime
        if self._named_zone:
            text = re.sub(r"\b(?:GMT|UTC)(?=([+-])?)", lambda match: "" if match[1] else "Z", text)
        if "%y" in self._format.lower():
            return datetime.strptime(text, self._format)
        return datetime.strptime(f"1970 {text}", f"%Y {self._format}")


def _directive(match: re.Match[str]) -> str:
    if not match[2]:
        return (match[0] if match[1] is None else match[1] or "'").replace("%", "%%")
    for letters, directive in _DIRECTIVES.items():
        if re.fullmatch(letters, match[0]):
            return directive
    raise ValueError(f"moapy does not know the letter {match[2]}")
