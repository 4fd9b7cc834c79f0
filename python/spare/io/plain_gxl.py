"""A shortcut for GXL in the one plain shape that the public collections use.

It takes a subset of well-formed GXL, and is quicker than building an XML tree. Whatever it
does not recognise is left to the general reader, which also reports all faults.
"""

import functools
import re
from typing import Any

_SPACE = r"[ \t\r\n]*+"
_WORD = r"[ !#-%'-;=?-~]*+"  # printable ASCII without " & < >
_TYPES = "float", "int", "string", "double", "Integer", "String", "Float", "Double"
_VALUE = "|".join(f"<{tag}>{_WORD}</{tag}>" for tag in _TYPES)
_BODY = rf'(?:{_SPACE}<attr name="{_WORD}">{_SPACE}(?:{_VALUE}){_SPACE}</attr>)*+'

_START = re.compile(
    rf'(?:<\?xml version="1\.0"(?: encoding="(?i:utf-8|iso-8859-1)")? ?\?>)?{_SPACE}'
    rf'(?:<!DOCTYPE gxl SYSTEM "{_WORD}">)?{_SPACE}'
    rf'<gxl(?: xmlns:xlink="http://www\.w3\.org/1999/xlink")?>{_SPACE}'
    rf'<graph id="{_WORD}"(?: edgeids="{_WORD}")? edgemode="(?:default)?(un)?directed">'
)
_NODE = re.compile(rf'{_SPACE}<node id="({_WORD})"(?: ?/>|>({_BODY}){_SPACE}</node>)|(.+)', re.S)
_EDGE = re.compile(
    rf'{_SPACE}<edge from="({_WORD})" to="({_WORD})"(?: ?/>|>({_BODY}){_SPACE}</edge>)|(.+)', re.S
)
_END = re.compile(rf"{_SPACE}</graph>{_SPACE}</gxl>{_SPACE}")
_ATTRIBUTE = re.compile(r'<attr name="([^"]*+)">[^>]*+>([^<]*+)')


def _label(body: str) -> dict[str, str] | None:
    pairs = _ATTRIBUTE.findall(body)
    label = dict(pairs)
    return label if len(label) == len(pairs) else None


# Edge labels repeat, and nothing changes a label once it is read.
_shared_label = functools.lru_cache(maxsize=256)(_label)


def plain_gxl(data: bytes) -> tuple[Any, Any, bool] | None:
    """Return the vertices, the edges and the direction as `Packer.add` takes them, or None."""
    text = data.decode("latin-1")
    start = _START.match(text)
    if start is None:
        return None
    nodes = _NODE.findall(text, start.end())
    edges = _EDGE.findall(nodes.pop()[2]) if nodes else []
    if not edges or not _END.fullmatch(edges.pop()[3]):
        return None
    vertex_rows = [_label(node[1]) for node in nodes]
    edge_rows = [_shared_label(edge[2]) for edge in edges]
    if None in vertex_rows or None in edge_rows:
        return None
    ends = [end for edge in edges for end in edge[:2]]
    return ([node[0] for node in nodes], vertex_rows), (ends, edge_rows), start[1] is None
