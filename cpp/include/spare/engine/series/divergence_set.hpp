#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/prepared.hpp"

namespace spare::detail {

/// The divergence of another set's values v: v(a, b) - (v(a, a) + v(b, b)) / 2, and at least 0.
class DivergenceSet final : public PreparedSet {
 public:
  explicit DivergenceSet(Prepared inner)
      : PreparedSet(inner->Symmetric(), inner->Work()), inner_(std::move(inner)), own_(Size()) {
    const Comparison comparison(inner_, inner_);
    ParallelFor(Size(), [&](std::size_t i) { own_[i] = comparison.At(i, i); });
  }

  static Prepared Of(Prepared inner) { return std::make_shared<DivergenceSet>(std::move(inner)); }

  Filler Against(const PreparedSet& columns) const override {
    const DivergenceSet& other = SameKind(*this, columns);
    return [this, &other, fill = inner_->Against(*other.inner_)](const Block& block) {
      fill({block.rows, block.columns, block.values});
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          *value = std::max(*value - (own_[row] + other.own_[column]) / 2, 0.0);
          ++value;
        }
      }
    };
  }

 private:
  Prepared inner_;
  std::vector<double> own_;
};

}  // namespace spare::detail
