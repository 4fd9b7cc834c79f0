#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace spare {

using RealType = double;
using NaturalType = std::uint32_t;
using IntegerType = std::int32_t;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A view of contiguous elements that someone else owns.
template <class T>
class Span {
 public:
  using value_type = std::remove_cv_t<T>;

  Span() = default;
  Span(T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Container, class = std::enable_if_t<std::is_convertible_v<
                                 decltype(std::declval<Container&>().data()), T*>>>
  Span(Container& container) : data_(container.data()), size_(container.size()) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) const { return data_[i]; }

  /// The `count` elements from `first` on, or as many of them as there are.
  Span Slice(std::size_t first, std::size_t count) const {
    return {data_ + first, count < size_ - first ? count : size_ - first};
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

using Indices = Span<const std::size_t>;

namespace detail {

constexpr std::size_t DivideUp(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
constexpr std::size_t RoundUp(std::size_t a, std::size_t b) { return DivideUp(a, b) * b; }

}  // namespace detail
}  // namespace spare
