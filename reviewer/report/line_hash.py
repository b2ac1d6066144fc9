"""The fingerprint by which GitHub's code scanning follows an alert, `primaryLocationLineHash`.

GitHub's `upload-sarif` action computes it too, and warns about each result that has another value.
"""

import struct
from itertools import accumulate

_WINDOW = 100
_BASE = 37
_UNIT_BYTES = 2
_END_OF_FILE = "\uffff"


def line_hash(lines: list[str], number: int) -> str:
    """Hash 100 UTF-16 units from a line's start on, without blanks, and count the lines so far with those."""
    squeezed = [line.replace(" ", "").replace("\t", "") for line in lines]
    text = ("\n".join(squeezed) + _END_OF_FILE + "\0" * _WINDOW).encode("utf-16-le")
    sizes = [len(f"{line}\n".encode("utf-16-le")) for line in squeezed[: number - 1]]
    windows = [text[start : start + _WINDOW * _UNIT_BYTES] for start in accumulate(sizes, initial=0)]
    value = 0
    for (unit,) in struct.iter_unpack("<H", windows[-1]):
        value = (value * _BASE + unit) % 2**64
    return f"{value:x}:{windows.count(windows[-1])}"
