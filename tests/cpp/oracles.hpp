#pragma once

// Checks of the batch layer against a measure's definition, for any measure.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "check.hpp"
#include "spare/core/neighbours.hpp"

namespace check {

/// Checks that the pruned searches find exactly what the full matrix holds.
template <class Measure, class Sample>
void Searches(const Measure& measure, const std::vector<Sample>& x, const std::vector<Sample>& y,
              const spare::Table<double>& matrix) {
  using namespace spare;
  for (const std::size_t k : {1U, 3U}) {
    const Table<Neighbour> nearest = Nearest(measure, x, y, k, 2);
    for (std::size_t i = 0; i < x.size(); ++i) {
      std::vector<Neighbour> all;
      for (std::size_t j = 0; j < y.size(); ++j) all.push_back({matrix(i, j), j});
      std::sort(all.begin(), all.end());
      for (std::size_t n = 0; n < std::min(k, y.size()); ++n)
        CHECK(nearest(i, n).index == all[n].index && nearest(i, n).distance == all[n].distance);
    }
  }
  std::vector<double> sorted = matrix.values;
  std::sort(sorted.begin(), sorted.end());
  const double radius = sorted[sorted.size() / 8];
  const std::vector<ClosePair> pairs = Within(measure, x, y, radius, 2);
  const auto expected = std::upper_bound(sorted.begin(), sorted.end(), radius) - sorted.begin();
  CHECK(pairs.size() == static_cast<std::size_t>(expected));
  for (const ClosePair& pair : pairs) CHECK(pair.distance == matrix(pair.row, pair.column));
}

/// Checks single calls and matrices against `definition(a, b)`, that threads change no bit, and
/// the searches.
template <class Measure, class Sample, class Definition>
void Dissimilarity(const Measure& measure, const std::vector<Sample>& x,
                   const std::vector<Sample>& y, const Definition& definition) {
  using namespace spare;
  const Table<double> matrix = Pairwise(measure, x, y, 1);
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      CHECK_CLOSE(matrix(i, j), definition(x[i], y[j]));
      if ((i + j) % 5 == 0) CHECK_CLOSE(measure.Diss(x[i], y[j]), matrix(i, j));
    }
  }
  CHECK(Pairwise(measure, x, y, 3).values == matrix.values);
  const Table<double> square = Pairwise(measure, x, 2);
  for (std::size_t i = 0; i < x.size(); ++i) {
    CHECK_CLOSE(square(i, x.size() - 1), definition(x[i], x.back()));
    for (std::size_t j = 0; j < i && IsSymmetric(measure); ++j) CHECK(square(i, j) == square(j, i));
  }
  Searches(measure, x, y, matrix);
}

}  // namespace check
