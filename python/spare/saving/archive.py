"""`save` and `load`."""

import json
import os
import zipfile
from typing import Any

from ..execution.writing import replacing
from ..io.files import open_zip, read_member
from .state import Decoder, Encoder, NotSavable, UnknownClass

FORMAT_VERSION = 1

_STATE, _ARRAYS = "spare.json", "arrays.bin"
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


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


def load(path: str | os.PathLike[str]) -> Any:
    """Read what `save` wrote. Loading runs no code from the file.

    Raises
    ------
    ValueError
        If the file is damaged, is not a saved model, or comes from a newer version.
    """
    name = os.path.expanduser(path)
    with open_zip(name, "a saved model") as archive:
        if not {_STATE, _ARRAYS} <= set(archive.namelist()):
            raise ValueError(f"{name}: damaged, or not a saved model")
        text, buffer = (read_member(archive, archive.getinfo(n)) for n in (_STATE, _ARRAYS))
    try:
        document = json.loads(text)
        version = document["format_version"]
        if version == FORMAT_VERSION:
            return Decoder(buffer).decode(document["model"])
    except UnknownClass as error:
        raise ValueError(
            f"{name}: holds a {error!s:.80}, which this version of SPARE does not load"
        ) from None
    except _MALFORMED as error:
        raise ValueError(f"{name}: a damaged model ({error!s:.200})") from None
    raise ValueError(
        f"{name}: has format version {version!r:.20}, and this SPARE reads version "
        f"{FORMAT_VERSION}; upgrade the package spare-ml"
    )
