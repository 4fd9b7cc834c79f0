"""Sets of graphs from files, lists and folders, and where their classes come from."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from ..data.graph import GraphSet
from ..data.packing import Packer
from .dot import add_dot
from .files import Disk, File, class_array, natural_key, suffix_of
from .gxl import add_gxl, place_in_cxl, read_cxl
from .networkx_files import add_gml, add_graphml, add_node_link
from .xml_files import parse_xml, tag_of


def _add_xml(packer: Packer, file: File) -> None:
    (add_graphml if tag_of(parse_xml(file)) == "graphml" else add_gxl)(packer, file)


GRAPH_READERS: dict[str, Callable[[Packer, File], None]] = {
    "gxl": add_gxl,
    "dot": add_dot,
    "gv": add_dot,
    "graphml": add_graphml,
    "gml": add_gml,
    "json": add_node_link,
    "xml": _add_xml,
}

SPLITS = {
    "train": ("train", "training"),
    "valid": ("valid", "validation", "val"),
    "test": ("test", "testing"),
}
"""What the files and folders of each split are called."""

_CLASS_IN_NAME = re.compile(r"graph_[0-9]+_(.+?)\.[a-z]+(\.gz)?", re.I)

type Entry = tuple[File, str | None]
"""A file and the class of its graphs."""


def read_entries(
    entries: Sequence[Entry], format: str | None = None, listed_in: File | None = None
) -> tuple[GraphSet, Any]:
    """Read the graphs of some files; the classes are None unless all have one."""
    packer = Packer(parse=True)
    classes: list[str | None] = []
    for number, (file, given) in enumerate(entries):
        reader = GRAPH_READERS.get(format or file.suffix)
        try:
            (reader or _add_xml)(packer, file)
        except FileNotFoundError, NotADirectoryError:
            if listed_in is None:
                raise
            raise ValueError(f"{place_in_cxl(listed_in, number)}: {file.path} is missing") from None
        classes += [given] * (len(packer) - len(classes))
    y = None if None in classes else class_array(classes, (listed_in or entries[0][0]).path)
    return GraphSet._of(packer.finish()), y


def read_list(file: File) -> tuple[GraphSet, Any]:
    """Read the graphs that a CXL file lists."""
    return read_entries(read_cxl(file), listed_in=file)


def is_list(file: File) -> bool:
    """Tell whether an XML file is a list of graph files."""
    return tag_of(parse_xml(file)) == "graphcollection"


def graph_names(names: list[str]) -> list[str]:
    """Pick graph files and lists; .json and .xml count only where no other data file is."""
    suffixes = list(map(suffix_of, names))
    wanted = {*GRAPH_READERS, "cxl"} - {"json", "xml"}
    if wanted.isdisjoint(suffixes) and {"ts", "tsv", "csv"}.isdisjoint(suffixes):
        wanted = {"json", "xml"}
    return [name for name, suffix in zip(names, suffixes, strict=True) if suffix in wanted]


def class_in_name(path: str) -> str | None:
    """Return the class in a name like graph_<index>_<class>.dot."""
    match = _CLASS_IN_NAME.fullmatch(os.path.basename(path))
    return match[1].strip() if match else None


def read_graph_folder(
    folder: str, disk: Disk, names: list[str], format: str | None = None
) -> tuple[GraphSet, Any]:
    """Read the graph files among the names below a folder."""
    lists = [File(os.path.join(folder, n), disk) for n in names if n[-4:].lower() == ".cxl"]
    if format is None:
        wanted = graph_names(names)
    else:
        reader = GRAPH_READERS[format]
        wanted = [name for name in names if GRAPH_READERS.get(suffix_of(name)) is reader] or names
    wanted = [name for name in wanted if name[-4:].lower() != ".cxl"]
    if len(lists) == 1:
        return read_list(lists[0])
    if not wanted:
        raise ValueError(f"{folder}: holds no graph files ({', '.join(GRAPH_READERS)})")
    wanted.sort(key=natural_key)
    files = [File(os.path.join(folder, name), disk) for name in wanted]
    classes = _listed_classes(files, lists) if lists else _classes_by_path(folder, wanted)
    return read_entries(list(zip(files, classes, strict=True)), format)


def _listed_classes(files: list[File], lists: list[File]) -> list[str | None]:
    lists.sort(key=lambda file: natural_key(file.path))
    advice = f"read one list, such as {lists[0].path}"
    class_of: dict[str, str | None] = {}
    for listing in lists:
        for number, (file, given) in enumerate(read_cxl(listing)):
            if class_of.setdefault(os.path.normpath(file.path), given) != given:
                place = place_in_cxl(listing, number)
                raise ValueError(f"{place}: {file.path} is listed with two classes; {advice}")
    for file in files:
        if os.path.normpath(file.path) not in class_of:
            raise file.error(None, f"in none of the folder's CXL lists; {advice}")
    return [class_of[os.path.normpath(file.path)] for file in files]


def _classes_by_path(folder: str, names: list[str]) -> Sequence[str | None]:
    named = list(map(class_in_name, names))
    subfolders = [name.partition("/")[0].strip() if "/" in name else None for name in names]
    splits = {word for words in SPLITS.values() for word in words}
    by_split = all(name is not None and name.lower() in splits for name in subfolders)
    if None not in named and (by_split or None in subfolders or len(set(subfolders)) == 1):
        return named
    if by_split:
        example = os.path.join(folder, str(subfolders[0]))
        raise ValueError(f"{folder}: its subfolders are splits; read one, such as {example}")
    if None not in named:
        pairs = set(zip(named, subfolders, strict=True))
        if not len(pairs) == len(set(named)) == len(set(subfolders)):
            raise ValueError(
                f"{folder}: the file names and the subfolders give different classes; "
                "rename the files, or read one subfolder"
            )
        return named
    classes = subfolders if any(subfolders) else named
    if None in classes and any(classes):
        raise ValueError(
            f"{os.path.join(folder, names[classes.index(None)])}: has no class, but "
            f"{next(n for n, c in zip(names, classes, strict=True) if c)} has one by its "
            f"{'subfolder' if classes is subfolders else 'name'}"
        )
    return classes
