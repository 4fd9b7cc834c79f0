#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/matrix.hpp"

namespace spare {

/// f(x) = Σ coefficients[i]·k(training sample samples[i], x) + bias.
struct DecisionFunction {
  std::vector<std::size_t> samples;
  std::vector<double> coefficients;
  double bias = 0;
};

namespace detail {

/// One problem for a solver: classification with targets of ±1, or regression.
struct SvmProblem {
  bool regression, byNu;
  double c, nu, p, eps, cacheMegabytes;
  std::vector<std::size_t> samples;
  std::vector<double> targets;
};

/// The limit of libsvm, for a problem of this many variables.
inline std::size_t MostSvmIterations(std::size_t variables) {
  return std::max<std::size_t>(10'000'000, 100 * variables);
}

[[noreturn]] inline void FailToConverge() {
  throw SpareRuntimeError(
      "The SVM solver stopped at its iteration limit: scale the features, lower C or raise Eps");
}

/// Decision functions with the support vectors that they share. Copies share the vectors, which
/// never change.
template <class Sample>
class KernelMachines {
 public:
  using Prepare = std::function<Prepared(const SampleList<Sample>&)>;

  KernelMachines() = default;

  /// `sampleAt(i)` gives training sample i, and is asked for the support vectors in rising order.
  template <class SampleAt>
  KernelMachines(std::vector<DecisionFunction> functions, Prepare prepare, const SampleAt& sampleAt)
      : functions_(std::move(functions)), prepare_(std::move(prepare)) {
    for (const DecisionFunction& f : functions_) {
      double sum = f.bias;
      for (const double coefficient : f.coefficients) sum += coefficient;
      if (!std::isfinite(sum))
        Fail("The SVM has no finite solution: scale the features, or try another nu");
      support_.insert(support_.end(), f.samples.begin(), f.samples.end());
    }
    std::sort(support_.begin(), support_.end());
    support_.erase(std::unique(support_.begin(), support_.end()), support_.end());
    for (const DecisionFunction& f : functions_) {
      auto& places = places_.emplace_back();
      for (const std::size_t i : f.samples)
        places.push_back(static_cast<std::size_t>(
            std::lower_bound(support_.begin(), support_.end(), i) - support_.begin()));
    }
    vectors_ = SampleList<Sample>::Collect([&](const auto& add) {
      for (const std::size_t i : support_) add(Sample(sampleAt(i)));
    });
    prepared_ = prepare_(vectors_);
  }

  bool Learnt() const { return prepared_ != nullptr; }
  const Prepare& Kernel() const { return prepare_; }
  const std::vector<DecisionFunction>& Functions() const { return functions_; }
  const std::vector<std::size_t>& Support() const { return support_; }
  const SampleList<Sample>& Vectors() const { return vectors_; }

  /// A row per query, and a column per function.
  Table<double> Values(const SampleList<Sample>& queries) const {
    constexpr std::size_t kMostCells = std::size_t{1} << 20U;
    Table<double> values(queries.size(), functions_.size());
    const Comparison comparison(prepare_(queries), prepared_);
    const auto rows = AllIndices(queries.size());
    const auto columns = AllIndices(support_.size());
    const std::size_t step = 1 + kMostCells / (1 + columns.size());
    std::vector<double> kernel(std::min(step, rows.size()) * columns.size());
    for (std::size_t first = 0; first < rows.size(); first += step) {
      const Indices some = Indices(rows).Slice(first, step);
      FillMatrix(comparison, some, columns, kernel.data());
      for (std::size_t r = 0; r < some.size(); ++r)
        for (std::size_t f = 0; f < functions_.size(); ++f)
          values(first + r, f) = Value(f, kernel.data() + r * columns.size());
    }
    return values;
  }

 private:
  double Value(std::size_t f, const double* kernel) const {
    double sum = 0;
    for (std::size_t i = 0; i < places_[f].size(); ++i)
      sum += functions_[f].coefficients[i] * kernel[places_[f][i]];
    if (!std::isfinite(sum)) Fail("The kernel gave a value that is not finite");
    return sum + functions_[f].bias;
  }

  std::vector<DecisionFunction> functions_;
  std::vector<std::size_t> support_;
  std::vector<std::vector<std::size_t>> places_;  ///< Of each function's samples in `support_`.
  Prepare prepare_;
  SampleList<Sample> vectors_;
  Prepared prepared_;
};

}  // namespace detail
}  // namespace spare
