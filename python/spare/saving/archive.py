"""`save` and `load`."""

import json
import os
import pickle
import struct
import zipfile
from typing import IO, Any

from .._saved_classes import UnknownClass
from ..execution.writing import replacing
from ..io.files import open_zip, read_member
from .decoding import Decoder
from .encoding import Encoder, NotSavable
lazy from .format1.files import read_format1
lazy from .format1.pickles import read_pickle

FORMAT_VERSION = 2

_STATE, _ARRAYS = "spare.json", "arrays.bin"
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a measure, an estimator or a set of samples to a file, as data.

    An earlier file of that name stays whole until the new one is complete.

    Parameters
    ----------
    model : object
        Any object of this library, fitted or not; a scikit-learn `Pipeline` of them, its scalers
        and a few of its other steps; or a list, tuple or dictionary of those and of arrays.
    path : path

    Raises
    ------
    ValueError
        If the model holds a Python callable or a foreign object, which the message names.
        Pickle takes those.

    Examples
    --------
    >>> import tempfile, spare
    >>> model = spare.KnnClass(k=1).fit(["cat", "horse"], [0, 1])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(model, f"{folder}/words.spare")
    ...     load(f"{folder}/words.spare").predict(["house"])
    array([1])
    """
    encoder = Encoder()
    try:
        document = {"format_version": FORMAT_VERSION, "model": encoder.encode(model)}
    except NotSavable as error:
        place = ".".join([type(model).__name__, *reversed(error.path)])
        raise ValueError(
            f"Cannot save {place}: it holds {error}, and a saved model is only data. "
            "Use pickle for this model"
        ) from None
    text = json.dumps(document, separators=(",", ":"))
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_STATE), text)
        with archive.open(zipfile.ZipInfo(_ARRAYS), "w", force_zip64=True) as member:
            for buffer in encoder.buffers:
                member.write(buffer)


def load(path: str | os.PathLike[str], allow_pickle: bool = False) -> Any:
    """Read what `save` wrote, in this version or an earlier one.

    Parameters
    ----------
    path : path
    allow_pickle : bool, default=False
        Also read a pickle, even one of an earlier version, which `pickle.load` cannot. A pickle
        can run any code, so allow only those that you trust. Other files never run code.

    Raises
    ------
    ValueError
        If the file is damaged, is not a saved model, or comes from a newer version.
    """
    name = os.path.expanduser(path)
    if os.path.isfile(name):
        with open(name, "rb") as stream:
            start = stream.peek(2)[:2]
            if allow_pickle and start != b"PK":
                return _unpickled(name, stream)
        if start[:1] == pickle.PROTO:
            raise ValueError(
                f"{name}: not a saved model but a pickle, which can run code. If you trust it, "
                "read it with spare.load(path, allow_pickle=True), and then use spare.save"
            )
    with open_zip(name, "a saved model") as archive:
        if not {_STATE, _ARRAYS} <= set(archive.namelist()):
            raise ValueError(f"{name}: damaged, or not a saved model")
        text, buffer = (read_member(archive, archive.getinfo(n)) for n in (_STATE, _ARRAYS))
    try:
        document = json.loads(text)
        version = document["format_version"]
        if version == FORMAT_VERSION:
            return Decoder(buffer).decode(document["model"])
        if version == 1:
            return read_format1(document["model"], buffer)
    except UnknownClass as error:
        raise ValueError(f"{name}: {error}") from None
    except _MALFORMED as error:
        raise ValueError(f"{name}: damaged, or from a newer version ({error!s:.200})") from None
    raise ValueError(
        f"{name}: has format version {version!r:.20}, and this SPARE reads up to version "
        f"{FORMAT_VERSION}; upgrade the package spare-ml"
    )


def _unpickled(name: str, stream: IO[bytes]) -> Any:
    try:
        return read_pickle(stream)
    except (pickle.UnpicklingError, EOFError, LookupError, struct.error) as error:
        raise ValueError(f"{name}: neither a saved model nor a whole pickle ({error})") from None
