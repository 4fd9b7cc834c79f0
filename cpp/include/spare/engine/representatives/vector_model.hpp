#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/engine/simd/dispatch.hpp"
#include "spare/engine/vectors/rows.hpp"

namespace spare::detail {

template <class Derived>
class PanelModel;

/// A model absorbs samples side by side in multiples of this: whole vectors on any target.
inline constexpr std::size_t kPanelStep = 2 * kMostLanes;

/// What the representatives of vectors share: a count, a dimension that the first sample fixes,
/// and two arrays, whose sizes `Derived::Sizes(dimension)` gives.
template <class Derived>
class VectorModel {
 public:
  std::size_t GetCount() const { return count_; }

  /// All that the model has learnt, for `Restore`.
  std::vector<double> State() const {
    std::vector<double> state{static_cast<double>(count_), static_cast<double>(dimension_)};
    for (const auto& part : parts_) state.insert(state.end(), part.begin(), part.end());
    return state;
  }

  void Restore(Span<const double> state) {
    const auto size = static_cast<double>(state.size());
    if (size < 2 || !(state[0] >= 1 && state[0] < 0x1p53 && state[1] >= 0 && state[1] < size))
      Fail("The model's state is damaged");
    const auto sizes = Derived::Sizes(static_cast<std::size_t>(state[1]));
    RequireSameLength("The model's state", state.size(), 2 + sizes[0] + sizes[1]);
    count_ = static_cast<std::size_t>(state[0]);
    dimension_ = static_cast<std::size_t>(state[1]);
    parts_[0].assign(state.begin() + 2, state.begin() + 2 + sizes[0]);
    parts_[1].assign(state.end() - sizes[1], state.end());
  }

 private:
  friend Derived;
  friend PanelModel<Derived>;

  /// Counts a sample of this dimension. Returns whether it is the first; then the arrays are zeros.
  bool Admit(std::size_t dimension) {
    if (count_ == 0) {
      const auto sizes = Derived::Sizes(dimension);
      for (std::size_t i = 0; i < 2; ++i) parts_[i].assign(sizes[i], 0);
      dimension_ = dimension;
    }
    RequireSameLength("The sample and the model", dimension, dimension_);
    return count_++ == 0;
  }

  /// Starts afresh with these rows counted, and their weighted mean as the first array. Returns the
  /// total weight.
  double StartAtWeightedMean(const VectorRows& rows, Indices members, Span<const double> weights) {
    count_ = 0;
    Admit(rows.Dimension());
    count_ = members.size();
    double total = 0;
    double* mean = parts_[0].data();
    for (std::size_t i = 0; i < members.size(); ++i) {
      const double* row = rows[members[i]];
      const double weight = weights[i];
      for (std::size_t d = 0; d < dimension_; ++d) mean[d] += weight * row[d];
      total += weight;
    }
    for (double& value : parts_[0]) value /= total;
    return total;
  }

  /// A checked copy of a sample, valid until this thread's next.
  template <class T>
  static std::vector<double>& Read(const T& sample) {
    thread_local std::vector<double> values;
    const auto vector = AsVector(sample);
    values.assign(vector.begin(), vector.end());
    for (std::size_t i = 0; i < values.size(); ++i)
      if (!std::isfinite(values[i])) Fail("The sample has ", values[i], " at position ", i);
    return values;
  }

  template <class T>
  std::vector<double>& Query(const T& sample) const {
    std::vector<double>& values = Read(sample);
    RequireDimension(values.size());
    return values;
  }

  void RequireDimension(std::size_t dimension) const {
    RequireUpdated();
    RequireSameLength("The sample and the model", dimension, dimension_);
  }

  void RequireUpdated() const {
    if (count_ == 0) Fail("The model is empty: call Update first");
  }

  std::size_t count_ = 0, dimension_ = 0;
  std::array<std::vector<double>, 2> parts_;
};

}  // namespace spare::detail
