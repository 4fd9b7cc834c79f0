import csv

import pytest

PEOPLE = """\
id,name,age,city,cluster
007,=cmd(),21,Rome,a
008,Ann Lee,70,Oslo,b
009,"Bo, Jr.",NA,Rome,c
010,Cy,72,Oslo,d
011,Di,20.50,Rome,e
012,Ed,71,Oslo,f
"""


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    return tmp_path / "people.csv", "--columns", "age,city"


@pytest.mark.parametrize(
    ("options", "method"),
    [
        (("-k", 2), "kmedoids"),
        (("-k", 2, "--method", "kmeans"), "kmeans"),
        (("-k", 2, "--linkage", "complete"), "agglomerative"),
        (("--method", "agglomerative", "--radius", 1.2), "agglomerative"),
        (("--radius", 1, "--min-samples", 2), "dbscan"),
        (("--theta", 1.2), "bsas"),
    ],
)
def test_each_method_clusters_a_mixed_table_and_saves(cli, people, tmp_path, options, method):
    result = cli("cluster", *people, *options, "--save", tmp_path / "model")
    assert result["method"] == method
    assert result["labels"] in ([0, 1] * 3, [1, 0] * 3)
    (tmp_path / "new.csv").write_text("city,age\nOslo,70\nRome,21\n")
    found = cli("predict", tmp_path / "model", tmp_path / "new.csv")["predictions"]
    assert [row["prediction"] for row in found] == result["labels"][1:3]


def test_the_output_keeps_the_users_rows_as_text(cli, people, tmp_path):
    result = cli("cluster", *people, "--out", tmp_path / "out.csv")
    header, *rows = csv.reader(PEOPLE.replace("=", "'=").splitlines())
    labelled = [[*row, str(label)] for row, label in zip(rows, result["labels"], strict=True)]
    written = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert list(written) == [[*header, "new_cluster"], *labelled]
    assert "012" in [group["medoid"] for group in result["groups"]]


def test_vectors_get_kmeans_and_a_picture(cli, tmp_path):
    rows = [f"{i % 3 * 9 + i / 50},{i % 5 / 9},{'abc'[i % 3]}" for i in range(30)]
    (tmp_path / "points.csv").write_text("\n".join(["x,y,class", *rows]))
    result = cli("cluster", tmp_path / "points.csv", "--plot", tmp_path / "plot.svg")
    assert (result["method"], result["clusters"], result["adjusted_rand_index"]) == ("kmeans", 3, 1)
    assert "Best at k = 3" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--method", "dbscan", "-k", 2), "dbscan does not take --k"),
        (("--theta", 1, "--linkage", "ward"), "No method takes"),
        (("--method", "bsas"), "needs --theta"),
        (("--method", "components", "--radius", "auto"), "Only dbscan"),
        (("--linkage", "nearest"), "linkage must be"),
        (("-k", 7), "k=7"),
        (("-k", "many"), "many"),
    ],
)
def test_options_that_do_not_go_together_are_refused(cli, people, options, message):
    assert message in cli("cluster", *people, *options, fails=True)


def test_a_missing_name_is_not_clustered_as_an_empty_one(cli, tmp_path):
    (tmp_path / "names.csv").write_text("id,name\n1,Li Wei\n2,\n3,Li Mei\n4,\n")
    arguments = tmp_path / "names.csv", "--columns", "name", "--radius", 2
    assert "sample 2 is missing" in cli("cluster", *arguments, fails=True)


def test_text_is_normalised_on_request_and_written_as_it_was(cli, tmp_path):
    names = ["José García", "Li Wei", "JOSE GARCIA", "García, José", "wei li"]
    (tmp_path / "names.txt").write_text("\n".join(names), "utf-8")
    options = "--normalize-text", "--save", tmp_path / "model", "--out", tmp_path / "out.csv"
    result = cli("cluster", tmp_path / "names.txt", *options)
    assert result["labels"] in ([0, 1, 0, 0, 1], [1, 0, 1, 1, 0])
    assert result["inertia"] == 0
    assert "García, José" in (tmp_path / "out.csv").read_text("utf-8")
    found = cli("predict", tmp_path / "model", tmp_path / "names.txt")["predictions"]
    assert [row["prediction"] for row in found] == result["labels"]
