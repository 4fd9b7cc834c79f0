#pragma once

// The features of the Weisfeiler-Lehman kernel. A subtree pattern is known by a 64-bit hash, so a
// graph's features need no dictionary, and do not depend on any other graph.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/batch/range.hpp"
#include "spare/graph/graph.hpp"

namespace spare::detail {

/// A hash good enough to stand for the value, which a user's `std::hash` need not be.
template <class T>
std::uint64_t Fingerprint([[maybe_unused]] const T& value) {
  constexpr std::uint64_t kSalt = 0x9e3779b97f4a7c15ULL;
  std::uint64_t bits = 0;
  if constexpr (std::is_floating_point_v<T>) {
    const double wide = static_cast<double>(value) + 0.0;  // -0 becomes +0
    if (std::isnan(wide)) Fail("WeisfeilerLehman: a label has NaN");
    std::memcpy(&bits, &wide, sizeof bits);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): any one-to-one conversion will do.
    bits = static_cast<std::uint64_t>(value);
  } else if constexpr (kCompiles<BeginCall, T>) {
    for (const auto& element : value) bits = Scramble(bits + Fingerprint(element));
  } else {
    static_assert(std::is_same_v<T, NoLabel>,
                  "WeisfeilerLehman takes labels that are numbers, enums, strings or containers "
                  "of those. For another type, give it a key that returns one.");
  }
  return Scramble(bits + kSalt);
}

/// Numbers hashes 0, 1, ... in order of first appearance.
class HashNumbers {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  /// Forgets all, and makes room for `most` hashes.
  void Reset(std::size_t most) {
    if (most >= kAbsent) Fail("WeisfeilerLehman: too many subtree patterns");
    std::size_t size = 8;
    while (size < 2 * most) size *= 2;
    slots_.assign(size, kAbsent);
    hashes_.clear();
  }

  std::size_t Size() const { return hashes_.size(); }
  std::uint32_t Find(std::uint64_t hash) const { return slots_[SlotOf(hash)]; }

  std::uint32_t Add(std::uint64_t hash) {
    std::uint32_t& number = slots_[SlotOf(hash)];
    if (number == kAbsent) {
      number = static_cast<std::uint32_t>(hashes_.size());
      hashes_.push_back(hash);
    }
    return number;
  }

 private:
  std::size_t SlotOf(std::uint64_t hash) const {
    std::size_t slot = hash & (slots_.size() - 1);
    while (slots_[slot] != kAbsent && hashes_[slots_[slot]] != hash)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> hashes_;
};

struct SubtreeCount {
  std::uint64_t pattern;
  double count;
};

/// Counts the patterns of one graph after another, reusing its memory.
class SubtreeCounter {
 public:
  template <class G, class VertexKey, class EdgeKey>
  std::vector<SubtreeCount> Count(const G& graph, const VertexKey& vertexKey,
                                  const EdgeKey& edgeKey, std::size_t iterations) {
    colours_.resize(graph.Order());
    // The second scrambling keeps a vertex label apart from an equal edge label.
    for (std::size_t i = 0; i < graph.Order(); ++i)
      colours_[i] = Scramble(Fingerprint(vertexKey(graph.VertexLabel(i))));
    arcs_.clear();
    ForEachArc(graph, [&](std::uint32_t from, std::uint32_t to, std::size_t edge) {
      arcs_.push_back({from, to, Fingerprint(edgeKey(graph.EdgeLabel(edge)))});
    });
    counts_.clear();
    Tally();
    for (std::size_t i = 0; i < iterations; ++i) {
      Refine();
      Tally();
    }
    return counts_;
  }

 private:
  struct Arc {
    std::uint32_t from, to;
    std::uint64_t label;
  };

  /// A sum of hashes stands for the multiset of (edge label, neighbour), with no need to sort it.
  void Refine() {
    sums_ = colours_;
    for (const Arc& arc : arcs_) sums_[arc.from] += Scramble(colours_[arc.to] + arc.label);
    for (std::size_t i = 0; i < sums_.size(); ++i) colours_[i] = Scramble(~sums_[i]);
    pacer_.Worked(sums_.size() + arcs_.size());
  }

  void Tally() {
    numbers_.Reset(colours_.size());
    const std::size_t first = counts_.size();
    for (const std::uint64_t colour : colours_) {
      const std::size_t at = first + numbers_.Add(colour);
      if (at == counts_.size()) counts_.push_back({colour, 0});
      ++counts_[at].count;
    }
  }

  std::vector<std::uint64_t> colours_, sums_;
  std::vector<Arc> arcs_;
  std::vector<SubtreeCount> counts_;
  HashNumbers numbers_;
  Pacer pacer_;
};

}  // namespace spare::detail
