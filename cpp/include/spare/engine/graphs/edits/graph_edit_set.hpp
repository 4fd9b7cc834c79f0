#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/tiling.hpp"
#include "spare/engine/graphs/edits/row_search.hpp"

namespace spare::detail::ged {

/// The batch form of every edit distance on graphs.
class GraphEditSet final : public PreparedSet {
 public:
  GraphEditSet(EditRule rule, const EditInput& input, bool symmetric)
      : PreparedSet(symmetric), rule_(std::move(rule)), graphs_(input, rule_.ForGraphs()) {
    std::vector<float> work;
    work.reserve(graphs_.Graphs().size());
    for (const EditGraph& graph : graphs_.Graphs()) work.push_back(WorkOf(graph));
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    return [sets = With(SameKind(*this, columns))](const Block& block) {
      RowSearch(*sets).Fill(block);
    };
  }

  bool Prunes() const override { return true; }

  /// The time for an exact distance grows steeply with the cutoff, and the nearest graphs of a
  /// tile are much farther than those of a whole set.
  std::optional<Table<Neighbour>> WholeNearest(const PreparedSet& other, Indices rows,
                                               Indices columns, std::size_t k) const override {
    if (rule_.method != Method::kExact) return std::nullopt;
    const auto sets = With(SameKind(*this, other));
    Table<Neighbour> nearest(rows.size(), k);
    const Progress progress(rows.size());
    ParallelFor(rows.size(), [&](std::size_t r) {
      std::vector<double> values(columns.size());
      RowSearch(*sets).Fill({rows.Slice(r, 1), columns, values.data(), nullptr, k});
      std::vector<Neighbour> found;
      for (std::size_t c = 0; c < values.size(); ++c)
        if (values[c] < kInfinity) found.push_back({values[c], c});
      std::partial_sort_copy(found.begin(), found.end(), &nearest(r, 0), &nearest(r, 0) + k);
      progress.Advance();
    });
    return nearest;
  }

  /// From this set's first graph to the other's.
  EditPath PathTo(const GraphEditSet& other) const {
    const EditGraph& g = graphs_.Graphs().at(0);
    const EditGraph& h = other.graphs_.Graphs().at(0);
    const EditTables tables(rule_, graphs_, other.graphs_,
                            std::max(g.dearestIndel, h.dearestIndel));
    return GraphMatcher(tables).Path(g, h);
  }

  static EditBounds Bounds(const std::shared_ptr<const GraphEditSet>& from,
                           const std::shared_ptr<const GraphEditSet>& to) {
    EditBounds bounds{{from->Size(), to->Size()}, {from->Size(), to->Size()}};
    const Comparison comparison(from, to);
    const SetPair sets(from->rule_, from->graphs_, to->graphs_, nullptr);
    const bool mirrored = comparison.Symmetric();
    const auto rows = AllIndices(from->Size());
    const auto columns = AllIndices(to->Size());
    Tiling(comparison, rows, columns, mirrored ? Need::kTriangle : Need::kEveryPair)
        .Run([&](const Tile& tile) {
          Matchers matchers(sets);
          for (std::size_t r = 0; r < tile.rows.size(); ++r) {
            for (std::size_t c = tile.FirstColumn(r); c < tile.columns.size(); ++c) {
              const std::size_t i = tile.rows[r];
              const std::size_t j = tile.columns[c];
              const EditGraph& g = sets.from.Graphs()[i];
              const EditGraph& h = sets.to.Graphs()[j];
              const auto [lower, upper] = matchers.For(g, h).Bounds(g, h);
              bounds.lower(i, j) = lower;
              bounds.upper(i, j) = upper;
              if (mirrored) bounds.lower(j, i) = lower, bounds.upper(j, i) = upper;
            }
          }
        });
    return bounds;
  }

 private:
  /// Fewer graphs than this do not repay counting their labels.
  static constexpr std::size_t kLeastFiltered = 32;

  float WorkOf(const EditGraph& graph) const {
    const auto order = static_cast<float>(graph.order);
    float factor = graphs_.HasKinds() ? 1 : 3;
    if (rule_.method == Method::kRefined || graph.tied || rule_.runs > 1) factor *= 3;
    if (rule_.method == Method::kExact) factor *= 10;
    if (rule_.effort > 0.1 && order > 8)
      factor = 12 * static_cast<float>(std::sqrt(std::min(rule_.effort, 1e6)));
    return factor * (5 + 2 * order);
  }

  std::shared_ptr<const SetPair> With(const GraphEditSet& other) const {
    const bool filters =
        rule_.method >= Method::kBipartite && !rule_.byLabel && other.Size() >= kLeastFiltered;
    return std::make_shared<const SetPair>(rule_, graphs_, other.graphs_,
                                           filters ? &other.counts_ : nullptr);
  }

  EditRule rule_;
  EditGraphs graphs_;
  Lazy<SetCounts> counts_;
};

}  // namespace spare::detail::ged
