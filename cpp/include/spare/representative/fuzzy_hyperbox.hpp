#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/representative/vector_model.hpp"

namespace spare {

inline constexpr NaturalType FHB_MT_SIMPSON = 0;
inline constexpr NaturalType FHB_MT_TRAPEZOIDAL = 1;

/// The bounding box of vectors, with a fuzzy membership around it (after Simpson, 1992) that
/// presumes data in the unit cube. `Diss` is 1 - `Eval`. Models Representative.
class FuzzyHyperbox : public detail::VectorModel<FuzzyHyperbox> {
 public:
  /// How fast the membership falls outside the box.
  SPARE_ACCESSOR(Gamma, gamma_)
  /// Whether it is the mean over the coordinates, or the least.
  SPARE_ACCESSOR(MembType, type_)

  /// The lower corner.
  const std::vector<double>& GetV() const { return parts_[0]; }
  /// The upper corner.
  const std::vector<double>& GetW() const { return parts_[1]; }

  template <class T, class = detail::IfVectors<T>>
  void Update(const T& sample) {
    const std::vector<double>& x = Read(sample);
    auto& [low, high] = parts_;
    if (Admit(x.size())) low = high = x;
    for (std::size_t d = 0; d < dimension_; ++d) {
      low[d] = std::min(low[d], x[d]);
      high[d] = std::max(high[d], x[d]);
    }
  }

  template <class T, class = detail::IfVectors<T>>
  RealType Diss(const T& sample) const {
    const std::vector<double>& x = Query(sample);
    double sum = 0;
    double largest = 0;
    for (std::size_t d = 0; d < dimension_; ++d) {
      const double outside = std::max({0.0, GetV()[d] - x[d], x[d] - GetW()[d]});
      const double loss = std::min(1.0, gamma_ * std::min(1.0, outside));
      sum += loss / static_cast<double>(dimension_);
      largest = std::max(largest, loss);
    }
    return type_ == FHB_MT_SIMPSON ? std::min(sum, 1.0) : largest;
  }

  template <class T>
  RealType Eval(const T& sample) const {
    return 1 - Diss(sample);
  }

  static std::array<std::size_t, 2> Sizes(std::size_t dimension) { return {dimension, dimension}; }

 private:
  RealParameter gamma_ = detail::NonNegative("FuzzyHyperbox: gamma", 1);
  NaturalParameter type_{"FuzzyHyperbox: the membership type", FHB_MT_SIMPSON, 0, 1};
};

}  // namespace spare
