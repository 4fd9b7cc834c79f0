#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/core/random.hpp"

namespace spare {

/// Codes of a fixed number of integer genes, whose fitness is `FitnessAgent().Eval(code)`.
/// Models Environment.
template <class Gene, class Evaluator>
class DiscreteCode {
  static_assert(std::is_integral_v<Gene>, "DiscreteCode needs an integer gene type.");

 public:
  using CodeType = std::vector<Gene>;

  DiscreteCode() : DiscreteCode(16, 0, 1) {}
  /// Genes run from `min` to `max` inclusive.
  DiscreteCode(std::size_t length, Gene min, Gene max) : length_(length), min_(min), max_(max) {
    if (length == 0) detail::Fail("DiscreteCode: a code needs at least one gene");
    if (min >= max) detail::Fail("DiscreteCode: the least gene must be below the greatest");
  }

  SPARE_ACCESSOR(FitnessAgent, evaluator_)
  /// The share of crossovers that swap each gene with probability 1/2.
  SPARE_ACCESSOR(UniformRate, uniformRate_)
  /// The share of the other crossovers that cut twice instead of once.
  SPARE_ACCESSOR(TwoPointRate, twoPointRate_)

  std::size_t CodeSize() const { return length_; }
  Gene GeneMin() const { return min_; }
  Gene GeneMax() const { return max_; }

  /// The second seed drives the choice of crossover, and the first all else.
  void RandSeedSetup(std::uint64_t seed, std::uint64_t crossoverSeed) {
    random_ = Random(seed);
    crossoverRandom_ = Random(crossoverSeed);
  }

  /// The number of distinct codes, or 2^32 - 1 if there are more.
  NaturalType MaxPopulation() const {
    constexpr std::uint64_t kMost = std::numeric_limits<NaturalType>::max();
    const std::uint64_t values = Values() == 0 ? kMost : std::min(Values(), kMost);
    std::uint64_t codes = 1;
    for (std::size_t i = 0; i < length_ && codes < kMost; ++i) codes *= values;
    return static_cast<NaturalType>(std::min(codes, kMost));
  }

  CodeType Breed() {
    CodeType code(length_);
    for (auto&& gene : code) gene = Draw();
    return code;
  }

  RealType Fitness(const CodeType& code) const {
    Check(code);
    return evaluator_.Eval(code);
  }

  /// Redraws one gene.
  void Mutate(CodeType& code) {
    Check(code);
    const std::size_t position = random_.Below(length_);
    code[position] = Draw();
  }

  void Crossover(CodeType& a, CodeType& b) {
    Check(a);
    Check(b);
    if (length_ == 1) return;
    const bool uniform = crossoverRandom_.Chance(uniformRate_);
    std::size_t first = 0;
    std::size_t last = length_;
    if (!uniform) {
      first = 1 + random_.Below(length_ - 1);
      if (crossoverRandom_.Chance(twoPointRate_) && length_ > 2) {
        last = 1 + random_.Below(length_ - 2);
        last += last >= first ? 1 : 0;
        if (last < first) std::swap(first, last);
      }
    }
    using std::swap;
    for (std::size_t i = first; i < last; ++i)
      if (!uniform || random_.Chance(0.5)) swap(a[i], b[i]);
  }

  /// @throws SpareLogicError unless the code has the right length and its genes are in range.
  void Check(const CodeType& code) const {
    detail::RequireSameLength("DiscreteCode", code.size(), length_);
    for (const Gene gene : code)
      if (gene < min_ || gene > max_)
        detail::Fail("DiscreteCode: the gene ", +gene, " is not from ", +min_, " to ", +max_);
  }

 private:
  /// Modulo 2^64.
  std::uint64_t Values() const {
    return static_cast<std::uint64_t>(max_) - static_cast<std::uint64_t>(min_) + 1;
  }
  Gene Draw() {
    return static_cast<Gene>(static_cast<std::uint64_t>(min_) + random_.Below(Values()));
  }

  std::size_t length_;
  Gene min_, max_;
  Evaluator evaluator_;
  RealParameter uniformRate_ = detail::Fraction("DiscreteCode: the uniform rate", 0.33);
  RealParameter twoPointRate_ = detail::Fraction("DiscreteCode: the two-point rate", 0.5);
  Random random_{2}, crossoverRandom_{3};
};

}  // namespace spare
