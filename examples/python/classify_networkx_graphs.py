"""Tell two kinds of random network apart, from plain networkx graphs without labels."""

import networkx as nx
from sklearn.model_selection import train_test_split

import spare

graphs = [nx.barabasi_albert_graph(24, 2, seed=i) for i in range(60)]
graphs += [nx.gnm_random_graph(24, 44, seed=i) for i in range(60)]
kinds = ["preferential"] * 60 + ["uniform"] * 60
X, X_test, y, y_test = train_test_split(graphs, kinds, stratify=kinds, random_state=0)

model = spare.AutoClass(budget=2, cv=3, random_state=0).fit(X, y)
print(model.leaderboard_)
print("test accuracy", model.score(X_test, y_test))
