import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform

import spare

POINTS = np.random.default_rng(0).normal(size=(12, 2))
DISTANCES = squareform(pdist(POINTS))
GROUPS = np.array(["$b^$", "_a"] * 6)  # neither is mathematics, and neither is hidden


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.draw_without_rendering()


def test_an_embedding_keeps_planar_distances(ax):
    spare.plot.embedding(DISTANCES, GROUPS, ax)
    drawn = np.vstack([points.get_offsets() for points in ax.collections])
    np.testing.assert_allclose(pdist(drawn), pdist(np.vstack([POINTS[::2], POINTS[1::2]])))
    assert len(ax.get_legend().get_texts()) == 2


def test_an_embedding_is_coloured_by_a_number(ax):
    (points,) = spare.plot.embedding(DISTANCES, ax=ax, color=POINTS[:, 0] ** 2).collections
    brightness = points.get_facecolors()[:, :3] @ [0.3, 0.6, 0.1]
    assert np.argmax(brightness) == np.argmax(POINTS[:, 0] ** 2)
    assert len(ax.figure.axes) == 2


@pytest.mark.parametrize("given", ["xy", "pos", "argument"])
def test_given_coordinates_are_used(ax, given):
    attrs = {"xy": dict(zip("xy", POINTS.T, strict=True)), "pos": {"pos": np.c_[POINTS, [0] * 12]}}
    g = spare.Graph(12, [(0, 1)], attrs.get(given))
    spare.plot.graph(g, ax=ax, positions=None if given in attrs else dict(enumerate(POINTS)))
    assert np.array_equal(ax.collections[1].get_offsets(), POINTS)


def test_vertices_are_coloured_on_a_scale_centred_on_zero(ax):
    g = spare.Graph(3, [(0, 1)], {"w": [-1, 0, 4]})
    low, zero, high = spare.plot.graph(g, color="w", ax=ax).collections[1].get_facecolors()
    assert (low[2] > low[0], np.ptp(zero[:3]) < 0.02, high[0] > high[2]) == (True, True, True)
    with pytest.raises(ValueError, match="each of 3 vertices"):
        spare.plot.graph(g, color=[1, 2], ax=ax)


def test_a_molecule_shows_its_bond_orders_and_all_atoms_but_plain_carbon(ax):
    spare.plot.graph("N#CC=C[13CH2][NH3+]", ax=ax)
    assert len(ax.collections[0].get_segments()) == 3 + 1 + 2 + 1 + 1
    assert [text.get_text() for text in ax.texts] == ["N", "¹³CH₂", "NH₃⁺"]


def test_the_labels_of_fifty_atoms_do_not_overlap():
    ax = spare.plot.graph("N[C@@H](CO)C(=O)" * 8 + "OC", "symbol", color=np.arange(50))
    ax.figure.draw_without_rendering()
    centres = ax.transData.transform(ax.collections[1].get_offsets()) * 72 / ax.figure.dpi
    assert pdist(centres).min() > ax.collections[1].get_sizes()[0] ** 0.5
    assert min(text.get_fontsize() for text in ax.texts) >= 7
    plt.close(ax.figure)


def test_a_heat_map_is_sorted_by_group(ax):
    drawn = spare.plot.heat_map(DISTANCES, GROUPS, ax).images[0].get_array()
    assert np.array_equal(drawn[:6, :6], DISTANCES[::2, ::2])
    with pytest.raises(ValueError, match="3 groups"):
        spare.plot.heat_map(DISTANCES, [1, 2, 3], ax)


def test_a_confusion_matrix_has_true_classes_as_rows(ax):
    drawn = spare.plot.confusion(list("aab"), list("abb"), ax).images[0].get_array()
    assert drawn.tolist() == [[1, 1], [0, 1]]


def test_an_alignment_links_the_matched_steps(ax):
    links = spare.plot.alignment([0, 2, 0], [0, 0, 2, 0], ax=ax).collections[0].get_segments()
    assert [tuple(link[:, 0]) for link in links] == [(0, 0), (0, 1), (1, 2), (2, 3)]


def test_a_history_shows_the_best_so_far(ax):
    search = spare.GeneticSearch(spare.KnnClass(), max_evaluations=9, random_state=0)
    search.fit(*spare.datasets.make_letters(60, 3))
    each, best = spare.plot.search_history(search, ax).lines
    assert (len(each.get_ydata()), best.get_ydata()[-1]) == (9, search.best_score_)
