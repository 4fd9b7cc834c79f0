#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace spare {

namespace detail {

/// A bijection that spreads every input bit over the output (the finaliser of SplitMix64).
constexpr std::uint64_t Scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

}  // namespace detail

/// Seeded random numbers (SplitMix64; Steele, Lea and Flood, 2014).
///
/// The standard distributions differ between libraries, so these are built from integer and
/// exactly rounded operations alone: a seed gives the same numbers on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed = 1) : state_(detail::Scramble(seed)) {}

  std::uint64_t Bits() { return detail::Scramble(state_ += 0x9e3779b97f4a7c15ULL); }

  /// Uniform on 0...count-1; a count of 0 stands for 2^64.
  std::uint64_t Below(std::uint64_t count) {
    if (count == 0) return Bits();
    const std::uint64_t biased = (0 - count) % count;
    std::uint64_t bits = Bits();
    while (bits < biased) bits = Bits();
    return bits % count;
  }

  /// Uniform on [0, 1).
  double Uniform() { return static_cast<double>(Bits() >> 11U) * 0x1p-53; }

  bool Chance(double probability) { return Uniform() < probability; }

  /// Mean 0 and variance 1, as the sum of twelve uniform numbers: normal but for the far tails.
  double Normal() {
    double sum = -6;
    for (int i = 0; i < 12; ++i) sum += Uniform();
    return sum;
  }

  /// A position, with probability proportional to its weight; uniform if all weights are 0.
  template <class Weights>
  std::size_t Pick(const Weights& weights) {
    double total = 0;
    for (const double weight : weights) total += weight;
    if (!(total > 0)) return Below(weights.size());
    const double target = Uniform() * total;
    double reached = 0;
    std::size_t last = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] <= 0) continue;
      last = i;
      reached += weights[i];
      if (target < reached) break;
    }
    return last;
  }

  template <class Container>
  void Shuffle(Container& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace spare
