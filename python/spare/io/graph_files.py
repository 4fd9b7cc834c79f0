"""Sets of graphs from files, lists and folders, and where their classes come from."""

import os
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..data.graph import GraphSet
from ..data.packing import Packed
from .dot import read_dot
from .file_graph import FileGraph, pack_file_graphs
from .files import Disk, File, class_array, natural_key, suffix_of
from .gml import read_gml
from .graphml import read_graphml
from .gxl import place_in_cxl, read_cxl, read_gxl
from .node_link import read_node_link
from .options import Contents, Options
from .xml_files import parse_xml, tag_of
lazy from .edge_lists import is_edge_list, read_edge_file, weigh_alike
lazy from .molecule_files import read_sdf, read_smi

_READERS: dict[str, Callable[[File], Iterable[FileGraph]]] = {
    "gxl": read_gxl,
    "dot": read_dot,
    "graphml": read_graphml,
    "gml": read_gml,
    "json": read_node_link,
}
_TYPED = ("graphml", "gml", "json")
"""The formats that tell the text "007" from the number 7."""

GRAPH_FORMATS = {name: name for name in (*_READERS, "xml", "edges", "sdf", "smi")} | {
    "gv": "dot",
    "edgelist": "edges",
    "ncol": "edges",
    "sd": "sdf",
    "mol": "sdf",
    "smiles": "smi",
}
"""The format of each extension."""
WITH_COLUMNS = ("edges", "sdf", "smi")
"""The formats that take the options of tables."""

_ALSO_OTHER_DATA = ("json", "xml")
_UNSUPPORTED = ("gexf", "net", "pajek", "lgl", "g6", "s6", "gw", "adjlist", "graphmlz", "mol2")
_LOOKS_LIKE_A_GRAPH = re.compile(
    rb'"(?:nodes|links)"\s*:|<(?:\w+:)?(?:gxl|graphml|graph)[\s>]', re.I
)

SPLITS = {
    "train": ("train", "training"),
    "valid": ("valid", "validation", "val"),
    "test": ("test", "testing"),
}
"""What the files and folders of each split are called."""

_CLASS_IN_NAME = re.compile(r"graph_[0-9]+_(.+?)\.[a-z]+(\.gz)?", re.I)

type Entry = tuple[File, str | None]
"""A file and the class of its graphs."""


def _format_of(file: File, options: Options) -> str:
    format = GRAPH_FORMATS.get(options.format or "") or GRAPH_FORMATS.get(file.suffix, "xml")
    if format == "xml" and file.suffix in ("csv", "tsv"):
        return "edges"
    if format == "xml":
        return "graphml" if tag_of(parse_xml(file)) == "graphml" else "gxl"
    return format


def read_packed(file: File, format: str, options: Options) -> Contents:
    """Read a file whose reader packs its own graphs."""
    if format == "edges":
        return read_edge_file(file, options)
    return (read_sdf if format == "sdf" else read_smi)(file, options)


def read_entries(
    entries: Sequence[Entry], options: Options, listed_in: File | None = None
) -> Contents:
    """Read the graphs of some files; the classes are None unless all have one."""
    classes: list[str | None] = []
    ids = None
    # Graphs of one kind are packed together, since all their values decide an attribute's type.
    groups: dict[bool, tuple[list[int], list[FileGraph]]] = {False: ([], []), True: ([], [])}
    parts: list[tuple[Sequence[int], Packed]] = []
    for number, (file, given) in enumerate(entries):
        start = len(classes)
        try:
            format = _format_of(file, options)
            if format in _READERS:
                positions, graphs = groups[format in _TYPED]
                graphs += _READERS[format](file)
                classes += [given or graph.stated_class for graph in graphs[len(positions) :]]
                positions += range(start, len(classes))
            else:
                found = read_packed(file, format, options)
                ids = found.ids if len(entries) == 1 else None
                classes += [given] * len(found.X) if found.y is None else found.y.tolist()
                parts.append((range(start, len(classes)), found.X._arrays))
        except FileNotFoundError, NotADirectoryError:
            if listed_in is None:
                raise
            raise ValueError(f"{place_in_cxl(listed_in, number)}: {file.path} is missing") from None
    if len(parts) > 1:
        weigh_alike([part for _, part in parts])
    parts += [(at, pack_file_graphs(graphs, typed)) for typed, (at, graphs) in groups.items() if at]
    packed = parts[0][1]
    if len(parts) > 1:
        order = np.argsort(np.concatenate([at for at, _ in parts]))
        packed = Packed.join([part for _, part in parts]).take(order)
    y = None if None in classes else class_array(classes, (listed_in or entries[0][0]).path)
    return Contents(GraphSet._of(packed), y, ids=ids)


def read_list(file: File, options: Options) -> Contents:
    """Read the graphs that a CXL file lists."""
    return read_entries(read_cxl(file), options, listed_in=file)


def is_list(file: File) -> bool:
    """Tell whether an XML file is a list of graph files."""
    return tag_of(parse_xml(file)) == "graphcollection"


def graph_names(folder: str, disk: Disk, names: list[str]) -> list[str]:
    """Pick graph files and lists. JSON, XML and tables beside other data count by their content."""
    suffixes = list(map(suffix_of, names))
    certain = {*GRAPH_FORMATS, "cxl"}.difference(_ALSO_OTHER_DATA)
    if {*certain, "ts", "tsv", "csv"}.isdisjoint(suffixes):
        return [n for n, suffix in zip(names, suffixes, strict=True) if suffix in _ALSO_OTHER_DATA]

    def holds_graphs(name: str, suffix: str) -> bool:
        file = File(os.path.join(folder, name), disk)
        if suffix in _ALSO_OTHER_DATA:
            return bool(_LOOKS_LIKE_A_GRAPH.search(file.bytes().replace(b"\0", b"")))
        return suffix in ("csv", "tsv") and is_edge_list(file)

    pairs = zip(names, suffixes, strict=True)
    return [name for name, suffix in pairs if suffix in certain or holds_graphs(name, suffix)]


def class_in_name(path: str) -> str | None:
    """Return the class in a name like graph_<index>_<class>.dot."""
    match = _CLASS_IN_NAME.fullmatch(os.path.basename(path))
    return match[1].strip() if match else None


def read_graph_folder(
    folder: str, disk: Disk, names: list[str], found: list[str], options: Options
) -> Contents:
    """Read the graph files among the names below a folder; `found` is what `graph_names` gave."""
    lists = [File(os.path.join(folder, n), disk) for n in names if n[-4:].lower() == ".cxl"]
    if len(lists) == 1:
        return read_list(lists[0], options)
    if format := GRAPH_FORMATS.get(options.format or ""):
        found = [n for n in names if GRAPH_FORMATS.get(suffix_of(n)) == format] or found or names
    elif others := [name for name in names if suffix_of(name) in _UNSUPPORTED]:
        cause = "this format is not read; convert the file, or pick the others with format="
        raise ValueError(f"{os.path.join(folder, others[0])}: {cause}")
    wanted = sorted((name for name in found if name[-4:].lower() != ".cxl"), key=natural_key)
    if not wanted:
        raise ValueError(f"{folder}: holds no graph files ({', '.join(GRAPH_FORMATS)})")
    files = [File(os.path.join(folder, name), disk) for name in wanted]
    classes = _listed_classes(files, lists) if lists else _classes_by_path(folder, wanted)
    return read_entries(list(zip(files, classes, strict=True)), options)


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
