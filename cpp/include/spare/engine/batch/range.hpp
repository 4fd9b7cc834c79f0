#pragma once

#include <cstddef>
#include <iterator>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/concepts.hpp"

namespace spare::detail {

template <class It>
struct Range {
  It first, last;

  It begin() const { return first; }
  It end() const { return last; }
  std::size_t size() const { return static_cast<std::size_t>(std::distance(first, last)); }
  bool empty() const { return first == last; }
};

template <class T>
using BeginCall = decltype(std::begin(Some<T>()));

/// A range argument is a container or a `std::pair` of forward iterators.
template <class Container, class It = BeginCall<Container>>
Range<It> AsRange(const Container& container) {
  return {std::begin(container), std::end(container)};
}
template <class It, class = typename std::iterator_traits<It>::value_type>
Range<It> AsRange(const std::pair<It, It>& iterators) {
  return {iterators.first, iterators.second};
}

template <class It>
using ValueOf = std::remove_cv_t<typename std::iterator_traits<It>::value_type>;
template <class R>
using ElementOf = ValueOf<decltype(AsRange(Some<R>()).begin())>;
template <class R>
using IfNumericRange = std::enable_if_t<std::is_arithmetic_v<ElementOf<R>>>;
template <class R>
inline constexpr bool kIsNumericRange = kCompiles<IfNumericRange, R>;

template <class R>
std::vector<double> ToReals(const R& numbers) {
  const auto range = AsRange(numbers);
  return std::vector<double>(range.begin(), range.end());
}

/// 0, 1, ..., count - 1.
inline std::vector<std::size_t> AllIndices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), std::size_t{0});
  return indices;
}

}  // namespace spare::detail
