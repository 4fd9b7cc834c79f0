"""Graphviz's DOT language."""

import functools
import itertools
import re
from typing import Any

from .file_graph import FileGraph, without
from .files import File

MOST_NESTING = 100
MOST_IMPLIED = 2_000_000
"""The most edges that `{...} -- {...}` may stand for, and values that defaults may, in a file."""

_COMMENT = r"//[^\n]*+|(?<![^\n])[ \t]*+\#[^\n]*+|/\*.*?\*/"
_GAP = rf"(?:{_COMMENT}|\n|[^\S\n]++)*+"
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_HTML = r"<(?:[^<>]++|<(?:[^<>]++|<[^<>]*+>)*+>)*+>"
# Anything beyond ASCII is a letter. Saying what is none compiles far faster.
_LETTER = r"[^\x00-@\[-^`{-\x7f]"
_LETTERS_AND_DIGITS = r"[^\x00-/:-@\[-^`{-\x7f]*+"
_ID = (
    rf"{_LETTER}{_LETTERS_AND_DIGITS}"
    # Graphviz splits 1e-5 and 2a in two with a warning; their writers mean one value.
    rf"|-?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+][0-9]++|{_LETTERS_AND_DIGITS})"
    rf"|{_QUOTED}(?:{_GAP}\+{_GAP}{_QUOTED})*+|{_HTML}"
)
_LIST = rf'\[(?:[^][\n"</]++|{_QUOTED}|{_HTML}|\n[ \t]*+\#[^\n]*+|{_COMMENT}|[\n/])*+\]'
# A whole attribute list is one token, so that equal lists are parsed once. What is no token takes
# the rest of the text with it, which keeps the search linear.
_TOKEN = re.compile(rf"{_GAP}(?:(--|->|[;{{}}=:,]|{_LIST}|{_ID})|(?:\Z|.+))", re.S)
_PAIR = re.compile(rf"{_GAP}(?:({_ID}){_GAP}={_GAP}({_ID}){_GAP}[;,]?|\Z|(.+))", re.S)
_PIECE = re.compile(rf"{_GAP}\+?{_GAP}({_QUOTED})", re.S)
_ESCAPE = re.compile(r"\\.", re.S)
_POINT = re.compile(r"[-+.\deE]+(?:, ?[-+.\deE]+){1,2}!?")
_CHARSET = re.compile(
    r'(?:"charset"|\bcharset)\s*=\s*"?((?i:latin-?1|l1|iso[-_]?8859-1|iso-ir-100|big-?5))\b"?'
    rf'|{_QUOTED}|".*|//[^\n]*+|/\*.*?(?:\*/|\Z)',
    re.S,
)

_KEYWORDS = {
    "".join(letters): word
    for word in ("strict", "graph", "digraph", "subgraph", "node", "edge")
    for letters in itertools.product(*zip(word, word.upper(), strict=True))
}
_NOT_IDS = {*_KEYWORDS, "--", "->", ";", "{", "}", "=", ":", ",", ""}

type Label = dict[str, str]


def _text(file: File) -> str:
    """Decode a file as its own charset attribute says, if it has one."""
    data = file.bytes()
    if b"charset" in data:
        for found in _CHARSET.finditer(data.decode("latin-1")):
            if found[1]:
                return file.text(data, "big5" if found[1][0] in "bB" else "latin-1")
    return file.text(data)


def _text_of(token: str) -> str:
    if token[0] == "<":
        return token[1:-1]
    if token[0] != '"':
        return token
    text = token[1:-1]
    if '"' in text:
        text = "".join(piece[1:-1] for piece in _PIECE.findall(token))
    if "\\" in text:
        text = _ESCAPE.sub(lambda m: {'\\"': '"', "\\\n": ""}.get(m[0], m[0]), text)
    return text


@functools.lru_cache(maxsize=4096)
def _attributes(token: str) -> Label:
    """Parse an attribute list. The result is shared, so it is never changed."""
    label = {}
    for name, value, rest in _PAIR.findall(token, 1, len(token) - 1):
        if rest:
            raise ValueError(f"expected name=value at {rest[:20]!r}")
        if name:
            label[_text_of(name)] = _text_of(value)
    if label.get("label") == "\\N":  # Graphviz's way to write that there is no label
        label["label"] = ""
    if "pos" in label and _POINT.fullmatch(label["pos"]):
        label["pos"] = f"[{label['pos'].rstrip('!')}]"
    return label


def _weight(label: Label) -> int:
    """Count a label's values; long text may hold a vector of many."""
    return len(label) + sum(map(len, label.values())) // 4


def _line_of(text: str, token: int) -> int:
    for match in itertools.islice(_TOKEN.finditer(text), token, None):
        gap = re.compile(_GAP, re.S).match(text, match.start())
        assert gap is not None
        return text.count("\n", 0, min(gap.end(), len(text.rstrip()))) + 1
    return text.count("\n") + 1


class _Parser:
    """Recursive descent over the tokens; each method takes a position and returns the next."""

    def __init__(self, file: File) -> None:
        self.file, self.text = file, _text(file)
        self.tokens: list[str] = [*_TOKEN.findall(self.text), "", ""]
        self.implied = 0

    def error(self, at: int, cause: str) -> ValueError:
        return self.file.error(_line_of(self.text, at), cause)

    def rest(self, at: int) -> str:
        """Return the text from a token on."""
        for match in itertools.islice(_TOKEN.finditer(self.text), at, None):
            return re.sub(rf"\A{_GAP}", "", self.text[match.start() :], flags=re.S)
        return ""

    def unexpected(self, at: int, expected: str) -> ValueError:
        rest = self.rest(at)
        if not rest:
            return self.error(at, f"expected {expected}, but the file ends")
        if not self.tokens[at] and rest.startswith(('"', "[", "<", "/*")):
            return self.error(at, f"{rest[:20]!r} is never closed")
        return self.error(at, f"expected {expected}, not {(self.tokens[at] or rest)[:20]!r}")

    def graph(self, at: int) -> tuple[int, FileGraph]:
        tokens = self.tokens
        self.strict = _KEYWORDS.get(tokens[at]) == "strict"
        at += self.strict
        kind = _KEYWORDS.get(tokens[at])
        if kind not in ("graph", "digraph"):
            raise self.unexpected(at, "'graph' or 'digraph'")
        self.arrow = "->" if kind == "digraph" else "--"
        self.vertices: dict[str, Label] = {}
        self.ends: list[str] = []
        self.edges: list[Label] = []
        self.edge_at: dict[tuple[str, str], int] = {}
        self.subgraphs: dict[str, tuple[dict[str, None], dict[str, Label]]] = {}
        self.places: dict[str, list[int]] = {"vertex": [], "edge": []}
        self.attributes: Label = {}
        at += 1 + self.is_id(at + 1)
        at = self.block(at, {}, {"node": {}, "edge": {}}, 0)
        file, places = self.file, self.places
        graph = FileGraph(
            list(self.vertices),
            list(self.vertices.values()),
            self.ends,
            # An edge's key is its name, which networkx writes for multigraphs.
            [without(edge, "key") for edge in self.edges] if "key" in self.text else self.edges,
            kind == "digraph",
            lambda kind, i: file.place(_line_of(_text(file), places[kind][i])),
            file.source,
            "name" if self.text.startswith("/* Created by igraph") else None,
            {
                name: self.attributes.get(name) for name in ["categorical"]
            },  # DOT's class is a CSS class
        )
        return at + (tokens[at] == ";"), graph

    def is_id(self, at: int) -> bool:
        return self.tokens[at] not in _NOT_IDS and self.tokens[at][0] != "["

    def identifier(self, at: int) -> str:
        if not self.is_id(at):
            raise self.unexpected(at, "a name")
        return _text_of(self.tokens[at])

    def lists(self, at: int) -> tuple[int, Label]:
        label: Label = {}
        while self.tokens[at][:1] == "[":
            try:
                more = _attributes(self.tokens[at])
            except ValueError as fault:
                raise self.error(at, str(fault)) from None
            label = label | more if label else more
            at += 1
        return at, label

    def block(
        self, at: int, members: dict[str, None], defaults: dict[str, Label], depth: int
    ) -> int:
        tokens = self.tokens
        if tokens[at] != "{":
            raise self.unexpected(at, "'{'")
        if depth > MOST_NESTING:
            raise self.error(at, f"subgraphs are nested more than {MOST_NESTING} deep")
        at += 1
        while (token := tokens[at]) != "}":
            if token == ";":
                at += 1
            elif tokens[at + 1] == "=":
                self.attributes[self.identifier(at)] = self.identifier(at + 2)
                at += 3
            elif token in _KEYWORDS and (kind := _KEYWORDS[token]) in ("graph", "node", "edge"):
                if tokens[at + 1][:1] != "[":
                    raise self.unexpected(at + 1, f"'[' after the keyword {token!r}")
                at, label = self.lists(at + 1)
                if kind == "graph":
                    self.attributes |= label
                else:
                    self.imply(at - 1, len(defaults[kind]))
                    defaults[kind] = defaults[kind] | label
            else:
                at = self.statement(at, members, defaults, depth)
        return at + 1

    def imply(self, at: int, count: int) -> None:
        self.implied += count
        if self.implied > (limit := MOST_IMPLIED + 10 * len(self.text)):
            raise self.error(at, f"subgraphs and defaults stand for over {limit:,} edges or values")

    def statement(
        self, at: int, members: dict[str, None], defaults: dict[str, Label], depth: int
    ) -> int:
        start, tokens = at, self.tokens
        at, names = self.operand(at, members, defaults, depth)
        groups = [names]
        while tokens[at] == self.arrow:
            at, names = self.operand(at + 1, members, defaults, depth)
            groups.append(names)
        if tokens[at] in ("--", "->"):
            kind = "digraph" if self.arrow == "->" else "graph"
            raise self.error(at, f"the edges of a {kind} are written {self.arrow}")
        after_subgraph = tokens[at - 1] == "}"
        at, label = self.lists(at)
        if len(groups) == 1:
            for name in names if label and not after_subgraph else ():
                old = self.vertices[name]
                self.imply(start, len(old) + _weight(label))
                self.vertices[name] = old | label if old else label
            return at
        full = defaults["edge"] | label if defaults["edge"] else label
        for tails, heads in itertools.pairwise(groups):
            self.imply(start, len(tails) * len(heads) * (1 + _weight(full)))
            for pair in itertools.product(tails, heads):
                if self.strict and self.merged(pair, label):
                    continue
                self.ends += pair
                self.edges.append(full)
                self.places["edge"].append(start)
        return at

    def merged(self, pair: tuple[str, str], label: Label) -> bool:
        """In a strict graph, a repeated edge is the same edge."""
        key = pair if self.arrow == "->" else (min(pair), max(pair))
        edge = self.edge_at.setdefault(key, len(self.edges))
        if edge < len(self.edges):
            self.edges[edge] = self.edges[edge] | label
        return edge < len(self.edges)

    def operand(
        self, at: int, members: dict[str, None], defaults: dict[str, Label], depth: int
    ) -> tuple[int, Any]:
        """Read a subgraph, or vertices with commas between them; return their names."""
        tokens = self.tokens
        if tokens[at] in _NOT_IDS and (tokens[at] == "{" or tokens[at].lower() == "subgraph"):
            inner: tuple[dict[str, None], dict[str, Label]] = {}, dict(defaults)
            at += tokens[at] != "{"
            if self.is_id(at):
                inner = self.subgraphs.setdefault(self.identifier(at), inner)
                at += 1
            at = self.block(at, *inner, depth + 1)
            self.imply(at - 1, len(inner[0]))
            members |= inner[0]
            return at, list(inner[0])
        names = []
        while True:
            name = tokens[at]
            if name in _NOT_IDS or name[0] in '"<[':
                name = self.identifier(at)
            if name not in self.vertices:
                self.vertices[name] = defaults["node"]
                if defaults["node"]:
                    self.imply(at, _weight(defaults["node"]))
                self.places["vertex"].append(at)
            members[name] = None
            names.append(name)
            at += 1
            while tokens[at] == ":":  # a port only says where an edge is drawn
                self.identifier(at + 1)
                at += 2
            if tokens[at] != ",":
                return at, names
            at += 1


def read_dot(file: File) -> list[FileGraph]:
    """Return each graph of a file."""
    parser = _Parser(file)
    at = 0
    graphs: list[FileGraph] = []
    while not graphs or parser.tokens[at]:
        at, graph = parser.graph(at)
        graphs.append(graph)
    if (parser.text.count("}") > 1 or not parser.text.rstrip().endswith("}")) and parser.rest(at):
        raise parser.unexpected(at, "another graph or the end of the file")
    return graphs
