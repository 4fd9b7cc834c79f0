import numpy as np
import pytest
from sklearn.base import clone
from support import assert_close

from spare import Attributes, Delta, Euclidean, Graph, GraphCoverage, Levenshtein, RBFKernel

LABELS = [{"x": 0.0, "kind": "a"}, {"x": 3.0, "kind": "b"}, {"kind": "a"}, {}]


def test_parts_combine_as_a_weighted_root_of_squares():
    measure = Attributes({"x": Euclidean(), "kind": Delta()}, weights=[1, 16], missing=2)
    squares = [[0, 25, 4, 68], [25, 0, 20, 68], [4, 20, 0, 64], [68, 68, 64, 0]]
    assert_close(measure.pairwise(LABELS), np.sqrt(squares))
    assert measure.diss(LABELS[0], LABELS[1]) == 5


def test_a_kernel_is_zero_against_a_missing_attribute():
    kernel = RBFKernel(Attributes({"x": Euclidean()}), sigma=3)
    assert_close(kernel.gram(LABELS)[[0, 2]], [[1, np.exp(-0.5), 0, 0], [0, 0, 1, 1]])
    loops = [Graph(1, [(0, 0)], {"x": [label.get("x")]}) for label in LABELS]
    assert_close(GraphCoverage(kernel, None).gram(loops), kernel.gram(LABELS) ** 2)


def test_the_automatic_form_goes_by_the_kind_of_attribute():
    rows = [
        {"size": 10.0 * i, "flag": i % 2 == 0, "few": "ab"[i % 2], "many": f"w{i}", "same": 1}
        for i in range(50)
    ]
    parts = Attributes().fit(rows).parts_
    kinds = {name: type(measure) for name, measure in parts.items()}
    assert kinds.pop("same") is Delta
    assert kinds == {"size": Euclidean, "flag": Delta, "few": Delta, "many": Levenshtein}
    differences = np.abs(np.subtract.outer(np.arange(50), np.arange(50))) * 10
    assert_close(parts["size"].weights, [np.median(differences[differences > 0]) ** -2])


def test_later_data_is_matched_by_name_and_value():
    measure = Attributes().fit([{"code": "1"}, {"code": "a"}])
    later = [{"extra": 5, "code": 1}, {"code": "new"}, {"code": "newer"}]
    assert measure.pairwise(later, [{"code": "1"}, {"code": "new"}]).tolist() == [
        [0, 1],
        [1, 0],
        [1, 1],
    ]


def test_each_part_has_its_own_parameters():
    measure = Attributes({("x", "y"): Euclidean(), "word": Levenshtein()})
    changed = clone(measure).set_params(weight_x_y=0, measure_word__normalize=True)
    a, b = {"x": 0, "y": 0, "word": "ab"}, {"x": 3, "y": 4, "word": "ac"}
    assert (measure.diss(a, b), changed.diss(a, b)) == (pytest.approx(26**0.5), 0.5)
    with pytest.raises(ValueError, match="weight_z"):
        measure.set_params(weight_z=1)


@pytest.mark.parametrize(
    ("measure", "labels", "message"),
    [
        (Attributes({"kind": Euclidean()}), LABELS, "needs numbers"),
        (Attributes({"x": Euclidean()}, weights=[1, 2]), LABELS, "2 weights"),
        (Attributes({"x": Euclidean()}, weights=[-1]), LABELS, "weight"),
        (Attributes(), [{"x": 1.0}, {"x": np.inf}], "Sample 1.*infinity"),
        (Attributes(), [{"v": [1.0]}, {"v": [1.0, 2.0]}], "unequal lengths"),
    ],
)
def test_bad_input_is_named(measure, labels, message):
    with pytest.raises(ValueError, match=message):
        measure.pairwise(labels)


def test_text_in_place_of_a_fitted_number_is_refused():
    measure = Attributes().fit(LABELS)
    with pytest.raises(ValueError, match="attribute 'x' has 'three'"):
        measure.pairwise([{"x": "three", "kind": "a"}], LABELS)
