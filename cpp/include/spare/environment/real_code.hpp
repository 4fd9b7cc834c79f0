#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/core/random.hpp"

namespace spare {

enum class Scale : bool { kLinear, kLogarithmic };

/// The closed interval of one real gene, and the scale on which it is searched.
struct GeneRange {
  double min = 0, max = 1;
  Scale scale = Scale::kLinear;

  /// The value a fraction of the way along, clamped to the interval.
  double At(double fraction) const {
    if (fraction <= 0 || fraction >= 1) return fraction <= 0 ? min : max;
    const double mixed = (1 - fraction) * Warp(min) + fraction * Warp(max);
    return std::clamp(scale == Scale::kLinear ? mixed : std::exp(mixed), min, max);
  }
  double FractionOf(double value) const {
    return (Warp(value) / 2 - Warp(min) / 2) / (Warp(max) / 2 - Warp(min) / 2);
  }

 private:
  double Warp(double value) const { return scale == Scale::kLinear ? value : std::log(value); }
};

/// Codes of bounded real genes, whose fitness is `FitnessAgent().Eval(code)`. Models Environment.
template <class Evaluator>
class RealCode {
 public:
  using CodeType = std::vector<double>;

  RealCode() : RealCode(std::vector<GeneRange>(1)) {}
  explicit RealCode(std::vector<GeneRange> ranges) : ranges_(std::move(ranges)) {
    if (ranges_.empty()) detail::Fail("RealCode: a code needs at least one gene");
    for (const GeneRange& range : ranges_) {
      if (!(range.min < range.max && std::isfinite(range.min) && std::isfinite(range.max)))
        detail::Fail("RealCode: [", range.min, ", ", range.max, "] is not a finite interval");
      if (range.scale == Scale::kLogarithmic && range.min <= 0)
        detail::Fail("RealCode: a logarithmic gene must be above 0, not ", range.min);
    }
  }

  SPARE_ACCESSOR(FitnessAgent, evaluator_)
  const std::vector<GeneRange>& Ranges() const { return ranges_; }
  std::size_t CodeSize() const { return ranges_.size(); }
  void RandSeedSetup(std::uint64_t seed) { random_ = Random(seed); }

  CodeType Breed() {
    CodeType code;
    for (const GeneRange& range : ranges_) code.push_back(range.At(random_.Uniform()));
    return code;
  }

  RealType Fitness(const CodeType& code) const {
    Check(code);
    return evaluator_.Eval(code);
  }

  /// Moves one gene, and each other with probability 1/length, by a normal step. The step's size
  /// is random too, from half the range down to 1/256 of it, so it both explores and refines.
  void Mutate(CodeType& code) {
    Check(code);
    const std::size_t certain = random_.Below(code.size());
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (i != certain && random_.Below(code.size()) != 0) continue;
      const double level = random_.Uniform();
      const double step = std::ldexp(0.5, -static_cast<int>(8 * level * level));
      code[i] = ranges_[i].At(ranges_[i].FractionOf(code[i]) + step * random_.Normal());
    }
  }

  /// Each gene is swapped, kept, or blended: drawn between the parents' or a little beyond.
  void Crossover(CodeType& a, CodeType& b) {
    Check(a);
    Check(b);
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (random_.Chance(0.5)) std::swap(a[i], b[i]);
      if (random_.Chance(0.5) || a[i] == b[i]) continue;
      const double first = ranges_[i].FractionOf(a[i]);
      const double second = ranges_[i].FractionOf(b[i]);
      const double shift = (second - first) * (random_.Uniform() - 0.5);
      a[i] = ranges_[i].At(first + shift);
      b[i] = ranges_[i].At(second - shift);
    }
  }

  /// @throws SpareLogicError unless the code has the right length and its genes are in range.
  void Check(const CodeType& code) const {
    detail::RequireSameLength("RealCode", code.size(), ranges_.size());
    for (std::size_t i = 0; i < code.size(); ++i)
      if (!(code[i] >= ranges_[i].min && code[i] <= ranges_[i].max))
        detail::Fail("RealCode: the gene ", code[i], " is not from ", ranges_[i].min, " to ",
                     ranges_[i].max);
  }

 private:
  std::vector<GeneRange> ranges_;
  Evaluator evaluator_;
  Random random_{2};
};

}  // namespace spare
