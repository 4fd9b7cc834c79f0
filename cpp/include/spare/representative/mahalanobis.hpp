#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/representatives/panel_model.hpp"
#include "spare/engine/representatives/triangular_factor.hpp"

namespace spare {

/// The mean μ and the spread of n vectors: `Diss(x)` = sqrt((x-μ)ᵀA(x-μ)) with A = n(λI + S)⁻¹,
/// where S is their scatter matrix. An update takes O(dimension²). Models Representative.
class Mahalanobis : public detail::PanelModel<Mahalanobis> {
 public:
  /// λ, which dominates on data of a small scale. It is read at the first update.
  SPARE_ACCESSOR(Lambda, lambda_)

  const std::vector<double>& getRepresentativeSample() const { return parts_[0]; }

  template <class T, class = detail::IfVectors<T>>
  void Update(const T& sample) {
    std::vector<double>& x = Read(sample);
    auto& [mean, factor] = parts_;
    if (Admit(x.size()))
      for (std::size_t d = 0; d < dimension_; ++d) factor[d * dimension_ + d] = std::sqrt(lambda_);
    const auto n = static_cast<double>(count_);
    for (std::size_t d = 0; d < dimension_; ++d) {
      const double gap = x[d] - mean[d];
      mean[d] += gap / n;
      x[d] = gap * std::sqrt((n - 1) / n);
    }
    detail::AbsorbRow(factor, x);
  }

  /// The rows of A, as `MultiGaussian` takes them.
  std::vector<std::vector<double>> GetInvCov() const {
    std::vector<std::vector<double>> axes(dimension_, std::vector<double>(dimension_));
    auto inverse = axes;
    for (std::size_t i = 0; i < dimension_; ++i) {
      axes[i][i] = 1;
      Whiten<detail::Reals<1>, false>(axes[i].data());
      for (std::size_t j = 0; j <= i; ++j)
        inverse[i][j] = inverse[j][i] =
            Product<detail::Reals<1>, false>(axes[i].data(), axes[j].data()).raw;
    }
    return inverse;
  }

  static double CostPower() { return 2; }
  static std::array<std::size_t, 2> Sizes(std::size_t dimension) {
    return {dimension, dimension * dimension};
  }

 private:
  friend PanelModel;

  void FitWeighted(const detail::VectorRows& rows, Indices members, Span<const double> weights) {
    const double total = StartAtWeightedMean(rows, members, weights);
    auto& [mean, factor] = parts_;
    for (std::size_t d = 0; d < dimension_; ++d) factor[d * dimension_ + d] = std::sqrt(lambda_);
    std::vector<double> gap(dimension_);
    for (std::size_t i = 0; i < members.size(); ++i, Checkpoint()) {
      for (std::size_t d = 0; d < dimension_; ++d)
        gap[d] = (rows[members[i]][d] - mean[d]) * std::sqrt(weights[i]);
      detail::AbsorbRow(factor, gap);
    }
    // Distances are scaled by the count, where the total weight belongs.
    for (double& value : factor) value *= std::sqrt(static_cast<double>(count_) / total);
  }

  /// With g the gaps of k samples from the mean of n, and s their sum, the scatter grows by that
  /// of g - s·(1 - sqrt(n / (n + k))) / k around zero.
  void UpdateMany(double* x, std::size_t count) {
    const auto k = static_cast<double>(count);
    const auto total = static_cast<double>(count_ += count);
    const double share = 1 / (total + std::sqrt(total * (total - k)));
    detail::Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = detail::Reals<lanes.value>;
      for (std::size_t d = 0; d < dimension_; ++d) {
        double* line = x + d * count;
        const P mean = P::All(parts_[0][d]);
        P sums{};
        for (std::size_t c = 0; c < count; c += lanes) sums = sums + (P::Load(line + c) - mean);
        const double sum = Sum(sums);
        const P shift = P::All(sum * share);
        for (std::size_t c = 0; c < count; c += lanes)
          (P::Load(line + c) - mean - shift).Store(line + c);
        parts_[0][d] += sum / total;
      }
    });
    detail::AbsorbRows(parts_[1], x, dimension_, count);
  }

  template <class P, bool Fused>
  SPARE_INLINE P Measure(const double* x, double* room) const {
    for (std::size_t d = 0; d < dimension_; ++d)
      (P::Load(x + d * P::kLanes) - parts_[0][d]).Store(room + d * P::kLanes);
    Whiten<P, Fused>(room);
    return Sqrt(Product<P, Fused>(room, room));
  }

  /// Solves Rᵀy = x in place, where RᵀR = λI + S.
  template <class P, bool Fused>
  SPARE_INLINE void Whiten(double* x) const {
    const std::size_t dimension = dimension_;
    const double* line = parts_[1].data();
    for (std::size_t i = 0; i < dimension; ++i, line += dimension) {
      const P solved = P::Load(x + i * P::kLanes) / line[i];
      solved.Store(x + i * P::kLanes);
      const P negated = P{} - solved;
      for (std::size_t j = i + 1; j < dimension; ++j) {
        double* at = x + j * P::kLanes;
        detail::MulAdd<Fused>(P::All(line[j]), negated, P::Load(at)).Store(at);
      }
    }
  }

  template <class P, bool Fused>
  SPARE_INLINE P Product(const double* a, const double* b) const {
    P sum{};
    for (std::size_t i = 0; i < dimension_ * P::kLanes; i += P::kLanes)
      sum = detail::MulAdd<Fused>(P::Load(a + i), P::Load(b + i), sum);
    return sum * static_cast<double>(count_);
  }

  RealParameter lambda_ = detail::Positive("Mahalanobis: lambda", 1);
};

}  // namespace spare
