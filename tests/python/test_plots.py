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
