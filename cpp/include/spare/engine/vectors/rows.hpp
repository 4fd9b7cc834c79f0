#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/sample_list.hpp"
#include "spare/engine/vectors/terms.hpp"

namespace spare::detail {

template <class T>
using IfContiguousReals =
    std::enable_if_t<std::is_convertible_v<decltype(Some<T>().data()), const double*>,
                     decltype(Some<T>().size())>;

/// Adding one to the exponent carries into the sign for NaN and infinity alone. Unlike
/// `std::isfinite`, this is vectorised.
inline bool AllFinite(Span<const double> values) {
  constexpr std::uint64_t kOne = std::uint64_t{1} << 52U;
  return Dispatch([=](auto /*lanes*/) SPARE_KERNEL {
    std::uint64_t carries = 0;
    for (const double value : values) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &value, sizeof bits);
      carries |= (bits & 0x7FF * kOne) + kOne;
    }
    return carries >> 63U == 0;
  });
}

/// The message counts positions in steps of `channels` values.
inline void RequireFinite(Span<const double> values, std::size_t sample, std::size_t channels = 1) {
  if (AllFinite(values)) return;
  for (std::size_t i = 0; i < values.size(); ++i)
    if (!std::isfinite(values[i]))
      Fail("Sample ", sample, " has ", values[i], " at position ", i / channels);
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

/// Views that keep their values alive.
inline SampleList<Span<const double>> RowsOf(const std::shared_ptr<const VectorRows>& rows) {
  const auto visit = [&](const auto& add) {
    for (std::size_t i = 0; i < rows->Size(); ++i)
      add(Span<const double>((*rows)[i], rows->Dimension()));
  };
  return SampleList<Span<const double>>::Collect(visit, rows, rows->Size());
}

/// The same, of any vectors once they are checked.
template <class T>
SampleList<Span<const double>> RowsOf(const SampleList<T>& samples) {
  return RowsOf(std::make_shared<const VectorRows>(samples));
}

}  // namespace spare::detail
