"""NormalizeText, `link` and `spare link`."""

import csv
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from rapidfuzz import distance
from sklearn.pipeline import make_pipeline

import spare
from spare import NormalizeText, link
from spare.cli import main
from spare.clustering.records import scoring
from spare.datasets import make_people


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({}, "  GARCÍA,\tJose\u0301 ", "garcia jose"),
        ({}, "O’Brien-Łukasz Straße d´Arc", "obrien lukasz strasse darc"),
        ({}, "ＡＢ ﬁn\u00adal\u200bx İz", "ab final x iz"),
        ({}, "ΣΊΣΥΦΟΣ مُحَمَّد", "σισυφοσ محمد"),
        ({}, "कुमार がぎ 한국 C++", "कुमार がぎ 한국 c++"),
        ({"case": False}, "Øst, É", "Ost E"),
        ({"accents": False}, "Jose\u0301", "josé"),
        ({"accents": False, "form": "NFD"}, "é²", "e\u0301²"),
        ({"punctuation": False}, "O'Neil, J.", "o'neil, j."),
        ({"blanks": False}, " a,\tb", " a \tb"),
        ({"sort_words": True}, "García, Ana", "ana garcia"),
    ],
)
def test_text_is_normalised(options, text, expected):
    assert NormalizeText(**options).fit_transform([text, expected]) == [expected, expected]


def test_normalising_is_a_pipeline_step_and_takes_only_text():
    model = make_pipeline(NormalizeText(), spare.KnnClass(k=1))
    model.fit(pd.DataFrame({"name": ["josé", "JUAN"]}), [0, 1])
    assert model.predict(["JOSE", "Juan"]).tolist() == [0, 1]
    for X, message in ([b"a"], "decode"), (["a", None], "Sample 1 is missing"):
        with pytest.raises(ValueError, match=message):
            NormalizeText().transform(X)


PEOPLE = {
    "id": ["007", "2", "3", "4", "5", "6", "=1+1", "8", "9"],
    "name": [
        "José García",
        "JOSE GARCIA",
        "García, José",
        "Li Wei",
        "Li Mei",
        "",
        "",
        "N/A",
        "N/A",
    ],
    "city": ["Málaga", "Malaga", "", "Beijing", "Beijing", "Rome", "Rome", "Oslo", "Oslo"],
}


@pytest.mark.parametrize("form", [dict, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("on", ["name", ["name", "city"], {"name": "indel", "city": "exact"}])
def test_spellings_are_merged_but_not_short_names_or_empty_ones(form, on):
    links = link(form(PEOPLE), on=on)
    assert links.group.tolist() == [0, 0, 0, 1, 2, 3, 4, 5, 6]
    assert links.match.tolist() == [-1, 0, 0] + [-1] * 6


def test_a_gap_neither_joins_strangers_nor_is_guessed():
    table = {"name": ["John Smith"] * 4, "city": [None, "Paris", "Rome", "paris"]}
    links = link(table, on=["name", "city"])
    assert links.group.tolist() == [0, 1, 2, 1]
    assert links.ambiguous.tolist() == [True, False, False, False]
    links = link(
        table, {"n": ["John Smith"] * 2, "c": ["Oslo", "Paris"]}, list(table), other_on=["n", "c"]
    )
    assert links.match.tolist() == [-1, 1, -1, 1]
    assert links.ambiguous.tolist() == [True, False, False, False]


def test_joined_columns_numbers_and_dates():
    A = [{"first": "Ada", "last": "King", "born": "1980-03-12", "zip": 10001.0}]
    B = {"name": ["King Ada"] * 2, "born": ["1980-12-03", "1980/03/12"], "zip": ["10001"] * 2}
    links = link(A, B, [("first", "last"), "born", "zip"], other_on=["name", "born", "zip"])
    assert (links.match.tolist(), links.score.tolist()) == ([1], [1])


def best_scores(A, B, peers, weights, keys, threshold):
    """The rule of the docs, on every pair of rows."""

    def spelled(table):
        forms = NormalizeText(), NormalizeText(sort_words=True)
        columns = [zip(*(f.transform(table[name]) for f in forms), strict=True) for name in peers]
        return [dict(zip(peers, map(set, row), strict=True)) for row in zip(*columns, strict=True)]

    def score(a, b):
        filled = {
            name: max(peer.normalized_similarity(x, y) for x in a[name] for y in b[name])
            for name, peer in peers.items()
            if "" not in a[name] | b[name]
        }
        longer = {key: max(map(len, a[key] | b[key])) for key in keys if key in filled}
        if not any(
            (1 - filled[k]) * n <= (1 - threshold) * (n - 2) + 1e-9 for k, n in longer.items()
        ):
            return np.nan
        mean = sum(w * filled.get(n, threshold) for n, w in zip(peers, weights, strict=True))
        return mean if mean >= threshold - 1e-9 else np.nan

    others = spelled(B)
    return np.array([[score(a, b) for b in others] for a in spelled(A)])


@pytest.mark.parametrize(
    ("measure", "peer", "keys"),
    [(None, distance.OSA, ["name"]), ("jaro-winkler", distance.JaroWinkler, ["name", "city"])],
)
def test_link_equals_the_full_comparison(measure, peer, keys, monkeypatch):
    monkeypatch.setattr(scoring, "_PAIRS_AT_ONCE", 50)
    given, family = ["Anna", "Hanna", "Ana"], [f"{a}{b}son" for a in "BKLM" for b in ("er", "arl")]
    A, B = make_people(150, typos=0.4, gaps=0.3, given=given, family=family, cities=family)
    scores = best_scores(A, B, {"name": peer, "city": distance.OSA}, [0.75, 0.25], keys, 0.8)
    links = link(A, B, {"name": measure, "city": None}, weights=[3, 1], keys=keys, threshold=0.8)
    best, rows = np.fmax.reduce(scores, axis=1), np.flatnonzero(links.match >= 0)
    assert np.array_equal((links.match >= 0) | links.ambiguous, ~np.isnan(best))
    assert len(rows) > 50
    assert np.allclose([links.score[rows], scores[rows, links.match[rows]]], best[rows])


@pytest.mark.parametrize("on", [["name", "city"], ["city", "name"]])
def test_defaults_reach_an_f1_of_95_percent_on_generated_people(on):
    A, B = make_people(3000, seed=11)
    match = link(A, B, on).match
    right = ((match >= 0) & (np.array(B["person"])[match] == A["person"])).sum()
    assert 2 * right / ((match >= 0).sum() + 1500) >= 0.95
    both = {name: A[name] + B[name] for name in A}
    match = link(both, on=on).match
    right = ((match >= 0) & (np.array(both["person"])[match] == both["person"])).sum()
    assert 2 * right / ((match >= 0).sum() + 1500) >= 0.95


def test_empty_tables_and_many_copies():
    assert link([]).match.size == link([], ["a"]).match.size == 0
    assert link(["a", None], []).match.tolist() == link([None, ""]).match.tolist() == [-1, -1]
    assert not link(["same name"] * 20_000).group.any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name the columns"),
        ({"on": "nam"}, "no column 'nam'"),
        ({"on": {"name": "hamming"}}, "no measure for linking"),
        ({"on": {"name": spare.Hamming()}}, "no measure for linking"),
        ({"on": "name", "threshold": 85}, "at most 1"),
        ({"on": "name", "weights": [1, 2]}, "one per column"),
        ({"on": "name", "keys": "city"}, "among the compared"),
    ],
)
def test_bad_arguments_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        link(PEOPLE, **options)


@pytest.fixture
def people(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(PEOPLE).to_csv("a.csv", index=False)
    (tmp_path / "b.csv").write_text("first;last;note\nJsoe;Garcia;@home\nLi;Na;x\n")


def written():
    with open("out.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_deduplicates_and_keeps_the_users_rows(people, capsys):
    assert main(["link", "a.csv", "--on", "name,city", "--out", "out.csv"]) == 0
    assert "García, José" in capsys.readouterr().out
    rows = written()
    assert [row["id"] for row in rows] == [id.replace("=", "'=") for id in PEOPLE["id"]]
    assert [row["name"] for row in rows] == PEOPLE["name"]
    assert [row["group"] for row in rows[:4]] == ["0", "0", "0", "1"]
    assert [rows[2][name] for name in ("match_id", "link_line", "link_score")] == [
        "007",
        "2",
        "0.9333",
    ]


def test_the_command_links_two_tables(people, capsys):
    command = "link a.csv b.csv --on Name:levenshtein --other-on first+last --threshold 0.75"
    assert main([*command.split(), "--out", "out.csv", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [(match["line"], match["match_line"]) for match in result["matches"]] == [
        (2, 2),
        (3, 2),
        (4, 2),
    ]
    assert [row["match_note"] for row in written()] == ["'@home"] * 3 + [""] * 6


def test_the_command_takes_a_name_a_line(people, tmp_path):
    (tmp_path / "names.txt").write_text("\n".join(PEOPLE["name"][:5]), "utf-8")
    assert main(["link", "names.txt", "--out", "out.csv"]) == 0
    assert [row["group"] for row in written()] == ["0", "0", "0", "1", "2"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("a.csv", "with --on"),
        ("a.csv b.csv --on name", "b.csv"),
        ("a.csv --on name:soundex", "no measure for linking"),
        ("a.csv --on name --keys city", "--keys"),
        ("a.csv --on name --out a.csv", "is an input"),
    ],
)
def test_the_command_explains_mistakes(people, capsys, command, message):
    assert main(["link", *command.split()]) == 2
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1
