"""Transformers of strings."""

from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin

from .._saved import Saved
from ..data.intake import as_strings
from ..data.text import normalizer


class NormalizeText(TransformerMixin, Saved, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Bring different spellings of the same text to one, before a measure compares them.

    It takes strings, or a table's one column of them, and returns a list. It learns nothing.

    Parameters
    ----------
    case : bool, default=True
        Fold the letter case.
    accents : bool, default=True
        Remove accents, Hebrew points and Arabic vowel signs, and spell ø, ł, æ, ß and the like in
        plain letters. Marks that spell different words, as in Devanagari and kana, stay.
    sort_words : bool, default=False
        Sort the words, with one space between them.
    punctuation : bool, default=True
        Remove apostrophes, and turn other punctuation into spaces.
    blanks : bool, default=True
        Leave one space between words, none at the ends, and no invisible characters.
    form : {"NFKC", "NFC", "NFKD", "NFD"}, default="NFKC"
        The Unicode form. Those with a K also unify ligatures, full-width letters and superscripts.

    Examples
    --------
    >>> NormalizeText(sort_words=True).transform(["José García", "GARCIA,  Jose"])
    ['garcia jose', 'garcia jose']
    """

    def __init__(
        self,
        case: bool = True,
        accents: bool = True,
        sort_words: bool = False,
        punctuation: bool = True,
        blanks: bool = True,
        form: str = "NFKC",
    ) -> None:
        self.case = case
        self.accents = accents
        self.sort_words = sort_words
        self.punctuation = punctuation
        self.blanks = blanks
        self.form = form

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the strings X; return self."""
        normalizer(**self.get_params())
        _texts(X)
        return self

    def transform(self, X: Any) -> list[str]:
        """Return the normalised strings."""
        return list(map(normalizer(**self.get_params()), _texts(X)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


def _texts(X: Any) -> list[str]:
    texts = as_strings(X)
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            remedy = "decode it" if isinstance(text, bytes) else "give one column of strings"
            raise ValueError(f"Sample {i} is {text!r:.60}, which is not text: {remedy}")
    return texts
