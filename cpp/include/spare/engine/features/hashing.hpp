#pragma once

// A feature is known by a 64-bit hash, so that a sample's features need no dictionary, and do not
// depend on any other sample.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/batch/range.hpp"

namespace spare::detail {

/// A hash good enough to stand for the value, which a user's `std::hash` need not be.
template <class T>
std::uint64_t Fingerprint([[maybe_unused]] const T& value) {
  constexpr std::uint64_t kSalt = 0x9e3779b97f4a7c15ULL;
  std::uint64_t bits = 0;
  if constexpr (std::is_floating_point_v<T>) {
    const double rounded = static_cast<double>(value) + 0.0;  // -0 becomes +0
    if (std::isnan(rounded)) Fail("A label has NaN");
    std::memcpy(&bits, &rounded, sizeof bits);
    if constexpr (sizeof(T) > sizeof(double))
      if (value != rounded) bits += Fingerprint(static_cast<double>(value - rounded));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): any one-to-one conversion will do.
    bits = static_cast<std::uint64_t>(value);
  } else if constexpr (kCompiles<BeginCall, T>) {
    for (const auto& element : value) bits = Scramble(bits + Fingerprint(element));
  } else {
    static_assert(std::is_empty_v<T>,
                  "This kernel takes labels that are numbers, enums, strings or containers of "
                  "those. For another type, give it a key that returns one.");
  }
  return Scramble(bits + kSalt);
}

/// The hash of a sequence, from the hash of its start and its next elements.
template <class... Words>
constexpr std::uint64_t Chain(std::uint64_t hash, Words... next) {
  constexpr std::uint64_t kOdd = 0xd1342543de82ef95ULL;
  ((hash = Scramble(hash * kOdd + next + 1)), ...);
  return hash;
}

/// Numbers hashes 0, 1, ... in order of first appearance.
class HashNumbers {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  /// Forgets all, and makes room for `expected` hashes; it grows if more come.
  void Reset(std::size_t expected) {
    hashes_.clear();
    MakeRoom(expected);
  }

  std::size_t Size() const { return hashes_.size(); }
  const std::vector<std::uint64_t>& Hashes() const { return hashes_; }

  /// Needs a `Reset` or an `Add` before it.
  std::uint32_t Find(std::uint64_t hash) const { return slots_[SlotOf(hash)]; }

  std::uint32_t Add(std::uint64_t hash) {
    if (room_ == 0) MakeRoom(2 * hashes_.size());
    std::uint32_t& number = slots_[SlotOf(hash)];
    if (number == kAbsent) {
      number = static_cast<std::uint32_t>(hashes_.size());
      hashes_.push_back(hash);
      --room_;
    }
    return number;
  }

 private:
  void MakeRoom(std::size_t count) {
    if (count >= kAbsent / 2) Fail("There are more than ", kAbsent / 4, " distinct features");
    std::size_t size = 8;
    while (size < 2 * count) size *= 2;
    slots_.assign(size, kAbsent);
    room_ = size / 2 - hashes_.size();
    for (std::uint32_t i = 0; i < hashes_.size(); ++i) slots_[SlotOf(hashes_[i])] = i;
  }

  std::size_t SlotOf(std::uint64_t hash) const {
    std::size_t slot = hash & (slots_.size() - 1);
    while (slots_[slot] != kAbsent && hashes_[slots_[slot]] != hash)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> hashes_;
  std::size_t room_ = 0;
};

}  // namespace spare::detail
