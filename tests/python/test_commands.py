import subprocess
import sys

import matplotlib.image
import numpy as np
import pytest

import spare


def write_letters(folder, count, split):
    """A folder of DOT files with a subfolder per class."""
    for i, (g, letter) in enumerate(
        zip(*spare.datasets.make_letters(count, split=split), strict=True)
    ):
        x, y = g.vertex_attrs["x"], g.vertex_attrs["y"]
        lines = [f"{v} [x={x[v]:.3f}, y={y[v]:.3f}]" for v in g.vertices]
        lines += [f"{a} -- {b}" for a, b in g.edges]
        (folder / letter).mkdir(parents=True, exist_ok=True)
        (folder / letter / f"{i}.dot").write_text("graph {\n" + "\n".join(lines) + "\n}\n")
    return folder


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    root = tmp_path_factory.mktemp("letters")
    return [write_letters(root / name, 90, i) for i, name in enumerate(["train", "valid", "test"])]


@pytest.fixture
def series(tmp_path):
    rng = np.random.default_rng(0)
    rows = [(i % 2, rng.normal(5 * (i % 2), 1, 8 + i % 3)) for i in range(24)]
    body = "".join(f"{','.join(map(str, values))}:c{label}\n" for label, values in rows)
    path = tmp_path / "series.ts"
    path.write_text(f"@problemName two\n@classLabel true c0 c1\n@data\n{body}")
    return path


def is_picture(path):
    return matplotlib.image.imread(path).std() > 0.05


def test_a_folder_of_graphs_becomes_a_model_that_a_new_process_uses(cli, letters, tmp_path):
    train, valid, test = letters
    model = tmp_path / "letters.spare"
    arguments = "--train", train, "--valid", valid, "--test", test, "--measure", "coverage"
    result = cli("classify", *arguments, "--set", "vertex_weight=2", "--save", model)
    assert result["test_accuracy"] > 0.85
    assert "tuned_on_validation_accuracy" in result
    assert spare.load(model).measure.vertex_weight == 2
    command = [sys.executable, "-m", "spare", "predict", model, test]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert f"{result['test_accuracy']:.4g}" in printed


def test_classify_searches_everything_without_a_measure(cli, series):
    result = cli("classify", "--train", series)
    assert result["tuned_on_cross_validation_accuracy"] == result["leaderboard"][0]["score"] == 1


def test_nested_cross_validation_is_not_fooled_by_random_classes(cli, tmp_path):
    rng = np.random.default_rng(0)
    rows = "".join(f"{a},{b},{'xy'[i % 2]}\n" for i, (a, b) in enumerate(rng.random((120, 2))))
    (tmp_path / "noise.csv").write_text("a,b,class\n" + rows)
    result = cli("classify", "--train", tmp_path / "noise.csv", "--cv", 4, "--measure", "minkowski")
    assert len(result["fold_accuracies"]) == 4
    assert result["cv_accuracy"] == pytest.approx(0.5, abs=0.12)


def test_tables_are_matched_by_the_names_of_their_columns(cli, tmp_path):
    train, turned, other, model = (tmp_path / n for n in ("a.csv", "b.csv", "c.csv", "model"))
    train.write_text("u,v,class\n" + "0,9,p\n9,0,q\n" * 5)
    turned.write_text("class,V,u\np,9,0\nq,0,9\n")
    other.write_text("u,w\n0,9\n")
    arguments = "--train", train, "--test", turned, "--measure", "euclidean", "--save", model
    assert cli("classify", *arguments)["test_accuracy"] == 1
    assert cli("predict", model, turned)["accuracy"] == 1
    assert "'v'" in cli("predict", model, other, fails=True)


def test_test_samples_from_the_training_files_are_refused(cli, letters, series):
    assert "90 test samples" in cli(
        "classify", "--train", letters[0], "--test", letters[0], fails=True
    )
    assert "24 test samples" in cli("classify", "--train", series, "--test", series, fails=True)


def test_mistakes_end_with_one_line(cli, letters, series):
    for arguments, message in [
        (["classify"], "required"),
        (["classify", "--train", "nowhere"], "nowhere"),
        (["classify", "--iam", "aids"], "--root"),
        (["classify", "--train", series, "--measure", "coverage"], "not a graph"),
        (["classify", "--train", letters[0], "--measure", "dtw"], "not a series"),
        (["classify", "--train", series, "--measure", "dtw", "--set", "windw=1"], "windw"),
        (["classify", "--train", series, "--cv", 1], "at least 2"),
        (["classify", "--train", series, "--save", series], series.name),
        (["cluster", series, "-k", 99], "k=99"),
        (["cluster", series, "--radius", -1], "radius"),
    ]:
        assert message in cli(*arguments, fails=True)


@pytest.mark.parametrize("how", [("-k", 2), ("--theta", 80), ("--radius", 40)])
def test_cluster_finds_the_classes(cli, series, how):
    result = cli("cluster", series, *how)
    assert (result["clusters"], result["adjusted_rand_index"]) == (2, 1)


def test_cluster_groups_near_duplicates_and_keeps_text_as_text(cli, tmp_path):
    (tmp_path / "names.txt").write_text("anna\n=1+1\nana\n=1+2\njohn\n")
    result = cli("cluster", tmp_path / "names.txt", "--radius", 1, "--out", tmp_path / "out.csv")
    assert result["labels"] == [0, 1, 0, 1, 2]
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert len(lines) == 6
    assert not any(line.lstrip('"').startswith("=") for line in lines)


def test_info_describes_data_and_the_installation(cli, letters):
    assert cli("info")["simd"] in ("baseline", "avx2", "avx512")
    described = cli("info", letters[0])
    assert (described["samples"], len(described["classes"])) == (90, 15)
    assert [row["name"] for row in described["attributes"]] == ["x", "y"]


def test_demo_classifies_and_draws(cli, tmp_path):
    result = cli("demo", "--count", 150, "--picture", tmp_path / "demo.png")
    assert result["test_accuracy"] > 0.8
    assert is_picture(tmp_path / "demo.png")


@pytest.mark.parametrize(
    ("experiment", "table"),
    [("minsod", "quality"), ("graphs", "mean_test_accuracy"), ("coverage", "times")],
)
def test_the_experiments_run(cli, tmp_path, experiment, table):
    result = cli("reproduce", experiment, "--quick", "--picture", tmp_path / "figure.png")
    assert len(result[table]) >= 2
    assert is_picture(tmp_path / "figure.png")
