"""FASTA files of DNA, RNA or protein sequences."""

import re

from .files import File, class_array
from .options import Contents

_CLASS = re.compile(r'(?<!\S)\[?(?:class|label)=(?:"([^"]*)"|([^\s\]]+))', re.I)
_NO_RESIDUE = re.compile(r"[^A-Za-z*.\-]")


def read_fasta(file: File) -> Contents:
    """Return the sequences as strings, with the classes that descriptions give as class=NAME."""
    starts: list[int] = []
    titles: list[str] = []
    parts: list[list[str]] = []
    for number, line in enumerate(map(str.strip, file.text().split("\n")), 1):
        if line.startswith(">"):
            starts.append(number)
            titles.append(line[1:].strip())
            parts.append([])
        elif line and line[0] not in ";#":
            if not parts:
                raise file.error(number, f"expected a line that starts with >, not {line[:20]!r}")
            parts[-1].append("".join(line.split()))
            if odd := _NO_RESIDUE.search(parts[-1][-1]):
                raise file.error(number, f"{odd[0]!r} is no letter of a sequence")
    if not parts:
        raise file.error(None, "holds no sequences")
    classes = [(found[1] or found[2]) if (found := _CLASS.search(t)) else None for t in titles]
    if any(classes) and not all(classes):
        line_number = starts[classes.index(None)]
        raise file.error(line_number, "this sequence has no class=NAME, but others have")
    y = class_array(classes, file.path) if any(classes) else None
    ids = [title.split()[0] if title else str(i) for i, title in enumerate(titles)]
    return Contents(list(map("".join, parts)), y, ids=ids)
