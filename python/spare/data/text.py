"""One spelling for text that people write in several ways."""

import functools
import unicodedata
from collections.abc import Callable
from typing import Any

from .._parameters import flag

_FORMS = ("NFC", "NFD", "NFKC", "NFKD")

# Marks that writers often leave out: accents, Hebrew points and Arabic vowel signs. The marks of
# other scripts, such as Devanagari's vowels and the voicing of kana, spell different words.
_OPTIONAL_MARKS = (
    range(0x0300, 0x0370),
    range(0x0591, 0x05C8),
    range(0x064B, 0x0660),
    range(0x1AB0, 0x1B00),
    range(0x1DC0, 0x1E00),
    range(0xFE20, 0xFE30),
)
# Latin letters that Unicode does not decompose.
_PLAIN_LETTERS = dict(zip("øØłŁđĐðÐħĦıŧŦ", "oOlLdDdDhHitT", strict=True)) | {
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "þ": "th",
    "Þ": "TH",
    "ß": "ss",
    "ẞ": "SS",
}
_APOSTROPHES = "'’‘`´ʼʻ"
_ZERO_WIDTH_SPACE = "\u200b"


class _Replacements(dict[int, str]):
    """A table for `str.translate`, which works out each character when it first meets it."""

    def __init__(self, accents: bool, punctuation: bool, blanks: bool) -> None:
        self._accents, self._punctuation, self._blanks = accents, punctuation, blanks

    def __missing__(self, point: int) -> str:
        return self.setdefault(point, self._replacement(chr(point)))

    def _replacement(self, character: str) -> str:
        category = unicodedata.category(character)
        if self._accents and character in _PLAIN_LETTERS:
            return _PLAIN_LETTERS[character]
        if self._accents and category == "Mn" and any(ord(character) in r for r in _OPTIONAL_MARKS):
            return ""
        if self._punctuation and category.startswith("P"):
            return " "
        if self._blanks and category in ("Cc", "Cf"):
            return " " if character.isspace() or character == _ZERO_WIDTH_SPACE else ""
        return character


def normalizer(
    case: Any = True,
    accents: Any = True,
    sort_words: Any = False,
    punctuation: Any = True,
    blanks: Any = True,
    form: Any = "NFKC",
) -> Callable[[str], str]:
    """Return the function that `NormalizeText` applies to each string."""
    case, accents = flag("case", case), flag("accents", accents)
    sort_words, blanks = flag("sort_words", sort_words), flag("blanks", blanks)
    punctuation = flag("punctuation", punctuation)
    if form not in _FORMS:
        raise ValueError(f"form must be one of {list(_FORMS)}, not {form!r}")
    decompose = functools.partial(unicodedata.normalize, form[:-1] + "D")
    replacements = _Replacements(accents, punctuation, blanks)
    apostrophes = dict.fromkeys(map(ord, _APOSTROPHES * punctuation))
    replacements.update(dict.fromkeys(apostrophes, ""))

    def normalize(text: str) -> str:
        if text.isascii():
            text = (text.lower() if case else text).translate(replacements)
        else:
            # Apostrophes go first, since decomposing turns an acute accent into a blank.
            text = decompose(text.translate(apostrophes))
            text = (decompose(text.casefold()) if case else text).translate(replacements)
            text = unicodedata.normalize(form, text)
        if sort_words:
            return " ".join(sorted(text.split()))
        return " ".join(text.split()) if blanks else text

    return normalize
