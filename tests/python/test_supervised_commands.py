"""spare classify, regress and predict, beyond their plainest use."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import spare


def visits(path, count, seed):
    """A mixed table whose outcome follows its dose."""
    rng = np.random.default_rng(seed)
    dose, ward = rng.normal(size=count).round(3), rng.choice(["east", "west"], count)
    outcome = np.where(dose + rng.normal(0, 0.6, count) > 0, "yes", "no")
    table = pd.DataFrame({"ward": ward, "dose": dose, "outcome": outcome})
    table.to_csv(path, index=False)
    return table


def test_classify_reports_each_class_and_predict_gives_its_probabilities(cli, tmp_path):
    train, test, model, out = (tmp_path / name for name in ("a.csv", "b.csv", "model", "out.csv"))
    _, table = visits(train, 80, 0), visits(test, 50, 1)
    reading = "--class-column", "outcome"
    options = "--budget", 1, "--jobs", 1, "--scoring", "f1", "--positive", "no", *reading
    result = cli("classify", "--train", train, "--test", test, "--save", model, *options)
    cli("predict", model, test, "--probabilities", "--out", out, *reading)
    rows = pd.read_csv(out)
    assert np.allclose(rows[["p(no)", "p(yes)"]], spare.load(model).predict_proba(table))
    assert ((rows["p(yes)"] > 0.5) == (rows.prediction == "yes")).all()
    report = metrics.classification_report(table.outcome, rows.prediction, output_dict=True)
    assert result["test_f1"] == pytest.approx(report["no"]["f1-score"])
    assert result["test_accuracy"] == pytest.approx(report["accuracy"])
    assert [row["class"] for row in result["classes"]] == ["no", "yes"]
    for row in result["classes"]:
        theirs = report[row["class"]]
        assert (row["samples"], row["recall"]) == (theirs["support"], theirs["recall"])


@pytest.mark.parametrize("search", [("--budget", 0.5), ("--measure", "euclidean", "--budget", 1)])
def test_groups_stay_whole_and_are_no_feature(cli, tmp_path, search):
    patient = np.arange(100) // 5
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2))[patient], columns=["a", "b"])
    table["class"] = np.array(["p", "q"])[patient % 2]
    plain, grouped, groups = tmp_path / "plain.csv", tmp_path / "grouped.csv", tmp_path / "groups"
    table.to_csv(plain, index=False)
    table.assign(patient=patient + 1000 * (patient % 2)).to_csv(grouped, index=False)
    groups.write_text("".join(f"{group}\n" for group in patient))
    score = "tuned_on_cross_validation_accuracy"
    assert cli("classify", "--train", plain, *search)[score] > 0.9
    for path, given in (plain, groups), (grouped, "patient"):
        result = cli("classify", "--train", path, "--groups", given, *search)
        assert result[score] < 0.85
        right = sum(row["recall"] * row["samples"] for row in result["classes"])
        assert right == pytest.approx(100 * result[score])


def test_regress_finds_a_model_that_predict_uses(cli, tmp_path):
    train, test, model = (tmp_path / name for name in ("a.csv", "b.csv", "model"))
    for seed, path in enumerate([train, test]):
        table = visits(path, 60, seed)
        table.assign(outcome=3 * table.dose + (table.ward == "east")).to_csv(path, index=False)
    options = "--train", train, "--class-column", "outcome"
    result = cli("regress", *options, "--test", test, "--save", model, "--budget", 1)
    assert result["test_r2"] > 0.85
    again = cli("predict", model, test, "--class-column", "outcome")
    assert again["mean_absolute_error"] == pytest.approx(result["test_mean_absolute_error"])
    nested = cli("regress", *options, "--cv", 2, "--measure", "attributes", "--budget", 0.1)
    assert nested["cv_r2"] == pytest.approx(np.mean(nested["fold_scores"]))


def test_predict_rounds_no_class(cli, tmp_path):
    spare.save(spare.KnnClass(k=1).fit([[0], [9]], [2**53, 2**53 + 1]), tmp_path / "model")
    (tmp_path / "a.csv").write_text(f"x,class\n0,{2**53 + 1}\n9,{2**53 + 1}\n")
    assert cli("predict", tmp_path / "model", tmp_path / "a.csv")["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("classify", ["--scoring", "acuracy"], "must be one of accuracy"),
        ("classify", ["--budget", "0"], "positive number"),
        ("classify", ["--groups", "doctor"], "doctor"),
        ("classify", ["--groups", "outcome"], "the column to predict"),
        ("classify", ["--scoring", "f1", "--positive", "maybe"], "'no' or 'yes'"),
        ("regress", [], "use spare classify"),
    ],
)
def test_a_mistake_ends_with_one_line(cli, tmp_path, command, options, message):
    visits(tmp_path / "a.csv", 20, 0)
    given = "--train", tmp_path / "a.csv", "--class-column", "outcome", *options
    assert message in cli(command, *given, fails=True)
