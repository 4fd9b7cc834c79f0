#pragma once

// What is known of edit distances that are not known exactly.

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <tuple>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/prepared.hpp"

namespace spare {

/// Each exact edit distance lies between its two cells. They are equal where it is proven.
struct EditBounds {
  Table<double> lower, upper;
};

/// A pair whose exact distance was not found within the work limit.
struct UnfinishedPair {
  std::size_t row, column;  ///< The samples' positions on the first side and on the second.
  double lower, upper;
};

/// An exact edit distance ran into its work limit.
class WorkLimitError : public SpareRuntimeError {
 public:
  WorkLimitError(const UnfinishedPair& pair, std::size_t rowOrder, std::size_t columnOrder)
      : SpareRuntimeError(detail::Message(
            "PGED ran into its work limit on sample ", pair.row, " of the first side (", rowOrder,
            " vertices) and sample ", pair.column, " of the second (", columnOrder,
            "): the distance is from ", pair.lower, " to ", pair.upper,
            ". Raise the limit, ask for bounds, or use BipartiteGED")),
        pair_(pair) {}

  const UnfinishedPair& Pair() const { return pair_; }

 private:
  UnfinishedPair pair_;
};

/// Collects unfinished pairs from any number of threads.
class UnfinishedPairs {
 public:
  void Add(const UnfinishedPair& pair) {
    const std::lock_guard lock(mutex_);
    pairs_.push_back(pair);
  }

  /// Ordered by row and then by column.
  std::vector<UnfinishedPair> Sorted() const {
    const std::lock_guard lock(mutex_);
    std::vector<UnfinishedPair> pairs = pairs_;
    std::sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) {
      return std::tie(a.row, a.column) < std::tie(b.row, b.column);
    });
    return pairs;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<UnfinishedPair> pairs_;
};

}  // namespace spare
