import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score

from spare import Graph, GraphCoverage, GraphSet, Kmeans, KnnClass, SvmClass

Y = np.arange(80) // 40


def equal_sized(constant_label=False):
    graphs = [nx.gnm_random_graph(30, 56, seed=i) for i in range(40)]
    graphs += [nx.barabasi_albert_graph(30, 2, seed=i) for i in range(40)]
    for graph in graphs if constant_label else ():
        nx.set_node_attributes(graph, "C", "symbol")
    return graphs


@pytest.mark.parametrize("learner", [SvmClass, KnnClass])
@pytest.mark.parametrize("constant_label", [False, True])
def test_classifiers_see_the_structure_of_unlabelled_graphs(learner, constant_label):
    assert cross_val_score(learner(), equal_sized(constant_label), Y, cv=4).mean() > 0.9


def test_clustering_sees_the_structure_of_unlabelled_graphs():
    clusters = Kmeans(2, random_state=0).fit_predict(GraphSet(equal_sized()))
    assert adjusted_rand_score(Y, clusters) > 0.8


def test_coverage_stays_the_published_measure():
    assert (GraphCoverage().gram(equal_sized()) == 1).all()


def test_labelled_graphs_keep_coverage_wherever_the_first_label_comes():
    graphs = [Graph(2, [(0, 1)], {"x": [0, i // 19]}) for i in range(20)]
    assert isinstance(KnnClass().fit(graphs, Y[30:50]).measure_, GraphCoverage)
