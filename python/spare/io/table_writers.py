"""The text of CSV, .ts, UCR and FASTA files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..data.frames import names_of
from ..data.intake import as_records, as_strings, as_vectors
from ..data.samples import Floats
from ..data.sequences import SequenceSet, as_sequences
from ..execution.writing import as_text
from .header import CLASS_NAMES
from .numbers import is_number, number_text
from .rows import ESCAPED


def _values(values: Floats, separator: str, gap: str) -> str:
    return separator.join(gap if v != v else number_text(v) for v in values.tolist())


def _series(X: Any) -> SequenceSet:
    series = as_sequences(X)
    if not series.lengths.all():
        raise ValueError(f"Sample {np.argmin(series.lengths)} is empty, which a file cannot say")
    if np.isinf(series._rows()).any():
        raise ValueError("The series have infinite values, which cannot be read back")
    return series


def _each(series: SequenceSet) -> list[Floats]:
    return np.split(series._rows(), series._offsets[1:-1])


def _are_targets(classes: list[str]) -> bool:
    try:
        return any(float(name) % 1 > 0 for name in classes) and all(map(is_number, classes))
    except ValueError:
        return False


def _require_none(pattern: str, classes: list[str] | None, format: str) -> None:
    for name in dict.fromkeys(classes or ()):
        if found := re.search(pattern, name):
            raise ValueError(f"A class in {format} cannot hold {found[0]!r}, as {name!r} does")


def ts_text(X: Any, classes: list[str] | None) -> str:
    """Return a .ts file."""
    series = _series(X)
    _require_none(r"[\s,:]", classes, "a .ts file")
    equal = bool((series.lengths == series.lengths[0]).all())
    tags = {
        "problemName": "data",
        "timeStamps": False,
        "missing": bool(np.isnan(series._rows()).any()),
        "univariate": series.channels == 1,
        "dimensions": series.channels if series.channels > 1 else None,
        "equalLength": equal,
        "seriesLength": series.lengths[0] if equal else None,
    }
    lines = [f"@{tag} {str(value).lower()}" for tag, value in tags.items() if value is not None]
    if classes is None:
        lines.append("@classLabel false")
    elif _are_targets(classes):
        lines.append("@targetLabel true")
    else:
        lines.append(f"@classLabel true {' '.join(sorted(set(classes)))}")
    lines.append("@data")
    for i, steps in enumerate(_each(series)):
        channels = [_values(channel, ",", "NaN") for channel in steps.T]
        lines.append(":".join(channels + (classes or [])[i : i + 1]))
    return "\n".join(lines) + "\n"


def ucr_text(X: Any, classes: list[str] | None) -> str:
    """Return a UCR file, with shorter series padded."""
    series = _series(X)
    if classes is None or series.channels > 1 or _are_targets(classes):
        raise ValueError("A UCR file holds series of one channel with classes; use .ts")
    _require_none(r'[\t\r\n"]|^[#%]', classes, "a UCR file")
    longest = series.lengths.max()
    return "".join(
        f"{name}\t{_values(steps[:, 0], '\t', 'NaN')}{'\tNaN' * (longest - len(steps))}\n"
        for name, steps in zip(classes, _each(series), strict=True)
    )


def fasta_text(X: Any, classes: list[str] | None, ids: list[str] | None) -> str:
    """Return a FASTA file. A name there is one word, so blanks in an id become underscores."""
    _require_none(r'["\r\n]', classes, "FASTA")
    lines = []
    for i, text in enumerate(as_strings(X)):
        if not isinstance(text, str) or not re.fullmatch(r"[A-Za-z*.\-]*", text):
            raise ValueError(f"Sample {i} is not a sequence of letters: {text!r:.60}; use CSV")
        name = "_".join(ids[i].split()) if ids else i
        lines.append(f'>{name} class="{classes[i]}"' if classes else f">{name}")
        lines += [text[start : start + 60] for start in range(0, len(text), 60)]
    return "\n".join(lines) + "\n"


def csv_text(
    X: Any, kind: str, classes: list[str] | None, names: Sequence[str] | None, ids: list[str] | None
) -> str:
    """Return a table with a header: a row a sample, or for series a row a step."""
    if kind == "sequences":
        series = _series(X)
        owners = np.repeat(np.arange(len(series)), series.lengths)
        usual = ["value"] if series.channels == 1 else [f"x{j}" for j in range(series.channels)]
        header = ["id", "time", *(names or series.channel_names or usual)]
        times = np.arange(len(owners)) - series._offsets[owners]
        if ids and len(set(ids)) < len(ids):
            raise ValueError("Two series have the same id, and would be read as one")
        columns = [
            [ids[i] if ids else i for i in owners.tolist()],
            times.tolist(),
            *series._rows().T.tolist(),
        ]
        classes = classes and [classes[i] for i in owners.tolist()]
    elif kind == "labels":
        lists = as_records(X, []).lists()
        header, columns = list(names or lists), list(lists.values())
    elif kind == "strings":
        header, columns = list(names or names_of(X) or ["text"]), [as_strings(X)]
    else:
        columns = as_vectors(X).T.tolist()
        header = list(names or names_of(X) or (f"x{j}" for j in range(len(columns))))
    if len(header) != len(columns):
        raise ValueError(f"There are {len(header)} names for {len(columns)} columns")
    if taken := [name for name in header if name.lower() in CLASS_NAMES]:
        raise ValueError(f"The column {taken[0]!r} would be read as the classes; rename it")
    if ids and kind != "sequences":
        header, columns = ["id", *header], [ids, *columns]
    if classes is not None:
        header, columns = [*header, "class"], [*columns, classes]
    rows = list(zip(*columns, strict=True))
    if len(header) > 1 and (
        empty := [i for i, row in enumerate(rows) if row.count(None) == len(row)]
    ):
        raise ValueError(f"Sample {empty[0]} has no values, and would be read as an empty row")
    return _table([header, *rows])


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return None if value != value else int(value) if number_text(value).isdigit() else value
    if isinstance(value, tuple | list | np.ndarray | bytes):
        raise ValueError(f"A cell of a table holds one number or text, not {value!r:.60}")
    return f"'{value}" if isinstance(value, str) and ESCAPED.match(value) else as_text(value)


def _table(rows: Iterable[Iterable[Any]]) -> str:
    """Text is quoted, so that no other separator splits it and no # makes it a comment."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()
