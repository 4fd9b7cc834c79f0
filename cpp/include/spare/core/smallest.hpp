#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace spare::detail {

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
