#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/supervised/svm/machines.hpp"

namespace spare::detail {

/// The kernel among the training samples: one whole matrix if that fits the budget, and otherwise
/// rows on request. Both come from the batch layer.
class TrainingKernel {
 public:
  TrainingKernel(const Prepared& samples, double bytes) : comparison_(samples, samples) {
    const auto count = static_cast<double>(samples->Size());
    if (count * count * sizeof(double) <= bytes) whole_ = MatrixOf(comparison_);
  }

  void FillRow(std::size_t row, Indices columns, double* out) const {
    if (whole_.rows == 0) FillMatrix(comparison_, {&row, 1}, columns, out);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (whole_.rows > 0) out[i] = whole_(row, columns[i]);
      if (!std::isfinite(out[i]))
        Fail("The kernel gave ", out[i], " for samples ", row, " and ", columns[i]);
    }
  }

 private:
  Comparison comparison_;
  Table<double> whole_;
};

/// The matrix of a problem's quadratic term, Qᵢⱼ = yᵢ·yⱼ·kᵢⱼ, with its latest columns kept.
///
/// Classification has a variable per sample, and y is its target. Regression has one with y = 1
/// for each sample, and then one with y = -1.
class Hessian {
 public:
  Hessian(const TrainingKernel& kernel, const SvmProblem& problem, double bytes)
      : kernel_(kernel),
        samples_(problem.samples),
        signs_(problem.targets),
        diagonal_(samples_.size()) {
    if (problem.regression) {
      signs_.assign(samples_.size(), 1);
      signs_.resize(2 * samples_.size(), -1);
    }
    for (std::size_t i = 0; i < samples_.size(); ++i)
      kernel.FillRow(samples_[i], samples_.Slice(i, 1), &diagonal_[i]);
    Repeat(diagonal_);
    columns_.resize(Size());
    lastUse_.resize(Size());
    const auto size = static_cast<double>(Size());
    room_ = static_cast<std::size_t>(std::max(3.0, std::min(size, bytes / sizeof(double) / size)));
  }

  std::size_t Size() const { return signs_.size(); }
  const std::vector<double>& Signs() const { return signs_; }
  double At(std::size_t i, std::size_t j) { return i == j ? diagonal_[i] : Kept(j)[i]; }

  /// It stays valid while two more are asked for. A step of the solver asks for at most four,
  /// which is how its iterations are limited and it can be cancelled.
  const double* Column(std::size_t j) {
    if (++requests_ > 4 * MostSvmIterations(Size())) FailToConverge();
    pacer_.Worked(Size());
    return Kept(j);
  }

 private:
  /// Extends values per sample to values per variable.
  void Repeat(std::vector<double>& values) const {
    values.resize(Size());
    for (std::size_t i = samples_.size(); i < Size(); ++i) values[i] = values[i - samples_.size()];
  }

  const double* Kept(std::size_t j) {
    lastUse_[j] = ++clock_;
    std::vector<double>& column = columns_[j];
    if (!column.empty()) return column.data();
    if (kept_.size() < room_) {
      kept_.push_back(j);
    } else {
      const auto stalest = std::min_element(
          kept_.begin(), kept_.end(), [&](auto a, auto b) { return lastUse_[a] < lastUse_[b]; });
      column.swap(columns_[std::exchange(*stalest, j)]);
    }
    column.resize(Size());
    kernel_.FillRow(samples_[j % samples_.size()], samples_, column.data());
    Repeat(column);
    for (std::size_t i = 0; i < Size(); ++i) column[i] *= signs_[i] * signs_[j];
    return column.data();
  }

  const TrainingKernel& kernel_;
  Indices samples_;
  std::vector<double> signs_, diagonal_;
  std::vector<std::vector<double>> columns_;
  std::vector<std::size_t> lastUse_, kept_;
  std::size_t room_, clock_ = 0, requests_ = 0;
  Pacer pacer_;
};

}  // namespace spare::detail
