#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/simd/dispatch.hpp"

namespace spare::detail {

/// The batch form of a measure that takes a few instructions on a small key per sample.
/// `from(a, count)` gives the function from key b to the value of (a, b), for `count` calls. The
/// keys of a block's columns lie side by side, so that the compiler can vectorise those.
template <class Key, class From>
class KeyedSet final : public PreparedSet {
 public:
  KeyedSet(std::vector<Key> keys, From from, bool symmetric)
      : PreparedSet(symmetric, std::vector<float>(keys.size(), kWork)),
        keys_(std::move(keys)),
        from_(std::move(from)) {}

  Filler Against(const PreparedSet& columns) const override {
    return [this, &other = SameKind(*this, columns)](const Block& block) {
      std::vector<Key> keys(block.columns.size());
      for (std::size_t c = 0; c < keys.size(); ++c) keys[c] = other.keys_[block.columns[c]];
      Dispatch([&](auto /*lanes*/) SPARE_KERNEL {
        double* value = block.values;
        for (const std::size_t row : block.rows) {
          const auto to = from_(keys_[row], keys.size());
          for (const Key key : keys) *value++ = to(key);
        }
      });
    };
  }

 private:
  static constexpr float kWork = 1;

  std::vector<Key> keys_;
  From from_;
};

template <class T, class KeyOf, class From>
Prepared PrepareKeys(const SampleList<T>& samples, const KeyOf& keyOf, From from, bool symmetric) {
  using Key = decltype(keyOf(samples[0]));
  std::vector<Key> keys(samples.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = keyOf(samples[i]);
  return std::make_shared<KeyedSet<Key, From>>(std::move(keys), std::move(from), symmetric);
}

}  // namespace spare::detail
