#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#include "check.hpp"
#include "spare/core/neighbours.hpp"
#include "spare/dissimilarity/attributes.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/dissimilarity/edit_distances.hpp"
#include "spare/representative/median_graph.hpp"

namespace {

using namespace spare;
using Map = std::vector<std::size_t>;
using Numbered = Graph<double, double>;
using Weights = std::array<double, 6>;

/// Asymmetric, and known to the library only through `Diss`.
struct Uphill {
  static double Diss(double a, double b) { return a < b ? 2 * (b - a) : a - b; }
};

/// Insertions and deletions whose costs depend on the label, over several powers of two.
struct Heavy {
  static double Diss(double a, double b) { return std::abs(a - b); }
  static double InsertionCost(double label) { return 0.1 + label * label; }
  static double DeletionCost(double label) { return 3 - label; }
};

/// Labels take `values` distinct values, or with 0 any.
Numbered RandomGraph(Random& random, std::size_t order, bool directed, std::size_t values) {
  const auto label = [&] {
    return values == 0 ? 3 * random.Uniform() : 0.7 * static_cast<double>(random.Below(values));
  };
  Numbered graph(static_cast<Direction>(directed));
  while (graph.Order() < order) graph.AddVertex(label());
  const double density = random.Uniform() * std::min(1.0, 6 / (static_cast<double>(order) + 1));
  for (std::size_t i = 0; i < order; ++i)
    for (std::size_t j = directed ? 0 : i; j < order; ++j)
      if (random.Chance(i == j ? density / 2 : density)) graph.AddEdge(i, j, label());
  return graph;
}

std::vector<Numbered> RandomGraphs(std::size_t count, std::size_t mostOrder, bool directed,
                                   std::size_t values) {
  Random random(count + values);
  std::vector<Numbered> graphs;
  while (graphs.size() < count)
    graphs.push_back(RandomGraph(random, random.Below(mostOrder + 1), directed, values));
  return graphs;
}

/// A tree with a few more edges, like a molecule.
Numbered SparseGraph(Random& random, std::size_t order, bool directed, std::size_t values) {
  const auto label = [&] {
    return random.Chance(0.6) ? 0 : static_cast<double>(random.Below(values));
  };
  Numbered graph(static_cast<Direction>(directed));
  while (graph.Order() < order) graph.AddVertex(label());
  for (std::size_t i = 1; i < order; ++i)
    graph.AddEdge(i, i - 1 - random.Below(std::min<std::size_t>(i, 3)), label());
  for (std::size_t e = 0; e < order / 6; ++e) {
    const std::size_t from = random.Below(order);
    const std::size_t to = random.Below(order);
    if (!graph.HasEdge(from, to)) graph.AddEdge(from, to, label());
  }
  return graph;
}

template <class G>
G Renumbered(Random& random, const G& graph) {
  Map vertices = detail::AllIndices(graph.Order()), edges = detail::AllIndices(graph.Size()),
      places = vertices;
  random.Shuffle(vertices);
  random.Shuffle(edges);
  G copy(static_cast<Direction>(graph.Directed()));
  for (const std::size_t i : vertices) places[i] = copy.AddVertex(graph.VertexLabel(i));
  for (const std::size_t e : edges) {
    auto [from, to] = graph.EdgeAt(e);
    if (!graph.Directed() && random.Chance(0.5)) std::swap(from, to);
    copy.AddEdge(places[from], places[to], graph.EdgeLabel(e));
  }
  return copy;
}

Numbered Chain(std::size_t order, bool closed) {
  Numbered graph;
  while (graph.Order() < order) graph.AddVertex();
  for (std::size_t i = closed ? 0 : 1; i < order; ++i) graph.AddEdge((i + order - 1) % order, i);
  return graph;
}

template <class Distance>
Distance With(const Weights& weights) {
  Distance distance;
  distance.PVertexSubstitution() = weights[0];
  distance.PVertexInsertion() = weights[1];
  distance.PVertexDeletion() = weights[2];
  distance.PEdgeSubstitution() = weights[3];
  distance.PEdgeInsertion() = weights[4];
  distance.PEdgeDeletion() = weights[5];
  return distance;
}

/// The definition of a map's cost.
template <class Labels>
double CostOf(const Numbered& g, const Numbered& h, const Map& map, const Weights& w) {
  constexpr bool kHeavy = std::is_same_v<Labels, Heavy>;
  const auto insertion = [](double label) { return kHeavy ? Heavy::InsertionCost(label) : 1; };
  const auto deletion = [](double label) { return kHeavy ? Heavy::DeletionCost(label) : 1; };
  double cost = 0;
  for (std::size_t k = 0; k < h.Order(); ++k) cost += w[1] * insertion(h.VertexLabel(k));
  for (std::size_t f = 0; f < h.Size(); ++f) cost += w[4] * insertion(h.EdgeLabel(f));
  for (std::size_t i = 0; i < g.Order(); ++i)
    cost += map[i] == kUnmatched ? w[2] * deletion(g.VertexLabel(i))
                                 : w[0] * Labels().Diss(g.VertexLabel(i), h.VertexLabel(map[i])) -
                                       w[1] * insertion(h.VertexLabel(map[i]));
  for (std::size_t e = 0; e < g.Size(); ++e) {
    const std::size_t from = map[g.EdgeAt(e).from];
    const std::size_t to = map[g.EdgeAt(e).to];
    double edit = w[5] * deletion(g.EdgeLabel(e));
    for (std::size_t f = 0; f < h.Size() && from != kUnmatched && to != kUnmatched; ++f) {
      const auto [k, l] = h.EdgeAt(f);
      if ((k == from && l == to) || (!g.Directed() && k == to && l == from))
        edit =
            w[3] * Labels().Diss(g.EdgeLabel(e), h.EdgeLabel(f)) - w[4] * insertion(h.EdgeLabel(f));
    }
    cost += edit;
  }
  return cost;
}

template <class Labels>
double Cheapest(const Numbered& g, const Numbered& h, const Weights& weights, Map& map) {
  if (map.size() == g.Order()) return CostOf<Labels>(g, h, map, weights);
  double least = kInfinity;
  for (std::size_t k = 0; k <= h.Order(); ++k) {
    if (std::count(map.begin(), map.end(), k) > 0) continue;
    map.push_back(k == h.Order() ? kUnmatched : k);
    least = std::min(least, Cheapest<Labels>(g, h, weights, map));
    map.pop_back();
  }
  return least;
}

/// Applies the operations to g, and checks that h results and that their costs add up.
void CheckPath(const Numbered& g, const Numbered& h, const EditPath& path) {
  double total = 0;
  Map images(g.Order(), kUnmatched), vertices, edges;
  for (const auto& [source, target, cost] : path.vertexOperations) {
    total += cost;
    if (source != kUnmatched) images.at(source) = target;
    if (target != kUnmatched) vertices.push_back(target);
  }
  CHECK(images == path.mapping);
  std::size_t touched = 0;
  for (const auto& [source, target, cost] : path.edgeOperations) {
    total += cost;
    if (target != kUnmatched) edges.push_back(target);
    if (source == kUnmatched) continue;
    CHECK(source == touched++);
    const std::size_t from = images[g.EdgeAt(source).from];
    const std::size_t to = images[g.EdgeAt(source).to];
    CHECK(h.HasEdge(from, to) == (target != kUnmatched));
    if (target == kUnmatched) continue;
    const auto [k, l] = h.EdgeAt(target);
    CHECK((k == from && l == to) || (!g.Directed() && k == to && l == from));
  }
  std::sort(vertices.begin(), vertices.end());
  std::sort(edges.begin(), edges.end());
  CHECK(touched == g.Size());
  CHECK(vertices == detail::AllIndices(h.Order()) && edges == detail::AllIndices(h.Size()));
  CHECK_CLOSE(total, path.cost);
  CHECK(path.lowerBound <= path.cost);
}

/// The distance from the search on the relaxation alone, which `PGED` keeps for larger graphs.
template <class Distance>
double ByRelaxation(const Distance& distance, const Numbered& g, const Numbered& h) {
  using namespace detail::ged;
  const EditRule rule = distance.Settings();
  const EditGraphs from(distance.InputOf(SampleList<Numbered>::Borrow(g)), rule.ForGraphs());
  const EditGraphs to(distance.InputOf(SampleList<Numbered>::Borrow(h)), rule.ForGraphs());
  const SetPair sets(rule, from, to, nullptr);
  EditPair pair(sets.TablesFor(from.Graphs()[0], to.Graphs()[0]));
  pair.Open(from.Graphs()[0], to.Graphs()[0], g.Order() > h.Order());
  pair.CompareVertices();
  VertexMap map(pair.A().order, pair.B().order);
  Incumbent best;
  best.Open(pair, map, pair.Price(map), kInfinity, kInfinity);
  best.FindQuantum();
  Refinement refinement;
  const double open = RelaxedSearch(best, refinement).Run(-1, kInfinity, true);
  CHECK(best.BoundFrom(open) == best.Cost());
  return best.Cost();
}

template <class Labels>
void CheckAgainstEnumeration(std::size_t trials) {
  Random random(trials);
  for (std::size_t trial = 0; trial < trials; ++trial) {
    const bool directed = trial % 2 == 0;
    const std::size_t values = random.Below(4);
    const Numbered g = RandomGraph(random, random.Below(trial % 8 == 0 ? 6 : 5), directed, values);
    const Numbered h = RandomGraph(random, random.Below(6), directed, values);
    Weights weights{1, 1, 1, 1, 1, 1};
    for (double& weight : weights)
      if (trial % 3 != 0) weight = random.Chance(0.1) ? 0 : 2 * random.Uniform();
    Map empty;
    const double least = Cheapest<Labels>(g, h, weights, empty);
    const auto checked = [&](const auto& distance) {
      const EditPath path = distance.Match(g, h);
      CheckPath(g, h, path);
      CHECK_CLOSE(path.cost, CostOf<Labels>(g, h, path.mapping, weights));
      CHECK(path.lowerBound <= least + 1e-12 && least <= path.cost + 1e-12);
      if (path.exact) CHECK_CLOSE(path.cost, least);
      return path;
    };
    CHECK(checked(With<PGED<Labels, Labels>>(weights)).exact);
    if (trial % 5 == 0 && g.Order() * h.Order() > 0)
      CHECK_CLOSE(ByRelaxation(With<PGED<Labels, Labels>>(weights), g, h), least);
    auto bipartite = With<BipartiteGED<Labels, Labels>>(weights);
    const double automatic = checked(bipartite).cost;
    bipartite.Refine() = false;
    const double plain = checked(bipartite).cost;
    CHECK(automatic <= plain);
    bipartite.Refine() = true;
    bipartite.Effort() = trial % 4;
    CHECK(checked(bipartite).cost <= plain);
    CHECK(checked(With<sBMF<Labels, Labels>>(weights)).cost <=
          checked(With<BMF<Labels, Labels>>(weights)).cost);
  }
}

/// Calls `check` with each distance that stays quick on graphs of some dozen vertices.
template <class Check>
void ForEachHeuristic(const Check& check) {
  const Weights weights{0.9, 0.7, 0.7, 1.3, 0.3, 0.3};
  auto bipartite = With<BipartiteGED<Euclidean, Euclidean>>(weights);
  check(bipartite);
  bipartite.Normalize() = bipartite.Refine() = true;
  bipartite.Effort() = 0.55;
  check(bipartite);
  check(With<BipartiteGED<Uphill, Uphill>>({1, 2, 0.5, 1, 0.2, 0.9}));
  check(With<sBMF<Euclidean, Euclidean>>(weights));
  check(TWEC<Euclidean, Euclidean>());
  check(HGED<Euclidean, Euclidean>());
}

template <class Distance>
void CheckBatches(const Distance& distance, const std::vector<Numbered>& graphs) {
  const std::vector<Numbered> queries(graphs.begin(), graphs.begin() + 6);
  const auto matrix = Pairwise(distance, graphs, graphs, 1);
  CHECK(matrix.values == Pairwise(distance, graphs, 3).values);
  const auto nearest = Nearest(distance, queries, graphs, 3);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    CHECK(matrix(i, i) == 0);
    std::vector<Neighbour> all;
    for (std::size_t j = 0; j < graphs.size(); ++j) {
      if (j % 4 == 0) CHECK_CLOSE(distance.Diss(graphs[i], graphs[j]), matrix(i, j));
      all.push_back({matrix(i, j), j});
    }
    CheckPath(graphs[i], graphs[i + 1], distance.Match(graphs[i], graphs[i + 1]));
    std::sort(all.begin(), all.end());
    for (std::size_t rank = 0; rank < nearest.columns; ++rank)
      CHECK(nearest(i, rank).index == all[rank].index &&
            nearest(i, rank).distance == all[rank].distance);
  }
  const double radius = nearest(0, 2).distance;
  const auto within = [&](double value) { return value <= radius; };
  CHECK(static_cast<std::ptrdiff_t>(Within(distance, graphs, graphs, radius).size()) ==
        std::count_if(matrix.values.begin(), matrix.values.end(), within));
}

TEST(TheManualsExampleRuns) {
  spare::VectorGraph g, h;
  for (auto* graph : {&g, &h, &g, &h}) graph->AddVertex({1});
  h.AddEdge(0, 1);
  spare::BipartiteGED<spare::Euclidean, spare::Euclidean> ged;
  ged.PEdgeInsertion() = ged.PEdgeDeletion() = 0.5;
  ged.Refine() = true;
  const spare::EditPath path = ged.Match(g, h);
  CHECK(path.cost == 0.5);
}

}  // namespace

TEST(AssignmentsAreOptimalByTheirDualSolution) {
  Random random;
  const detail::ged::Grid grid(8, 36);
  detail::ged::Assignment assignment;
  detail::ged::CostMatrix costs;
  for (std::size_t trial = 0; trial < 300; ++trial) {
    const std::size_t columns = 1 + random.Below(trial % 10 == 0 ? 140 : 20);
    costs.Zeros(trial % 2 == 0 ? columns : 1 + random.Below(columns), columns);
    for (std::size_t r = 0; r < costs.Rows(); ++r)
      for (std::size_t c = 0; c < columns; ++c)
        costs.Row(r)[c] = trial % 3 == 0 ? static_cast<double>(random.Below(4))
                                         : grid.Floor(8 * random.Uniform() - 4);
    const double total = assignment.Solve(costs, grid);
    const double* prices = assignment.ColumnPrices();
    double primal = 0;
    double dual = std::accumulate(prices, prices + columns, 0.0);
    std::vector<int> uses(columns);
    for (std::size_t r = 0; r < costs.Rows(); ++r) {
      CHECK(++uses.at(assignment.ColumnOf(r)) == 1);
      primal += costs.Row(r)[assignment.ColumnOf(r)];
      double least = kInfinity;
      for (std::size_t c = 0; c < columns; ++c)
        least = std::min(least, costs.Row(r)[c] - prices[c]);
      dual += least;
    }
    CHECK(*std::max_element(prices, prices + columns) <= 0 && primal == total && dual == total);
    CHECK(assignment.Solve(costs, grid, total) == total);
    CHECK(assignment.Solve(costs, grid, total - grid.Step()) == kInfinity);
  }
}

TEST(StarsOfAnySizeGainWhatAnAssignmentDoes) {
  using namespace detail::ged;
  Random random;
  const Grid grid(8, 36);
  StarMatcher matcher(grid);
  Assignment assignment;
  CostMatrix gains, costs, all;
  for (std::size_t trial = 0; trial < 60; ++trial) {
    std::vector<Numbered> pair;
    while (pair.size() < 2)
      pair.push_back(RandomGraph(random, random.Below(30), trial % 3 == 0, 0));
    const EditGraphs graphs(BMF<Euclidean, Euclidean>().InputOf(ListOf(pair)), {});
    const EditGraph& g = graphs.Graphs()[0];
    const EditGraph& h = graphs.Graphs()[1];
    const LabelledArcs a{&g, g.edges}, b{&h, h.edges};
    gains.Zeros(g.size, h.size);
    for (std::size_t e = 0; e < g.size; ++e)
      for (std::size_t f = 0; f < h.size; ++f)
        gains.Row(e)[f] = grid.Floor(8 * random.Uniform() - 3);
    matcher.BetweenAll(gains, a, b, all);
    for (Index i = 0; i < g.order; ++i) {
      for (Index k = 0; k < h.order; ++k) {
        CHECK(all.Row(i)[k] == matcher.Between(gains, a, i, b, k));
        const auto rows = a.At(i, detail::kOut);
        const auto columns = b.At(k, detail::kOut);
        costs.Zeros(rows.size(), columns.size() + rows.size());  // a free column for each row
        for (std::size_t r = 0; r < rows.size(); ++r)
          for (std::size_t c = 0; c < columns.size(); ++c)
            costs.Row(r)[c] = gains.Row(rows[r])[columns[c]];
        CHECK(matcher.Match(gains, rows, columns) == assignment.Solve(costs, grid));
      }
    }
  }
}

TEST(DistancesAndBoundsAgreeWithEnumeration) {
  CheckAgainstEnumeration<Euclidean>(2000);
  CheckAgainstEnumeration<Uphill>(1000);
  CheckAgainstEnumeration<Heavy>(500);
}

TEST(TheTwoExactSearchesAgreeOnLargerGraphs) {
  Random random;
  for (std::size_t trial = 0; trial < 36; ++trial) {
    const Numbered g = SparseGraph(random, 8 + random.Below(6), trial % 3 == 0, 1 + trial % 4);
    const Numbered h = SparseGraph(random, 8 + random.Below(8), trial % 3 == 0, 1 + trial % 4);
    const auto exact = With<PGED<Delta, Delta>>(
        trial % 2 == 0 ? Weights{1, 1, 1, 1, 1, 1} : Weights{std::sqrt(2), 0.4, 0.9, 1, 0.7, 0.35});
    CHECK_CLOSE(exact.Diss(g, h), ByRelaxation(exact, g, h));
  }
}

TEST(NumberingChangesNoValue) {
  Random random;
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const auto make = trial % 2 == 0 ? RandomGraph : SparseGraph;
    const Numbered g = make(random, random.Below(17), trial % 3 == 0, 1 + trial % 5 / 2);
    const Numbered h = make(random, random.Below(17), trial % 3 == 0, 1 + trial % 5 / 2);
    const auto check = [&](const auto& distance) {
      CHECK(distance.Diss(g, Renumbered(random, g)) == 0);
      CHECK(distance.Diss(g, h) == distance.Diss(Renumbered(random, g), Renumbered(random, h)));
    };
    ForEachHeuristic(check);
    check(BipartiteGED<Heavy, Heavy>());
  }
}

TEST(OnlyTheAttributesInUseDecideTheOrder) {
  struct Atom {
    std::string symbol;
    double position;
  };
  BMF<Attributes<Atom>, Delta> distance;
  distance.VerticesDissAgent().Add(&Atom::symbol, Delta());
  Random random;
  const auto chain = [&](const char* symbols) {
    Graph<Atom> graph;
    for (; *symbols != 0; ++symbols) graph.AddVertex({{*symbols}, random.Uniform()});
    for (std::size_t i = 1; i < graph.Order(); ++i) graph.AddEdge(i - 1, i);
    return Renumbered(random, graph);
  };
  const double apart = distance.Diss(chain("NCCCCO"), chain("CCCCSCCN"));
  for (int trial = 0; trial < 20; ++trial) {
    CHECK(distance.Diss(chain("NCCCCO"), chain("NCCCCO")) == 0);
    CHECK(distance.Diss(chain("NCCCCO"), chain("CCCCSCCN")) == apart);
  }
}

TEST(SearchesWithFiltersGiveWhatTheMatrixDoes) {
  Random random;
  for (const bool directed : {false, true}) {
    std::vector<Numbered> graphs;
    while (graphs.size() < 33)
      graphs.push_back(
          SparseGraph(random, graphs.size() < 2 ? 11 : 3 + random.Below(7), directed, 3));
    CheckBatches(With<PGED<Delta, Delta>>({1, 0.7, 0.7, 0.9, 0.5, 0.5}), graphs);
  }
}

TEST(TheMedianUndoesIndependentChanges) {
  Random random;
  const Numbered original = SparseGraph(random, 9, false, 4);
  std::vector<Numbered> members(7, original);
  for (std::size_t m = 0; m < members.size(); ++m) {
    members[m].VertexLabel(m) = 9;
    if (m < 2) members[m].AddEdge(m, members[m].AddVertex(5), 7);
    members[m] = Renumbered(random, members[m]);
  }
  MedianGraph<Numbered, PGED<Delta, Delta>> median;
  median.Learn(members.begin(), members.end());
  CHECK(median.Diss(original) == 0);
}

TEST(KnownDistances) {
  const PGED<Euclidean, Euclidean> exact;
  CHECK(exact.Diss(Chain(3, false), Chain(4, true)) == 3);
  Numbered looped = Chain(1, true);
  looped.AddVertex();
  CHECK(exact.Diss(looped, Chain(2, false)) == 2 && exact.Diss(Chain(2, false), looped) == 2);
  TWEC<Euclidean, Euclidean> twec;
  twec.Canonical() = false;
  CHECK_CLOSE(twec.Diss(Chain(3, false), Chain(4, true)), 0.125 * 2 / 6 + 0.5 / 7);
  CHECK(twec.Diss(Numbered(), looped) == 1 && twec.Diss(Numbered(), Numbered()) == 0);
}

TEST(BatchesAgreeWithSinglePairsAndPruningChangesNothing) {
  for (const std::size_t values : {0, 1, 3}) {
    const auto graphs = RandomGraphs(24, 18, values == 3, values);
    ForEachHeuristic([&](const auto& distance) { CheckBatches(distance, graphs); });
    CheckBatches(With<PGED<Euclidean, Euclidean>>({1, 0.8, 0.8, 1, 0.3, 0.3}),
                 RandomGraphs(20, 8, values == 1, values));
  }
}

TEST(ManyDistinctEdgeLabelsGiveTheValuesOfFew) {
  for (const bool directed : {false, true}) {
    const auto graphs = RandomGraphs(50, 20, directed, 0);
    std::size_t edges = 0;
    for (const Numbered& graph : graphs) edges += graph.Size();
    CHECK(edges > 600);
    ForEachHeuristic([&](const auto& distance) { CheckBatches(distance, graphs); });
  }
}

TEST(ManyTiedMapsOfTinyCostAreNotAllTried) {
  Numbered star;
  while (star.Order() < 30) star.AddVertex();
  for (std::size_t leaf = 1; leaf < star.Order(); ++leaf) star.AddEdge(0, leaf);
  Numbered moved = star;
  moved.VertexLabel(0) = 1e-7;
  PGED<Euclidean, Euclidean> exact;
  exact.WorkLimit() = 1e4;
  CHECK_CLOSE(exact.Diss(star, moved), 1e-7);
}

TEST(GraphsWiderThanAWord) {
  Random random;
  const Numbered g = RandomGraph(random, 70, false, 3);
  const Numbered h = RandomGraph(random, 64, false, 3);
  ForEachHeuristic([&](const auto& distance) {
    CheckPath(g, h, distance.Match(g, h));
    CheckPath(h, g, distance.Match(h, g));
    CHECK(distance.Diss(g, g) == 0);
  });
}

TEST(TheWorkLimitGivesBothBounds) {
  Random random;
  const Numbered g = RandomGraph(random, 13, false, 1);
  const Numbered h = RandomGraph(random, 13, false, 1);
  PGED<Euclidean, Euclidean> exact;
  const double least = exact.Diss(g, h);
  exact.WorkLimit() = 0;
  const EditPath path = exact.Match(g, h);
  CheckPath(g, h, path);
  CHECK(!path.exact && path.lowerBound <= least && least <= path.cost);
  CHECK_THROWS_AS(WorkLimitError, exact.Diss(g, h));
  const std::vector<Numbered> graphs{g, g, h};
  const EditBounds bounds = exact.Bounds(graphs);
  CHECK(bounds.lower(2, 0) == path.lowerBound && bounds.upper(1, 2) == path.cost);
  exact.Unfinished() = std::make_shared<UnfinishedPairs>();
  CHECK(Pairwise(exact, graphs).values == bounds.upper.values);
  CHECK(exact.Unfinished()->Sorted().size() == 2 && bounds.upper(0, 1) == 0);
}

TEST(BadInputIsRefused) {
  BipartiteGED<Euclidean, Euclidean> distance;
  CHECK_THROWS(distance.Diss(Numbered(Direction::kDirected), Chain(2, false)));
  CHECK_THROWS(distance.Diss(Chain(10001, false), Chain(2, false)));
  CHECK_THROWS(distance.PEdgeDeletion() = -1);
  CHECK_THROWS(HGED<Euclidean, Euclidean>().PGamma() = 1.5);
  const auto before = distance;
  CHECK(detail::SameParameters(before, distance));
  distance.Refine() = true;
  CHECK(!detail::SameParameters(before, distance));
}
