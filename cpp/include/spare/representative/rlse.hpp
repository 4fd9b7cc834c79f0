#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/engine/representatives/panel_model.hpp"
#include "spare/engine/representatives/triangular_factor.hpp"

namespace spare {

/// The least-squares hyperplane through samples (x₁, ..., xₘ, y), with a ridge of 10⁻⁶, updated in
/// O(m²). `Diss` is the vertical residual. Models Representative.
class Rlse : public detail::PanelModel<Rlse> {
 public:
  /// The m slopes, and then the intercept.
  const std::vector<double>& GetHyperplane() const { return parts_[0]; }

  template <class T, class = detail::IfVectors<T>>
  void Update(const T& sample) {
    Absorb(Read(sample), 1);
    Solve();
  }

  static double CostPower() { return 2; }
  static std::array<std::size_t, 2> Sizes(std::size_t dimension) {
    if (dimension < 2) detail::Fail("Rlse: a sample is at least one input, and then the output");
    return {dimension, dimension * (dimension + 1)};
  }

 private:
  friend PanelModel;

  /// Adds an equation, and uses up `row`.
  void Absorb(std::vector<double>& row, double weight) {
    std::vector<double>& factor = parts_[1];
    const std::size_t width = row.size() + 1;
    if (Admit(row.size()))
      for (std::size_t d = 0; d < dimension_; ++d) factor[d * width + d] = 1e-3;
    row.insert(row.end() - 1, 1);
    for (double& value : row) value *= std::sqrt(weight);
    detail::AbsorbRow(factor, row);
  }

  void FitWeighted(const detail::VectorRows& rows, Indices members, Span<const double> weights) {
    for (std::size_t i = 0; i < members.size(); ++i, Checkpoint())
      Absorb(Read(Span<const double>(rows[members[i]], rows.Dimension())), weights[i]);
    Solve();
  }

  void UpdateMany(double* x, std::size_t count) {
    double* ones = x + (dimension_ - 1) * count;
    std::copy_n(ones, count, ones + count);
    std::fill_n(ones, count, 1.0);
    detail::AbsorbRows(parts_[1], x, dimension_ + 1, count);
    count_ += count;
    Solve();
  }

  void Solve() { detail::SolveAugmented(parts_[1], parts_[0]); }

  template <class P, bool Fused>
  SPARE_INLINE P Measure(const double* x, double* /*room*/) const {
    const std::vector<double>& plane = parts_[0];
    P sum = P::All(plane.back());
    for (std::size_t d = 0; d + 1 < dimension_; ++d, x += P::kLanes)
      sum = detail::MulAdd<Fused>(P::Load(x), P::All(plane[d]), sum);
    return Abs(P::Load(x) - sum);
  }
};

}  // namespace spare
