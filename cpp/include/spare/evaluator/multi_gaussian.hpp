#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/blocks.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare {

/// exp(-½ (x - mean)ᵀ A (x - mean)), where A is an inverse covariance. Models Evaluator.
class MultiGaussian {
 public:
  /// Comes first, and discards the parameters.
  void InputSizeSetup(std::size_t size) {
    if (size == 0) detail::Fail("MultiGaussian: the input size must be at least 1");
    size_ = size;
    mean_.clear();
    lower_.clear();
  }
  std::size_t InputSize() const { return size_; }

  /// `invCov` is symmetric and positive semidefinite: an Eigen matrix, or a container of rows.
  template <class Vector = std::vector<double>, class Matrix = std::vector<std::vector<double>>>
  void ParamSetup(const Vector& mean, const Matrix& invCov) {
    std::vector<double> values = detail::ToReals(mean);
    RequireSize("the mean", values.size());
    const auto square = detail::FiniteReals("MultiGaussian", Flattened(invCov));
    const auto at = [&](std::size_t i, std::size_t j) { return square[i * size_ + j]; };
    double largest = 0;
    for (const double entry : square) largest = std::max(largest, std::abs(entry));
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        // Inverting an ill-conditioned covariance leaves it this far from symmetric.
        const double slack = 1e-6 * std::sqrt(std::abs(at(i, i) * at(j, j))) + Noise(largest);
        if (std::abs(at(i, j) - at(j, i)) > slack)
          detail::Fail("MultiGaussian: the inverse covariance is not symmetric");
        values.push_back(at(i, j) + (at(j, i) - at(i, j)) / 2);
      }
    }
    ParamSetup(values);
  }

  /// Takes the mean, then the lower triangle of A by rows.
  template <class Sequence = std::vector<double>>
  void ParamSetup(const Sequence& sequence) {
    if (size_ == 0) detail::Fail("MultiGaussian: call InputSizeSetup first");
    auto values = detail::FiniteReals("MultiGaussian", sequence);
    if (values.size() != size_ + RowStart(size_))
      detail::Fail("MultiGaussian needs ", size_ + RowStart(size_), " values, not ", values.size());
    std::vector<double> lower(values.begin() + static_cast<std::ptrdiff_t>(size_), values.end());
    if (!IsSemidefinite(lower))
      detail::Fail("MultiGaussian: the inverse covariance is not positive semidefinite");
    values.resize(size_);
    mean_ = std::move(values);
    lower_ = std::move(lower);
  }

  /// The parameters as `ParamSetup(sequence)` takes them; none before that call.
  std::vector<double> Params() const {
    std::vector<double> values = mean_;
    values.insert(values.end(), lower_.begin(), lower_.end());
    return values;
  }

  template <class Sequence = std::vector<double>>
  double Eval(const Sequence& x) const {
    const auto values = detail::ToReals(x);
    RequireSize("the input", values.size());
    double result = 0;
    EvalBlock(values.data(), 1, &result);
    return result;
  }

  /// `Eval` of a block of `count` samples (see blocks.hpp).
  void EvalBlock(const double* x, std::size_t count, double* out) const {
    if (mean_.empty()) detail::Fail("MultiGaussian: call ParamSetup before Eval");
    const Span<const double> mean(mean_);
    const double* const lower = lower_.data();
    detail::ForEachPack(count, [=](auto lanes, std::size_t first) SPARE_KERNEL {
      using Reals = detail::Reals<lanes.value>;
      auto halfForm = Reals::All(0);
      const double* entry = lower;
      for (std::size_t i = 0; i < mean.size(); ++i) {
        auto row = Reals::All(0);
        for (std::size_t j = 0; j < i; ++j)
          row = MulAdd(Reals::Load(x + j * count + first) - mean[j], Reals::All(*entry++), row);
        const auto offset = Reals::Load(x + i * count + first) - mean[i];
        halfForm = MulAdd(offset, MulAdd(offset, Reals::All(0.5 * *entry++), row), halfForm);
      }
      Max(Reals::All(0), halfForm).Store(out + first);  // keeps NaN
    });
    detail::ExpOfNegatives({out, count});
  }

  void Save(std::ostream& out) const {
    detail::WriteReals(out, {static_cast<double>(size_)});
    detail::WriteReals(out, Params());
  }
  void Load(std::istream& in) {
    MultiGaussian loaded;
    loaded.size_ =
        detail::WholeNumber("MultiGaussian", "the size", detail::ReadReals(in, 1)[0], 0, 1U << 24U);
    if (const auto values = detail::ReadReals(in); !values.empty()) loaded.ParamSetup(values);
    *this = std::move(loaded);
  }

 private:
  template <class Matrix>
  using RowsCall = decltype(detail::Some<Matrix>().rows());

  static std::size_t RowStart(std::size_t row) { return row * (row + 1) / 2; }

  /// What rounding can leave in a matrix with this largest entry.
  double Noise(double largest) const {
    return 8 * static_cast<double>(size_) * std::numeric_limits<double>::epsilon() * largest;
  }

  void RequireSize(const char* what, std::size_t size) const {
    if (size_ == 0) detail::Fail("MultiGaussian: call InputSizeSetup first");
    if (size != size_) detail::Fail("MultiGaussian: ", what, " has size ", size, ", not ", size_);
  }

  template <class Matrix>
  std::vector<double> Flattened(const Matrix& matrix) const {
    const char* const what = "the inverse covariance";
    std::vector<double> square;
    if constexpr (detail::kCompiles<RowsCall, Matrix>) {
      RequireSize(what, static_cast<std::size_t>(matrix.rows()));
      RequireSize(what, static_cast<std::size_t>(matrix.cols()));
      for (decltype(matrix.rows()) i = 0; i < matrix.rows(); ++i)
        for (decltype(i) j = 0; j < matrix.cols(); ++j) square.push_back(matrix(i, j));
    } else {
      RequireSize(what, std::size(matrix));
      for (const auto& row : matrix) {
        RequireSize(what, std::size(row));
        square.insert(square.end(), std::begin(row), std::end(row));
      }
    }
    return square;
  }

  /// Whether the Cholesky factor exists once the diagonal is raised by a rounding error.
  bool IsSemidefinite(std::vector<double> factor) const {
    double largest = 0;
    for (const double entry : factor) largest = std::max(largest, std::abs(entry));
    if (largest == 0) return true;
    for (double& entry : factor) entry /= largest;
    for (std::size_t i = 0; i < size_; ++i) {
      Checkpoint();
      double* const row = &factor[RowStart(i)];
      row[i] += 1e-10 * std::abs(row[i]) + Noise(1);
      for (std::size_t j = 0; j <= i; ++j) {
        const double* const other = &factor[RowStart(j)];
        double rest = row[j];
        for (std::size_t k = 0; k < j; ++k) rest -= row[k] * other[k];
        if (j == i && !(rest > 0)) return false;
        row[j] = j == i ? std::sqrt(rest) : rest / other[j];
      }
    }
    return true;
  }

  std::size_t size_ = 0;
  std::vector<double> mean_, lower_;
};

}  // namespace spare
