#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/representatives/panel_model.hpp"

namespace spare {

inline constexpr NaturalType FHB_MT_SIMPSON = 0;
inline constexpr NaturalType FHB_MT_TRAPEZOIDAL = 1;

/// The bounding box of vectors, with a fuzzy membership around it (after Simpson, 1992) that
/// presumes data in the unit cube. `Diss` is 1 - `Eval`. Models Representative.
class FuzzyHyperbox : public detail::PanelModel<FuzzyHyperbox> {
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

  template <class T>
  RealType Eval(const T& sample) const {
    return 1 - Diss(sample);
  }

  static std::array<std::size_t, 2> Sizes(std::size_t dimension) { return {dimension, dimension}; }

 private:
  friend PanelModel;

  /// A box holds its samples, whatever they weigh.
  void FitWeighted(const detail::VectorRows& rows, Indices members,
                   Span<const double> /*weights*/) {
    for (const std::size_t i : members) Update(Span<const double>(rows[i], rows.Dimension()));
  }

  void UpdateMany(const double* x, std::size_t count) {
    count_ += count;
    detail::Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = detail::Reals<lanes.value>;
      for (std::size_t d = 0; d < dimension_; ++d) {
        P low = P::All(GetV()[d]), high = P::All(GetW()[d]);
        for (std::size_t c = 0; c < count; c += lanes) {
          const P some = P::Load(x + d * count + c);
          low = Min(some, low);
          high = Max(some, high);
        }
        parts_[0][d] = Least(low);
        parts_[1][d] =
            Reduce(high, [](const auto& a, const auto& b) SPARE_KERNEL { return Max(a, b); });
      }
    });
  }

  template <class P, bool Fused>
  SPARE_INLINE P Measure(const double* x, double* /*room*/) const {
    const P zero{}, one = P::All(1);
    P sum{}, largest{};
    for (std::size_t d = 0; d < dimension_; ++d, x += P::kLanes) {
      const P at = P::Load(x);
      const P outside = Max(Max(P::All(GetV()[d]) - at, at - GetW()[d]), zero);
      const P loss = Min(Min(outside, one) * gamma_.Value(), one);
      sum = sum + loss / static_cast<double>(dimension_);
      largest = Max(loss, largest);
    }
    return type_ == FHB_MT_SIMPSON ? Min(sum, one) : P{largest.raw};
  }

  RealParameter gamma_ = detail::NonNegative("FuzzyHyperbox: gamma", 1);
  NaturalParameter type_{"FuzzyHyperbox: the membership type", FHB_MT_SIMPSON, 0, 1};
};

}  // namespace spare
