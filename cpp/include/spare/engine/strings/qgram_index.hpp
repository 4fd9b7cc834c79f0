#pragma once

// An exact index for the strings within a few edits of a query, after the partition filter of Li,
// Deng, Wang and Feng ("Pass-Join", 2011).
//
// A string that may be k edits from a query is cut into k + 1 q-grams. One of them must then occur
// unchanged in the query, near its own position. A symbol is left out between two q-grams, so that
// a swap of neighbours damages only one.

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/strings/packed_strings.hpp"

namespace spare::detail {

class QgramIndex {
 public:
  /// Indexes `strings` for the queries of some lengths that `scale` puts within `radius` of them.
  QgramIndex(const PackedStrings& strings, const std::vector<std::size_t>& queryLengths,
             const EditScale& scale, double radius) {
    for (std::size_t i = 0; i < strings.Size(); ++i) {
      const Text text = strings.TextOf(i);
      byLength_[text.size()].members.push_back({SignatureOf(text), static_cast<Code>(i), 0});
    }
    for (const std::size_t length : queryLengths) partners_[length];
    for (auto& [m, partners] : partners_) {
      Checkpoint();
      for (auto& [n, group] : byLength_) {
        const auto edits = MostEdits(scale, radius, m, n);
        if (!edits) continue;
        partners.push_back({n, *edits, &group});
        group.parts = std::max(group.parts, *edits + 1);
      }
    }
    BuildTable(strings);
  }

  /// One query's result, and memory that the next query reuses.
  struct Lookup {
    /// A q-gram of the query, and then the entries of its slot.
    struct Probe {
      std::uint64_t hash;
      std::size_t edits, first, last;
    };

    std::vector<Code> query;              ///< In the codes of the indexed strings.
    std::vector<std::size_t> candidates;  ///< Ascending; all strings within the radius are here.
    std::vector<Probe> probes;
  };

  /// Finds the candidates for `lookup.query`. Returns the cost, in entries scanned.
  SPARE_INLINE std::size_t Find(Lookup& lookup) const {
    const std::uint64_t signature = SignatureOf(lookup.query);
    const auto near = [=](const Entry& entry, std::size_t edits) SPARE_KERNEL {
      return std::max(std::bitset<64>(signature & ~entry.signature).count(),
                      std::bitset<64>(entry.signature & ~signature).count()) <= edits;
    };
    std::vector<std::size_t>& found = lookup.candidates;
    found.clear();
    lookup.probes.clear();
    std::size_t cost = 0;
    for (const Partner& partner : partners_.at(lookup.query.size())) {
      if (partner.group->gram > 0) {
        AddProbes(partner, lookup);
        continue;
      }
      for (const Entry& entry : partner.group->members)
        if (near(entry, partner.edits)) found.push_back(entry.string);
      cost += partner.group->members.size();
    }
    // The table is larger than the cache, so each pass fetches what the next one reads.
    for (Lookup::Probe& probe : lookup.probes) {
      probe.first = starts_[SlotOf(probe.hash)];
      probe.last = starts_[SlotOf(probe.hash) + 1];
      if (probe.first < probe.last) Prefetch(&entries_[probe.first]);
    }
    for (const Lookup::Probe& probe : lookup.probes) {
      const Span<const Entry> slot(entries_.data() + probe.first, probe.last - probe.first);
      for (const Entry& entry : slot)
        if (near(entry, probe.edits) && entry.check == static_cast<Code>(probe.hash))
          found.push_back(entry.string);
      cost += slot.size() + kLookUpCost;
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return cost;
  }

 private:
  using Signed = std::ptrdiff_t;
  static constexpr std::size_t kLookUpCost = 16;  // in entries scanned in the same time

  struct Entry {
    std::uint64_t signature;
    Code string, check;
  };

  struct LengthGroup {
    std::vector<Entry> members;
    std::size_t parts = 0;
    std::size_t gram = 0;  ///< The least length of a q-gram, or 0 if the members are scanned.
  };

  /// A length that a query can reach, and with how many edits at most.
  struct Partner {
    std::size_t length, edits;
    const LengthGroup* group;
  };

  /// Some unchanged q-gram, number i, has exactly i edits before it, and so at most k - i after it.
  /// Each of the two counts limits how far it can have moved.
  SPARE_INLINE void AddProbes(const Partner& partner, Lookup& lookup) const {
    const Text query = lookup.query;
    const auto k = static_cast<Signed>(partner.edits);
    const auto growth = static_cast<Signed>(query.size()) - static_cast<Signed>(partner.length);
    for (Signed i = 0; i <= k; ++i) {
      const auto [start, size] = Part(partner.length, *partner.group, static_cast<std::size_t>(i));
      const auto at = static_cast<Signed>(start);
      const Signed room = static_cast<Signed>(query.size()) - static_cast<Signed>(size);
      const Signed last = std::min({at + i, at + growth + (k - i), room});
      for (Signed p = std::max({at - i, at + growth - (k - i), Signed{0}}); p <= last; ++p) {
        const std::uint64_t hash = HashOf(partner.length, start, {query.data() + p, size});
        Prefetch(&starts_[SlotOf(hash)]);
        lookup.probes.push_back({hash, partner.edits, 0, 0});
      }
    }
  }

  static std::optional<std::size_t> MostEdits(const EditScale& scale, double radius, std::size_t m,
                                              std::size_t n) {
    const auto fits = [&](std::size_t edits) {
      return scale.Of(edits, m, n) * (1 - 1e-9) <= radius;
    };
    std::size_t low = m > n ? m - n : n - m;
    if (!fits(low)) return std::nullopt;
    for (std::size_t high = m + n; low < high;) {
      const std::size_t middle = (low + high + 1) / 2;
      fits(middle) ? low = middle : high = middle - 1;
    }
    return low;
  }

  /// A bit for the first and for the second occurrence of each of 32 classes of symbol. An edit
  /// sets at most one bit, and clears at most one.
  SPARE_INLINE static std::uint64_t SignatureOf(Text text) {
    std::uint64_t signature = 0;
    for (const Code code : text) {
      const std::uint64_t bit = std::uint64_t{1} << (code % 32);
      signature |= bit | (signature & bit) << 32U;
    }
    return signature;
  }

  /// The start and the size of q-gram i. The last ones share what is left over.
  SPARE_INLINE static std::pair<std::size_t, std::size_t> Part(std::size_t length,
                                                               const LengthGroup& group,
                                                               std::size_t i) {
    const std::size_t shortParts = group.parts * (group.gram + 2) - (length + 1);
    return {i * (group.gram + 1) + (i > shortParts ? i - shortParts : 0),
            group.gram + (i >= shortParts ? 1 : 0)};
  }

  SPARE_INLINE static std::uint64_t HashOf(std::size_t length, std::size_t start, Text gram) {
    std::uint64_t hash = std::uint64_t{length} << 32U | start;
    for (const Code code : gram) hash = hash * 0x9E3779B97F4A7C15U + code;
    return Scramble(hash);
  }

  std::size_t SlotOf(std::uint64_t hash) const { return (hash >> 32U) & (starts_.size() - 2); }

  void BuildTable(const PackedStrings& strings) {
    std::size_t count = 0, slots = 1;
    for (auto& [length, group] : byLength_) {
      // A query takes about parts²/2 look-ups for each length, so a small group is scanned.
      if (group.parts == 0 || 2 * group.members.size() < kLookUpCost * group.parts * group.parts)
        continue;
      group.gram = std::max<std::size_t>((length + 1) / group.parts, 1) - 1;
      if (group.gram > 0) count += group.parts * group.members.size();
    }
    while (slots < count) slots *= 2;
    starts_.assign(slots + 1, 0);
    entries_.resize(count);
    const auto forEachGram = [&](const auto& visit) {
      for (const auto& [length, group] : byLength_) {
        for (std::size_t i = 0; i < group.parts && group.gram > 0; ++i) {
          const auto [start, size] = Part(length, group, i);
          for (const Entry& member : group.members)
            visit(member, HashOf(length, start, strings.TextOf(member.string).Slice(start, size)));
          Checkpoint();
        }
      }
    };
    forEachGram([&](const Entry& /*member*/, std::uint64_t hash) { ++starts_[SlotOf(hash)]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    forEachGram([&](const Entry& member, std::uint64_t hash) {
      entries_[--starts_[SlotOf(hash)]] = {member.signature, member.string,
                                           static_cast<Code>(hash)};
    });
  }

  std::map<std::size_t, LengthGroup> byLength_;
  std::map<std::size_t, std::vector<Partner>> partners_;  ///< By the length of the query.
  std::vector<std::size_t> starts_;                       ///< Of each slot's entries.
  std::vector<Entry> entries_;
};

}  // namespace spare::detail
