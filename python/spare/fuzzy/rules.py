"""Reads rules such as "if food is good and wait is not long then tip is high with 0.8"."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .blocks import HEDGES

type Variables = Mapping[str, Mapping[str, Any]]
type Named = tuple[str, str]
"""A variable and one of its terms."""


@dataclass
class Rule:
    """It holds as far as one of its alternatives does, each a list of hedged terms."""

    alternatives: list[list[tuple[Named, str]]]
    targets: list[Named]
    weight: float


def parse_rules(texts: Any, inputs: Variables, outputs: Variables) -> list[Rule]:
    """Read a list of rules."""
    if not (isinstance(texts, list | tuple) and texts and all(isinstance(t, str) for t in texts)):
        raise ValueError("rules must be a list of texts such as 'if x is low then y is high'")
    return [_parse(text, inputs, outputs) for text in texts]


def _parse(text: str, inputs: Variables, outputs: Variables) -> Rule:
    """`and` binds more tightly than `or`."""
    words = _Words(text)
    words.keyword("if")
    rule, joiner = Rule([], [], 1), "or"
    while joiner != "then":
        if joiner == "or":
            rule.alternatives.append([])
        variable = words.name(inputs)
        words.keyword("is")
        terms = inputs[variable]
        hedged = {f"{hedge} {term}": (term, hedge) for hedge in HEDGES if hedge for term in terms}
        readings = hedged | {term: (term, "") for term in terms}
        term, hedge = readings[words.name(readings, shown=terms)]
        rule.alternatives[-1].append(((variable, term), hedge))
        joiner = words.keyword("and", "or", "then")
    while joiner in ("then", "and"):
        variable = words.name(outputs)
        words.keyword("is")
        rule.targets.append((variable, words.name(outputs[variable])))
        joiner = words.keyword("and", "with") if words.rest else ""
    if joiner == "with":
        rule.weight = words.weight()
    return rule


class _Words:
    def __init__(self, text: str) -> None:
        self._text = text
        self.rest = text.split()

    def _expected(self, what: Any) -> ValueError:
        found = repr(" ".join(self.rest)) if self.rest else "the end"
        return ValueError(f"In the rule {self._text!r}: expected {what}, but found {found}")

    def keyword(self, *keywords: str) -> str:
        """Take one of these words, in any letter case."""
        if not self.rest or self.rest[0].lower() not in keywords:
            raise self._expected(" or ".join(map(repr, keywords)))
        return self.rest.pop(0).lower()

    def name(self, names: Iterable[str], shown: Iterable[str] = ()) -> str:
        """Take the longest of these names that comes next; a name may have several words."""
        matches = [name for name in names if name.split() == self.rest[: len(name.split())]]
        if not matches:
            raise self._expected(f"one of {list(shown or names)}")
        name = max(matches, key=lambda name: len(name.split()))
        del self.rest[: len(name.split())]
        return name

    def weight(self) -> float:
        """Take all that is left as a weight."""
        try:
            weight = float(" ".join(self.rest))
        except ValueError:
            weight = -1
        if not 0 <= weight <= 1:
            raise self._expected("a weight from 0 to 1")
        return weight
