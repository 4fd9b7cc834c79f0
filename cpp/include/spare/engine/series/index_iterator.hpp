#pragma once

#include <cstddef>
#include <iterator>
#include <utility>

namespace spare::detail {

/// Walks `view[0]`, `view[1]`, ... of a small view whose elements are made on demand. It has what
/// loops, containers' constructors and `std::distance` need.
template <class View>
struct IndexIterator {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = decltype(std::declval<const View&>()[0]);
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = value_type;

  View view;
  std::size_t index;

  value_type operator*() const { return view[index]; }
  IndexIterator& operator++() { return ++index, *this; }
  IndexIterator& operator--() { return --index, *this; }
  IndexIterator& operator+=(difference_type steps) {
    return index += static_cast<std::size_t>(steps), *this;
  }
  bool operator==(const IndexIterator& other) const { return index == other.index; }
  bool operator!=(const IndexIterator& other) const { return index != other.index; }
  difference_type operator-(const IndexIterator& other) const {
    return static_cast<difference_type>(index - other.index);
  }
};

}  // namespace spare::detail
