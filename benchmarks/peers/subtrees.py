"""GraKeL's Weisfeiler-Lehman kernel, on its own graphs, which are made beforehand."""

import grakel


def _graphs(given):
    return [grakel.Graph(lists, labels, graph_format="dictionary") for lists, labels in given]


def gram(given):
    kernel, graphs = grakel.WeisfeilerLehman(n_iter=3, normalize=True), _graphs(given)
    return lambda: kernel.fit_transform(graphs)


def one_query(given):
    kernel, graphs = grakel.WeisfeilerLehman(n_iter=3, normalize=True), _graphs(given)
    kernel.fit_transform(graphs)
    return lambda: kernel.transform(graphs[:1]).argmax()
