#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "spare/core/types.hpp"

namespace spare {

/// Stands for the partner of a vertex or an edge that has none.
inline constexpr std::size_t kUnmatched = std::numeric_limits<std::size_t>::max();

/// A substitution, a deletion (without `target`) or an insertion (without `source`).
struct EditOperation {
  std::size_t source;  ///< A vertex of G, or the position of one of its edges.
  std::size_t target;  ///< The same in H.
  RealType cost;
};

/// A way to turn a graph G into a graph H.
struct EditPath {
  RealType cost = 0;                 ///< The sum over the operations, and the value of `Diss`.
  RealType lowerBound = 0;           ///< No path costs less.
  bool exact = false;                ///< Whether this path is proven to be a cheapest one.
  std::vector<std::size_t> mapping;  ///< Per vertex of G, its vertex of H or `kUnmatched`.
  std::vector<EditOperation> vertexOperations, edgeOperations;
};

}  // namespace spare
