#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "spare/representative/vector_model.hpp"

namespace spare {

/// The least-squares hyperplane through samples (x₁, ..., xₘ, y), with a ridge of 10⁻⁶, updated in
/// O(m²). `Diss` is the vertical residual. Models Representative.
class Rlse : public detail::VectorModel<Rlse> {
 public:
  /// The m slopes, and then the intercept.
  const std::vector<double>& GetHyperplane() const { return parts_[0]; }

  template <class T, class = detail::IfVectors<T>>
  void Update(const T& sample) {
    std::vector<double>& row = Read(sample);
    auto& [plane, factor] = parts_;
    const std::size_t width = row.size() + 1;
    if (Admit(row.size()))
      for (std::size_t d = 0; d < dimension_; ++d) factor[d * width + d] = 1e-3;
    row.insert(row.end() - 1, 1);
    detail::AbsorbRow(factor, row);
    for (std::size_t i = dimension_; i-- > 0;) {
      const double* line = &factor[i * width];
      const double known =
          std::inner_product(line + i + 1, line + dimension_, plane.data() + i + 1, 0.0);
      plane[i] = (line[dimension_] - known) / line[i];
    }
  }

  template <class T, class = detail::IfVectors<T>>
  RealType Diss(const T& sample) const {
    const std::vector<double>& row = Query(sample);
    const std::vector<double>& plane = parts_[0];
    return std::abs(row.back() -
                    std::inner_product(row.begin(), row.end() - 1, plane.begin(), plane.back()));
  }

  static double CostPower() { return 2; }
  static std::array<std::size_t, 2> Sizes(std::size_t dimension) {
    if (dimension < 2) detail::Fail("Rlse: a sample is at least one input, and then the output");
    return {dimension, dimension * (dimension + 1)};
  }
};

}  // namespace spare
