#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/sample_list.hpp"
#include "spare/vector/terms.hpp"

namespace spare::detail {

template <class T>
using IfContiguousReals =
    std::enable_if_t<std::is_convertible_v<decltype(Some<T>().data()), const double*>,
                     decltype(Some<T>().size())>;

template <class R>
void RequireFinite(const R& values, std::size_t sample) {
  double zero = 0;
  for (const double value : values) zero += value * 0;
  if (zero == 0) return;
  std::size_t position = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) Fail("Sample ", sample, " has ", value, " at position ", position);
    ++position;
  }
}

/// Vectors of one length as arrays of double: the samples' own where they are that already.
class VectorRows {
 public:
  template <class T>
  explicit VectorRows(const SampleList<T>& samples)
      : dimension_(samples.empty() ? 0 : AsVector(samples[0]).size()) {
    rows_.reserve(samples.size());
    if constexpr (kCompiles<IfContiguousReals, T>) {
      owner_ = std::make_shared<SampleList<T>>(samples);
    } else {
      copies_.reserve(samples.size() * dimension_);
    }
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto vector = AsVector(samples[i]);
      if (vector.size() != dimension_)
        Fail("Sample ", i, " has length ", vector.size(), ", but sample 0 has ", dimension_);
      if constexpr (kCompiles<IfContiguousReals, T>) {
        rows_.push_back(samples[i].data());
      } else {
        copies_.insert(copies_.end(), vector.begin(), vector.end());
        rows_.push_back(copies_.data() + i * dimension_);
      }
      RequireFinite(Span<const double>(rows_.back(), dimension_), i);
    }
  }
  VectorRows(const VectorRows&) = delete;
  VectorRows& operator=(const VectorRows&) = delete;
  ~VectorRows() = default;

  std::size_t Size() const { return rows_.size(); }
  std::size_t Dimension() const { return dimension_; }
  const double* operator[](std::size_t i) const { return rows_[i]; }

 private:
  std::size_t dimension_;
  std::vector<const double*> rows_;
  std::vector<double> copies_;
  std::shared_ptr<const void> owner_;
};

/// Checked vectors of one length, as views that keep their values alive.
template <class T>
SampleList<Span<const double>> RowsOf(const SampleList<T>& samples) {
  const auto rows = std::make_shared<const VectorRows>(samples);
  const auto visit = [&](const auto& add) {
    for (std::size_t i = 0; i < rows->Size(); ++i)
      add(Span<const double>((*rows)[i], rows->Dimension()));
  };
  return SampleList<Span<const double>>::Collect(visit, rows);
}

}  // namespace spare::detail
