"""The conventions of the IAM Graph Database."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..data.graph import GraphSet
from ..io import read
from ..io.graph_files import SPLITS

IAM_SETS = (
    "letter-low",
    "letter-med",
    "letter-high",
    "aids",
    "fingerprint",
    "coil-del",
    "coil-rag",
    "grec",
    "mutagenicity",
    "protein",
    "web",
)

type Split = tuple[GraphSet, Any]


def load_iam(name: str, root: str | os.PathLike[str]) -> tuple[Split, Split, Split]:
    """Read one set of the IAM Graph Database (Riesen and Bunke, 2008) from your copy of it.

    Test graphs that are also training or validation graphs are dropped, since the public AIDS
    test list names all of them. Fingerprint has four classes: tented arch counts as arch.

    Parameters
    ----------
    name : str
        letter-low, letter-med, letter-high, aids, fingerprint, coil-del, coil-rag, grec,
        mutagenicity, protein or web, in any letter case.
    root : path
        The folder of the collection, or of the one set. The splits are CXL lists, or folders
        called Training, Validation and Test.

    Returns
    -------
    train, valid, test : tuple of (GraphSet, array of str)
    """
    key = next((known for known in IAM_SETS if _plain(known) == _plain(str(name))), None)
    if key is None:
        raise ValueError(f"{name!r} is not an IAM set; choose from {', '.join(IAM_SETS)}")
    splits = []
    for path in _find_splits(key, Path(root).expanduser()):
        X, y = read(path)
        if y is None:
            raise ValueError(f"{path}: the graphs have no classes")
        if key == "fingerprint":
            y = np.array([label[0].upper().replace("T", "A") for label in y.tolist()])
        splits.append((X, y))
    train, valid, (X, y) = splits
    seen = {*train[0].sources, *valid[0].sources}
    fresh = np.array([source not in seen for source in X.sources])
    if key != "aids" and not fresh.all():
        dropped = f"Dropped {(~fresh).sum()} test graphs that are training or validation graphs"
        warnings.warn(dropped, stacklevel=2)
    return train, valid, (X, y) if fresh.all() else (X[fresh], y[fresh])


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _children(folders: Iterable[Path], *names: str) -> list[Path]:
    wanted = set(map(_plain, names))
    return [
        folder / name
        for folder in folders
        if folder.is_dir()
        for name in sorted(os.listdir(folder))
        if name[:1].lower() in {word[0] for word in wanted} and _plain(name) in wanted
    ]


def _find_splits(key: str, root: Path) -> list[Path]:
    if not root.is_dir():
        raise ValueError(f"{root} is not a folder")
    homes = _children([root], key)
    if key.startswith("letter"):
        homes += _children([root, *_children([root], "letter")], key.partition("-")[2])
    # The root counts as the set's own folder only by its name: it could hold any other set.
    parts = [part for part in root.resolve().parts[-3:] if part.lower() != "data"]
    if _plain(key) in (_plain("".join(parts[-1:])), _plain("".join(parts[-2:]))):
        homes.append(root)
    for home in [*homes, *_children(homes, "data")]:
        found = [
            _children([home], *(f"{word}.cxl" for word in words)) or _children([home], *words)
            for words in SPLITS.values()
        ]
        if all(found):
            return [paths[0] for paths in found]
    if homes:
        raise ValueError(
            f"{homes[0]}: expected train.cxl, valid.cxl and test.cxl, or the folders Training, "
            "Validation and Test"
        )
    raise ValueError(f"{root}: holds no folder for the IAM set {key}")
