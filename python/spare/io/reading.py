"""`read`, which picks the reader for a path."""

from __future__ import annotations

import os
from typing import Any

from .files import Disk, File
from .graph_files import GRAPH_READERS, class_in_name, read_entries, read_graph_folder, read_list


def read(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> tuple[Any, Any]:
    """Read samples and their classes from a file or a folder."""
    path, disk = os.path.expanduser(path), Disk(encoding)
    if os.path.isdir(path):
        return read_graph_folder(path, disk, disk.names_below(path))
    file = File(path, disk)
    if file.suffix == "cxl":
        return read_list(file)
    if file.suffix not in GRAPH_READERS:
        raise file.error(None, "unknown format")
    return read_entries([(file, class_in_name(path))])
