#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/series/elastic_set.hpp"

namespace spare::detail {

/// The divergence of a soft measure's values v: v(a, b) - (v(a, a) + v(b, b)) / 2, and at least 0.
///
/// A band grows by the difference in length, and more paths lower v. So v(a, a) and v(b, b) are
/// taken in a band that has grown as much; otherwise unequal series could seem nearer than equal.
class DivergenceSet final : public PreparedSet {
 public:
  explicit DivergenceSet(std::shared_ptr<const ElasticSet> inner)
      : PreparedSet(inner->Symmetric(), inner->Work()), inner_(std::move(inner)), own_(Size()) {
    ParallelFor(Size(),
                [&](std::size_t i) { own_[i] = inner_->WithItself(i, inner_->GetWindow()); });
  }

  static Prepared Of(std::shared_ptr<const ElasticSet> inner) {
    return std::make_shared<DivergenceSet>(std::move(inner));
  }

  Filler Against(const PreparedSet& columns) const override {
    const DivergenceSet& other = SameKind(*this, columns);
    return [this, &other, fill = inner_->Against(*other.inner_)](const Block& block) {
      fill({block.rows, block.columns, block.values});
      Known first, second;
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          const double own = Own(row, other.inner_->Length(column), first) +
                             other.Own(column, inner_->Length(row), second);
          *value = std::max(*value - own / 2, 0.0);
          ++value;
        }
      }
    };
  }

 private:
  /// Values by sample and half-width.
  using Known = std::map<std::pair<std::size_t, std::size_t>, double>;

  /// A sample's value with itself, for a pair with one of length n.
  double Own(std::size_t i, std::size_t n, Known& known) const {
    const Window& window = inner_->GetWindow();
    const std::size_t m = inner_->Length(i);
    if (m == n || !window.HasBand()) return own_[i];
    const std::size_t half = std::min(m, window.HalfWidth(m, n) + std::max(m, n) - std::min(m, n));
    const auto [at, added] = known.try_emplace({i, half});
    if (added) at->second = inner_->WithItself(i, {half, 1, window.slope});
    return at->second;
  }

  std::shared_ptr<const ElasticSet> inner_;
  std::vector<double> own_;
};

}  // namespace spare::detail
