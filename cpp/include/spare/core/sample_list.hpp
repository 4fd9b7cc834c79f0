#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/types.hpp"
#include "spare/engine/batch/range.hpp"

namespace spare {

/// An immutable list of samples that is cheap to copy. It borrows the samples that already exist
/// somewhere, which must outlive it, and owns those that had to be made.
template <class T>
class SampleList {
 public:
  SampleList() : SampleList(std::make_shared<Store>()) {}

  /// The list of what `visit(add)` passes to `add`: lvalues are borrowed, temporaries kept.
  /// `owner` is kept alive with the list. `expected` samples get their room at once.
  template <class Visit>
  static SampleList Collect(const Visit& visit, std::shared_ptr<const void> owner = nullptr,
                            std::size_t expected = 0) {
    auto store = std::make_shared<Store>();
    store->owner = std::move(owner);
    store->samples.reserve(expected);
    visit([&](auto&& sample) {
      using Given = decltype(sample);
      if constexpr (std::is_lvalue_reference_v<Given> && std::is_same_v<std::decay_t<Given>, T>) {
        store->samples.push_back(std::addressof(sample));
      } else {
        store->samples.push_back(
            &store->Room().emplace_back(Made{T(std::forward<Given>(sample))}).sample);
      }
    });
    return SampleList(std::move(store));
  }

  template <class It>
  static SampleList Borrow(It first, It last) {
    return Collect([&](const auto& add) {
      for (It it = first; it != last; ++it) add(*it);
    });
  }
  static SampleList Borrow(const T& sample) {
    return Collect([&](const auto& add) { add(sample); });
  }
  template <class It>
  static SampleList Copy(It first, It last) {
    return Collect([&](const auto& add) {
      for (It it = first; it != last; ++it) add(T(*it));
    });
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& operator[](std::size_t i) const { return *samples_[i]; }

  /// `Collect` for samples that may point into this list's.
  template <class U, class Visit>
  SampleList<U> Derive(const Visit& visit, std::size_t expected = 0) const {
    return SampleList<U>::Collect(visit, store_, expected);
  }

  SampleList Select(Indices positions) const {
    return Derive<T>([&](const auto& add) {
      for (const std::size_t i : positions) add((*this)[i]);
    });
  }

  template <class Function>
  auto Map(const Function& function) const {
    return Derive<std::decay_t<std::invoke_result_t<Function, const T&>>>(
        [&](const auto& add) {
          for (std::size_t i = 0; i < size_; ++i) add(function((*this)[i]));
        },
        size_);
  }

 private:
  struct Made {
    T sample;
  };

  struct Store {
    std::vector<const T*> samples;
    std::vector<std::vector<Made>> made;  ///< Parts that never grow, so their samples stay put.
    std::shared_ptr<const void> owner;

    std::vector<Made>& Room() {
      if (made.empty() || made.back().size() == made.back().capacity())
        made.emplace_back().reserve(std::clamp<std::size_t>(8 * samples.size(), 16, 4096));
      return made.back();
    }
  };

  explicit SampleList(std::shared_ptr<const Store> store)
      : store_(std::move(store)), samples_(store_->samples.data()), size_(store_->samples.size()) {}

  std::shared_ptr<const Store> store_;
  const T* const* samples_;
  std::size_t size_;
};

/// Borrows the samples between two iterators, or of a range.
template <class It>
auto ListOf(It first, It last) {
  return SampleList<detail::ValueOf<It>>::Borrow(first, last);
}
template <class R>
auto ListOf(const R& samples) {
  const auto range = detail::AsRange(samples);
  return ListOf(range.begin(), range.end());
}

}  // namespace spare
