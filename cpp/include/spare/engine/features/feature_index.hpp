#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/features/counts.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Adds one feature's part of an overlap. One lane rounds as a vector of W lanes does.
template <Overlap How, std::size_t W, std::size_t N>
SPARE_INLINE Reals<N> AddOverlap(const Reals<N>& a, const Reals<N>& b, const Reals<N>& sum) {
  if constexpr (How == Overlap::kDot) {
    return MulAdd<kFuses<W>>(a, b, sum);
  } else {
    return Min(a, b) + sum;
  }
}

/// An inverted index. For each feature it has the value in each of some samples: as a dense row if
/// many have the feature, and otherwise as a list.
class FeatureIndex {
 public:
  FeatureIndex(const std::vector<FeatureVector>& samples, Indices chosen)
      : width_(RoundUp(chosen.size(), kMostLanes)) {
    std::size_t total = 0;
    for (const std::size_t i : chosen) total += samples[i].size();
    // Most look-ups miss, and do so sooner in an emptier table, as long as it stays in the cache.
    keys_.Reset(std::max(total, std::min(8 * total, kCachedKeys)));
    std::vector<std::uint32_t> numbers(total);
    std::uint32_t* number = numbers.data();
    Pacer pacer;
    for (const std::size_t i : chosen) {
      for (const Feature& feature : samples[i]) *number++ = keys_.Add(feature.key);
      pacer.Worked(samples[i].size());
    }
    places_.resize(keys_.Size());
    for (const std::uint32_t key : numbers) ++places_[key].listed;
    std::size_t denseSize = 0;
    std::size_t listSize = 0;
    for (Place& place : places_) {
      const std::size_t holders = place.listed;
      const bool dense = holders > 4 && kListCost * holders >= width_;
      std::size_t& end = dense ? denseSize : listSize;
      place = {end, 0, dense};
      end += dense ? width_ : holders;
    }
    std::fill_n(dense_.Reserve(denseSize), denseSize, 0.0);
    lists_.resize(listSize);
    number = numbers.data();
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      for (const Feature& feature : samples[chosen[i]]) {
        Place& place = places_[*number++];
        if (place.dense) {
          dense_.data()[place.first + i] = feature.value;
        } else {
          lists_[place.first + place.listed++] = {i, feature.value};
        }
      }
    }
  }

  std::size_t Width() const { return width_; }

  /// Writes `Width()` overlaps with one sample, each summed in the order of that sample's features.
  template <Overlap How, std::size_t W>
  SPARE_INLINE void Overlaps(const FeatureVector& sample, double* sums) const {
    std::fill_n(sums, width_, 0.0);
    for (const Feature& feature : sample) {
      const std::uint32_t number = keys_.Find(feature.key);
      if (number == HashNumbers::kAbsent) continue;
      const Place place = places_[number];
      const double value = feature.value;
      for (const Holder& holder :
           Span<const Holder>(lists_.data() + (place.dense ? 0 : place.first), place.listed))
        sums[holder.sample] =
            AddOverlap<How, W, 1>({holder.value}, {value}, {sums[holder.sample]}).raw;
      if (!place.dense) continue;
      const double* const row = dense_.data() + place.first;
      const auto own = Reals<W>::All(value);
      for (std::size_t first = 0, width = width_; first < width; first += kMostLanes) {
        SPARE_UNROLL
        for (std::size_t lane = 0, i = first; lane < kMostLanes; lane += W, i += W)
          AddOverlap<How, W>(Reals<W>::Load(row + i), own, Reals<W>::Load(sums + i))
              .Store(sums + i);
      }
    }
  }

 private:
  static constexpr std::size_t kListCost = 8;  // of an entry of a list, in entries of a dense row
  static constexpr std::size_t kCachedKeys = 4096;

  struct Place {
    std::size_t first;
    std::uint32_t listed;
    bool dense;
  };
  struct Holder {
    std::size_t sample;
    double value;
  };

  std::size_t width_;
  HashNumbers keys_;
  std::vector<Place> places_;
  Scratch<double> dense_;
  std::vector<Holder> lists_;
};

}  // namespace spare::detail
