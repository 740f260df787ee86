"""Files that are given as CSV, and are something else."""

import re

_BY_FIRST_BYTES = {
    b"PAR1": "this is a Parquet file: read it with ParquetFileStream",
    b"\x1f\x8b": "this is a gzip file: end its name with .gz",
    b"\xd0\xcf\x11\xe0": "this is an Excel workbook: save it as CSV in UTF-8",
}
_JSON = r"\A\s*(\{\s*[\x22\x27][^\x22\x27\n]*[\x22\x27]\s*:|\[\s*[{\[]|\[[^]\n]*,[^]\n]*\]\s+\[)"
_ARFF = r"(?m)^[ \t]*@relation\s[\s\S]{0,2000}^[ \t]*@attribute\s"
_BY_TEXT = {
    _JSON: "this is JSON or JSON lines, not CSV: convert it to CSV or Parquet",
    _ARFF: "this is an ARFF file: read it with ArffFileStream",
    r"\A\s*<(!doctype|html|\?xml)": "this is an HTML or XML page, not CSV",
}
_SPARSE_CELL = re.compile(r"\w+:[-+]?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)
_CLOCK = re.compile(r"\d\d?:\d\d")


def other_format(start: bytes) -> str:
    """Return what the file that starts so is, with advice, or nothing if it may be CSV."""
    if start.startswith(b"PK\x03\x04"):
        if b"[Content_Types].xml" in start or b"xl/" in start or b"opendocument" in start[:100]:
            return "this is a spreadsheet's own file: save it as CSV in UTF-8"
        return "this is a zip file: end its name with .zip"
    for first_bytes, cause in _BY_FIRST_BYTES.items():
        if start.startswith(first_bytes) and b"\0" in start:
            return cause
    if start[257:262] == b"ustar":
        return "this is a tar archive: unpack it, and name one of its files"
    if start[:200].count(b"\0") > 2:
        return "this is not UTF-8 text: save it as CSV in UTF-8"
    text = start.decode("utf-8-sig", "replace")
    if _is_libsvm(text):
        return "this is the LIBSVM format, not CSV: convert it to sparse ARFF"
    return next((cause for pattern, cause in _BY_TEXT.items() if re.search(pattern, text, re.IGNORECASE)), "")


def _is_libsvm(text: str) -> bool:
    """Each line has a target and then cells such as 3:0.5, which a time of day could be mistaken for."""
    lines = [line.partition("#")[0].split() for line in text.splitlines()[:50]]
    cells = [cell for line in lines for cell in line[1:]]
    cells = cells[:-1] or cells  # the last may be cut short
    if not cells or not all(re.fullmatch(r"[-+\d.e]+(,\d+)*", line[0]) for line in lines if line):
        return False
    return all(map(_SPARSE_CELL.fullmatch, cells)) and not all(map(_CLOCK.fullmatch, cells))
