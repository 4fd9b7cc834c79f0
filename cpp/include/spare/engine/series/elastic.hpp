#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/series/pass.hpp"
#include "spare/engine/series/window.hpp"
#include "spare/engine/vectors/terms.hpp"
#include "spare/series/packed_series.hpp"

namespace spare {

struct WarpingPath {
  RealType cost = 0;                                      ///< As `Diss` gives it.
  std::vector<std::pair<std::size_t, std::size_t>> path;  ///< The matched positions, in order.
};

namespace detail {

class ElasticSet;

/// An elastic measure with all its settings, and without its type.
struct Elastic {
  const char* name;
  std::shared_ptr<const AnyRule> rule;
  VectorFormula formula;  ///< The cost of two steps of series: one that `SeriesCosts` takes.
  Window window;
  bool independent;  ///< Each channel is warped alone, and the values are summed.
  /// For `ElementTerm::kGap`: one value for all channels, or one for each.
  std::vector<double> gap = {0};
  /// If set, it may take the series and return a set that gives the same values sooner.
  std::function<Prepared(const Elastic&, PackedSeries&)> specialise = nullptr;
  /// If set, turns the set that gives the table's values into the measure's.
  std::function<Prepared(std::shared_ptr<const ElasticSet>)> wrap = nullptr;

  std::size_t Groups(std::size_t channels) const { return independent ? channels : 1; }
  bool Metric() const {
    const bool squared = formula.terms == Terms::kSquares && !formula.root;
    return rule->metric && !squared && !window.Restricts();
  }
};

}  // namespace detail
}  // namespace spare
