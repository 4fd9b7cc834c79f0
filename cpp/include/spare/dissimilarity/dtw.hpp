#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/series/element_set.hpp"
#include "spare/engine/series/series_set.hpp"
#include "spare/engine/traceback.hpp"

namespace spare {

struct WarpingPath {
  RealType cost = 0;                                      ///< As `Diss` gives it.
  std::vector<std::pair<std::size_t, std::size_t>> path;  ///< The matched positions, in order.
};

namespace detail {

inline double WarpElements(const WarpRule& rule, const ElementPair& pair, double cutoff) {
  constexpr std::size_t R = 8;
  const std::size_t m = pair.first.size();
  const std::size_t n = pair.second.size();
  WarpRule::RequireWarpable(m, n);
  if (m == 0) return 0;
  // Each row starts at column 0, and only the part that a pass reads is written.
  std::vector<double> costs((R + 1) * n, kInfinity), block;
  const double* rows[R];
  const auto costsOf = [&](std::ptrdiff_t top, std::size_t first, std::size_t last) {
    const std::size_t padding = ColumnIn(-top, R);
    const Indices columns = pair.second.Slice(first, std::max(first, last) - first);
    block.resize(R * columns.size());
    pair.Fill(pair.first.Slice(ColumnIn(top, m), R - padding), columns, block.data());
    for (std::size_t r = 0; r < R; ++r) {
      rows[r] = &costs[(r < padding ? R : r) * n];
      if (r >= padding)
        std::copy_n(block.data() + (r - padding) * columns.size(), columns.size(),
                    costs.data() + r * n + first);
    }
    Checkpoint();
    return TableCosts{rows};
  };
  const double limit = rule.Limit(cutoff, m, n);
  double total = 0;
  WarpTable<double>(rule.window)
      .Run<1, R>(m, {&n, 1}, cutoff < kInfinity ? &limit : nullptr, costsOf, &total);
  return total / rule.Divisor(m, n);
}

inline WarpingPath TraceWarping(const WarpRule& rule, const ElementPair& pair) {
  const std::size_t m = pair.first.size();
  const std::size_t n = pair.second.size();
  WarpRule::RequireWarpable(m, n);
  if (m == 0) return {};
  const Band band(rule.window, m, n);
  StepTable steps(m, ColumnIn(band.high - band.low + 1, n));
  std::vector<double> line(n, kInfinity), costs(n);
  for (std::size_t i = 0; i < m; ++i) {
    const std::size_t first = ColumnIn(static_cast<std::ptrdiff_t>(i) + band.low, n);
    const std::size_t last = ColumnIn(static_cast<std::ptrdiff_t>(i) + band.high + 1, n);
    pair.Fill(pair.first.Slice(i, 1), pair.second.Slice(first, last - first), &costs[first]);
    steps.StartRow(first);
    double diagonal = i == 0 ? 0 : first > 0 ? line[first - 1] : kInfinity;
    double left = kInfinity;
    for (std::size_t j = first; j < last; ++j) {
      const Step step = Cheapest(diagonal, line[j], left);
      steps.Add(i == 0 ? Step::kSecond : j == 0 ? Step::kFirst : step);
      left = std::min({diagonal, line[j], left}) + costs[j];
      diagonal = std::exchange(line[j], left);
    }
    Checkpoint();
  }
  WarpingPath result{line.back() / rule.Divisor(m, n), {}};
  steps.TraceBack(m - 1, n - 1, [&](Step, auto i, auto j) { result.path.emplace_back(i, j); });
  result.path.emplace_back(0, 0);
  std::reverse(result.path.begin(), result.path.end());
  return result;
}

}  // namespace detail

/// Dynamic time warping (Sakoe and Chiba, 1978): the least total cost of a monotone path through
/// the pairs of elements of two ranges. Costs are neither squared nor rooted. Memory is linear.
///
/// Two empty ranges give 0; exactly one throws. Models Dissimilarity.
template <class Dissimilarity>
class Dtw {
 public:
  /// The half-width of the band around the diagonal, which grows on one side by the difference in
  /// length. 0 is the narrowest; unset, the default, there is no band.
  SPARE_ACCESSOR(W, window_)
  /// "On" divides by `MaxDissValue()` times the greater length.
  SPARE_ACCESSOR(Normalization, normalization_)
  SPARE_ACCESSOR(MaxDissValue, maxDiss_)
  SPARE_ACCESSOR(DissAgent, agent_)

  template <class A, class B, class X = detail::ElementOf<A>, class Y = detail::ElementOf<B>>
  RealType Diss(const A& first, const B& second) const {
    static_assert(RequireDissimilarity<Dissimilarity, X>());
    if constexpr (kNumeric<X> && kNumeric<Y>) {
      if (detail::SeriesSet::Takes(agent_.Formula()))
        return Comparison(PrepareDiss(SampleList<A>::Borrow(first)),
                          PrepareDiss(SampleList<B>::Borrow(second)))
            .At(0, 0);
    }
    return detail::WithElementPair(agent_, first, second, [&](const detail::ElementPair& pair) {
      return detail::WarpElements(Rule(), pair, kInfinity);
    });
  }

  /// A cheapest path. Takes two bits per cell of the band.
  template <class A, class B>
  WarpingPath Align(const A& first, const B& second) const {
    return detail::WithElementPair(agent_, first, second, [&](const detail::ElementPair& pair) {
      return detail::TraceWarping(Rule(), pair);
    });
  }

  bool Symmetric() const { return IsSymmetric(agent_); }
  auto Parameters() const { return std::tie(window_, normalization_, maxDiss_, agent_); }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    if constexpr (kNumeric<detail::ElementOf<T>>) {
      if (detail::SeriesSet::Takes(agent_.Formula()))
        return std::make_shared<detail::SeriesSet>(samples, *agent_.Formula(), Rule());
    }
    const auto warp = [rule = Rule()](const detail::ElementPair& pair, double cutoff) {
      return detail::WarpElements(rule, pair, cutoff);
    };
    return std::make_shared<detail::ElementSet>(agent_, samples, Symmetric(), warp);
  }

 private:
  detail::WarpRule Rule() const {
    return {window_.Value(), detail::IsOn(normalization_) ? maxDiss_.Value() : 0};
  }

  template <class Element>
  static constexpr bool kNumeric =
      detail::kCompiles<detail::FormulaCall, Dissimilarity> && detail::kIsVector<Element>;

  OptionalNatural window_{"Dtw: the window"};
  StringSwitch normalization_ = detail::OffOrOn("Dtw: the normalization");
  RealParameter maxDiss_ = detail::Positive("Dtw: the greatest dissimilarity", 1);
  Dissimilarity agent_;
};

}  // namespace spare
