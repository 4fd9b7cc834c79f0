#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "spare/core/neighbours.hpp"
#include "spare/engine/vectors/vector_set.hpp"

namespace spare::detail {

/// Points that change one at a time, laid out to be compared with the samples of a set.
class MovingPoints {
 public:
  explicit MovingPoints(const VectorSet& samples)
      : samples_(samples), dimension_(samples.Vectors().Dimension()) {}

  std::size_t Dimension() const { return dimension_; }

  /// Makes room for this many points, each of which must then be put.
  void Resize(std::size_t count) {
    count_ = count;
    width_ = RoundUp(count, PanelVectors(LaneCount()) * LaneCount());
    std::fill_n(panel_.Reserve(width_ * dimension_), width_ * dimension_, 0.0);
    sums_.Reserve(width_);
  }

  void Put(std::size_t position, Span<const double> point) {
    RequireSameLength("The sample and the model", dimension_, point.size());
    double* out = panel_.data() + position;
    for (std::size_t d = 0; d < point.size(); ++d) out[d * width_] = point[d];
  }

  Neighbour Nearest(std::size_t sample) {
    return WithTerm(samples_.Formula(), [&](auto term) {
      return Dispatch([&](auto lanes)
                          SPARE_KERNEL { return Find<decltype(term), lanes.value>(sample); });
    });
  }

 private:
  template <class Term, std::size_t W>
  SPARE_INLINE Neighbour Find(std::size_t sample) {
    using P = Reals<W>;
    const VectorFormula& formula = samples_.Formula();
    const double* row = samples_.Vectors()[sample];
    double* sums = sums_.data();
    for (std::size_t c = 0; c < width_; c += PanelVectors(W) * W)
      SumPanel<P, 1, PanelVectors(W)>(&row, Panel<double>{panel_.data() + c, dimension_, width_},
                                      TermAdder<Term>{formula.weights.data()}, sums + c, 0);
    constexpr double kLaneNumbers[kMostLanes] = {0, 1, 2, 3, 4, 5, 6, 7};
    P least = P::All(kInfinity), total{};
    for (std::size_t c = 0; c < count_; c += W) {
      const P used = P::All(static_cast<double>(count_ - c));
      const P sum = IfLess(P::Load(kLaneNumbers), used, P::Load(sums + c), P::All(kInfinity));
      least = Min(sum, least);
      total = total + sum;
    }
    if (std::isnan(Sum(total))) Fail("The measure gave NaN for sample ", sample, " and a model");
    // Sums that differ in their last digits may have one root, and then the first wins.
    const auto finish = [&](double sum) { return formula.root ? std::sqrt(sum) : sum; };
    const double best = Least(least);
    const P near = P::All(best * (1 + 1e-15));
    for (std::size_t first = 0;; first += 64) {
      std::uint64_t bits = 0;
      for (std::size_t c = 0; c < 64 && first + c < count_; c += W)
        bits |= NotAbove(P::Load(sums + first + c), near) << c;
      for (; bits != 0; bits &= bits - 1) {
        const std::size_t c = first + LowestBit(bits);
        if (sums[c] == best || finish(sums[c]) == finish(best)) return {finish(best), c};
      }
    }
  }

  const VectorSet& samples_;
  std::size_t dimension_, count_ = 0, width_ = 0;
  Scratch<double> panel_, sums_;
};

}  // namespace spare::detail
