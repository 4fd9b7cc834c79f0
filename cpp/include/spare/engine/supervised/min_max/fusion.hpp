#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/supervised/min_max/cover.hpp"

namespace spare::detail {

/// The boxes of a min-max network in training, and which of them may merge. Ids count up with
/// age, and are never used again.
///
/// Two boxes of a class may merge unless their joint box meets a box that is not of that class.
/// A pair that was refused waits with the box in its way, and is tried again only once that box is
/// gone: boxes otherwise only grow.
class FusingBoxes {
 public:
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  /// Without `prunes`, a pure box goes only by merging.
  FusingBoxes(std::size_t dimension, std::size_t classCount, bool prunes)
      : table_(dimension), members_(classCount), prunes_(prunes) {
    joint_.low = joint_.high = std::vector<double>(dimension);
  }

  const BoxTable& Present() const { return table_; }
  /// The corners and the label stay when a box has gone.
  const OwningBox& operator[](std::size_t id) const { return entries_[id].box; }
  std::vector<std::size_t>& SamplesOf(std::size_t id) { return entries_[id].box.samples; }
  /// The boxes of a class, oldest first.
  const std::vector<std::size_t>& Members(std::size_t label) const { return members_[label]; }

  std::size_t Add(OwningBox box) {
    const std::size_t id = entries_.size();
    table_.Add(id, box.Extent());
    if (box.label != OwningBox::kHybrid) members_[box.label].push_back(id);
    labels_.push_back(box.label);
    entries_.push_back({std::move(box), id, {}, {}});
    return id;
  }

  /// Returns the samples that the box owned.
  std::vector<std::size_t> Remove(std::size_t id) {
    for (const auto& [older, newer] : std::exchange(entries_[id].blocked, {})) {
      if (!table_.Has(older) || !table_.Has(newer)) continue;
      auto& retry = entries_[older].retry;
      retry.push_back(newer);
      std::push_heap(retry.begin(), retry.end(), std::greater<>());
    }
    table_.Remove(id);
    entries_[id].retry = std::vector<std::uint32_t>();
    if (labels_[id] != OwningBox::kHybrid) {
      auto& members = members_[labels_[id]];
      members.erase(std::lower_bound(members.begin(), members.end(), id));
    }
    return std::exchange(SamplesOf(id), {});
  }

  /// Merges the first pair of the class that may merge, and returns the new box if there is one.
  std::optional<std::size_t> MergeFirst(std::size_t label) {
    const auto& members = members_[label];
    for (auto older = members.begin(); older != members.end(); ++older) {
      Entry& entry = entries_[*older];
      while (!entry.retry.empty()) {
        std::pop_heap(entry.retry.begin(), entry.retry.end(), std::greater<>());
        const std::size_t newer = entry.retry.back();
        entry.retry.pop_back();
        if (table_.Has(newer) && MayMerge(*older, newer)) return Merge(*older, newer);
      }
      if (entry.tried >= members.back()) continue;
      for (auto newer = std::upper_bound(older, members.end(), entry.tried); newer != members.end();
           ++newer)
        if (MayMerge(*older, *newer)) return Merge(*older, *newer);
      entry.tried = members.back();
    }
    return std::nullopt;
  }

 private:
  struct Entry {
    OwningBox box;
    std::size_t tried;                 ///< Every newer box up to this one has been tried.
    std::vector<std::uint32_t> retry;  ///< Those of them to try again, as a heap.
    std::vector<Pair> blocked;         ///< The pairs that wait for this box to go.
  };

  /// Leaves the joint box in `joint_`.
  bool MayMerge(std::size_t older, std::size_t newer) {
    const OwningBox& a = entries_[older].box;
    const OwningBox& b = entries_[newer].box;
    for (std::size_t k = 0; k < a.low.size(); ++k) {
      joint_.low[k] = std::min(a.low[k], b.low[k]);
      joint_.high[k] = std::max(a.high[k], b.high[k]);
    }
    joint_.label = a.label;
    pacer_.Worked(table_.Size() + joint_.low.size());
    const std::size_t obstacle = table_.FindMeeting(
        joint_.Extent(), [&](std::size_t id) { return labels_[id] != joint_.label; });
    if (obstacle == BoxTable::kNone) return true;
    table_.Promote(obstacle);  // a few boxes are in the way of most pairs
    if (prunes_ || labels_[obstacle] == OwningBox::kHybrid)
      entries_[obstacle].blocked.emplace_back(older, newer);
    return false;
  }

  std::size_t Merge(std::size_t older, std::size_t newer) {
    const std::size_t id = Add(joint_);
    for (const std::size_t part : {older, newer}) {
      Absorb(entries_[id].blocked, std::exchange(entries_[part].blocked, {}));
      Absorb(SamplesOf(id), Remove(part));
    }
    return id;
  }

  template <class T>
  static void Absorb(std::vector<T>& into, std::vector<T> from) {
    if (into.size() < from.size()) into.swap(from);
    into.insert(into.end(), from.begin(), from.end());
  }

  BoxTable table_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> labels_;
  std::vector<std::vector<std::size_t>> members_;
  bool prunes_;
  OwningBox joint_;
  Pacer pacer_;
};

}  // namespace spare::detail
