#pragma once

// From a list of arcs, in which an undirected edge appears twice, to edges.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "spare/graph/graph.hpp"

namespace spare::detail {

/// The positions 0...count-1, stably sorted by a key below `keys`.
template <class Key>
std::vector<std::size_t> SortedByKey(std::size_t count, std::size_t keys, const Key& key) {
  std::vector<std::size_t> starts(keys + 1), order(count);
  for (std::size_t i = 0; i < count; ++i) ++starts[key(i) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t i = 0; i < count; ++i) order[starts[key(i)]++] = i;
  return order;
}

struct MergedArcs {
  std::vector<std::size_t> kept;  ///< Per edge, the position of its arc; ascending.
  bool directed = false;
  std::optional<std::size_t> parallel;  ///< The first arc that repeats one with another label.
};

/// Identical repeats are one arc. Unless `directed`, the result is undirected if every arc has a
/// reverse with the same label. `alike(a, b)` compares the labels of two arcs.
template <class Alike>
MergedArcs MergeArcs(std::size_t vertices, const std::vector<Edge>& arcs, bool directed,
                     const Alike& alike) {
  const auto low = [&](std::size_t a) { return std::min(arcs[a].from, arcs[a].to); };
  const auto high = [&](std::size_t a) { return std::max(arcs[a].from, arcs[a].to); };
  const auto byHigh = SortedByKey(arcs.size(), vertices, high);
  auto order = SortedByKey(arcs.size(), vertices, [&](std::size_t i) { return low(byHigh[i]); });
  for (std::size_t& position : order) position = byHigh[position];

  MergedArcs merged{{}, directed, {}};
  std::vector<char> distinct(arcs.size());
  for (std::size_t i = 0; i < order.size();) {
    const std::size_t start = order[i], none = arcs.size();
    std::size_t forward = none, backward = none;
    for (; i < order.size() && low(order[i]) == low(start) && high(order[i]) == high(start); ++i) {
      const std::size_t arc = order[i];
      std::size_t& first = arcs[arc].from <= arcs[arc].to ? forward : backward;
      if (first == none) {
        first = arc;
        distinct[arc] = 1;
      } else if (!alike(first, arc)) {
        merged.parallel = std::min(merged.parallel.value_or(arc), arc);
      }
    }
    if (low(start) != high(start) &&
        (forward == none || backward == none || !alike(forward, backward)))
      merged.directed = true;
  }
  for (std::size_t a = 0; a < arcs.size(); ++a)
    if (distinct[a] != 0 && (merged.directed || arcs[a].from <= arcs[a].to))
      merged.kept.push_back(a);
  return merged;
}

}  // namespace spare::detail
