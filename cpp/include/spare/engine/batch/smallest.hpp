#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstring>
#include <limits>
#include <vector>

#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// The second smallest of all the lanes, where none of `least` is above the same one of `second`.
template <class T, std::size_t N>
SPARE_INLINE T SecondLane(const Pack<T, N>& least, const Pack<T, N>& second) {
  if constexpr (N == 1) {
    return second.raw;
  } else {
    Pack<T, N / 2> a[2], b[2];
    std::memcpy(a, &least.raw, sizeof a);
    std::memcpy(b, &second.raw, sizeof b);
    return SecondLane(Min(a[0], a[1]), Min(Max(a[0], a[1]), Min(b[0], b[1])));
  }
}

/// The k-th smallest lane, for k from 1 to the number of lanes. If the lanes are the minima of the
/// parts of a row, at least k of the row's values are not above it.
template <class T, std::size_t N>
SPARE_INLINE T KthLane(const Pack<T, N>& lanes, std::size_t k) {
  if (k == 1) return Least(lanes);
  if (k == 2) return SecondLane(lanes, Pack<T, N>::All(std::numeric_limits<T>::infinity()));
  T kth = std::numeric_limits<T>::infinity();
  SPARE_UNROLL
  for (std::size_t lane = 0; lane < N; ++lane) {
    const std::bitset<N> notAbove(NotAbove(lanes, Pack<T, N>::All(lanes[lane])));
    kth = std::min(kth, notAbove.count() >= k ? lanes[lane] : kth);
  }
  return kth;
}

/// Tracks the k-th smallest of the values offered: the limit that `Block::keep` sets on a row.
template <class T>
class Smallest {
 public:
  /// With k = 0 the limit stays infinite.
  void Reset(std::size_t k) {
    heap_.assign(k, kNone);
    limit_ = kNone;
  }

  void Offer(T value) {
    if (heap_.empty() || !(value < limit_)) return;
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.back() = value;
    std::push_heap(heap_.begin(), heap_.end());
    limit_ = heap_.front();
  }

  T Limit() const { return limit_; }

 private:
  static constexpr T kNone = std::numeric_limits<T>::infinity();
  std::vector<T> heap_;
  T limit_ = kNone;
};

}  // namespace spare::detail
