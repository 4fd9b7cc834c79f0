#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/types.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare {

/// How membership falls outside a box: with the mean, or with the largest, of its gaps.
enum class MembershipShape : bool { kSimpson, kTrapezoidal };

namespace detail {

/// The lowest and the highest corner of a box; for a point they are the same.
struct Corners {
  const double *low, *high;
};

/// Boxes laid out so that a vector holds one coordinate of several. Each has a slot, 0 to
/// `Size() - 1`, and an id of the caller's choice. Points are boxes too.
class BoxTable {
 public:
  static constexpr std::size_t kNone = ~std::size_t{0};

  explicit BoxTable(std::size_t dimension = 0) : dimension_(dimension) {}

  std::size_t Size() const { return ids_.size(); }
  const std::vector<std::size_t>& Ids() const { return ids_; }

  void Add(std::size_t id, Corners box) {
    if (id >= slots_.size()) slots_.resize(id + 1, kNone);
    slots_[id] = Size();
    ids_.push_back(id);
    cells_.resize(RoundUp(Size(), kPanel) * 2 * dimension_, kInfinity);
    double* const cells = &cells_[Start(Size() - 1)];
    for (std::size_t k = 0; k < dimension_; ++k) {
      cells[2 * k * kPanel] = box.low[k];
      cells[(2 * k + 1) * kPanel] = box.high[k];
    }
  }

  bool Has(std::size_t id) const { return id < slots_.size() && slots_[id] != kNone; }

  /// The last box takes over the slot.
  void Remove(std::size_t id) {
    const std::size_t slot = slots_[id];
    double* const freed = &cells_[Start(slot)];
    double* const last = &cells_[Start(Size() - 1)];
    for (std::size_t k = 0; k < 2 * dimension_; ++k) {
      freed[k * kPanel] = last[k * kPanel];
      last[k * kPanel] = kInfinity;  // an unused slot meets nothing
    }
    ids_[slot] = ids_.back();
    slots_[ids_[slot]] = slot;
    slots_[id] = kNone;
    ids_.pop_back();
  }

  /// Exchanges a box with the one halfway to the front, where `FindMeeting` starts.
  void Promote(std::size_t id) {
    const std::size_t from = slots_[id];
    if (from < kPanel) return;
    const std::size_t to = from / 2;
    double* const a = &cells_[Start(from)];
    double* const b = &cells_[Start(to)];
    for (std::size_t k = 0; k < 2 * dimension_; ++k) std::swap(a[k * kPanel], b[k * kPanel]);
    std::swap(slots_[id], slots_[ids_[to]]);
    std::swap(ids_[from], ids_[to]);
  }

  /// Offers `accept` the ids of the boxes that meet or touch `box`, slot by slot. Returns the first
  /// that it accepts.
  template <class Accept>
  std::size_t FindMeeting(Corners box, const Accept& accept) const {
    return Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      for (std::size_t first = 0; first < Size(); first += W) {
        const double* const cells = &cells_[Start(first)];
        auto apart = Reals<W>::All(0);
        std::uint64_t meeting = 1;
        for (std::size_t k = 0; k < dimension_ && meeting != 0;) {
          for (const std::size_t end = std::min(k + 4, dimension_); k < end; ++k)
            apart = Max(apart, Gap<W>(cells, box, k));
          meeting = NotAbove(apart, Reals<W>::All(0));
        }
        for (; meeting != 0; meeting &= meeting - 1)
          if (const std::size_t id = ids_[first + LowestBit(meeting)]; accept(id)) return id;
      }
      return kNone;
    });
  }

  /// By slot, 1 less the mean or the largest of min(1, γ·min(1, gap)) over the coordinates. A box
  /// against a table of points gives the same bits as a point against a table of boxes.
  void Memberships(Corners box, MembershipShape shape, double gamma,
                   std::vector<double>& out) const {
    const double cap = std::min(1.0, gamma);
    const auto penalty = [=](const auto& gap)
                             SPARE_KERNEL { return Min(gap * gamma, gap.All(cap)); };
    if (shape == MembershipShape::kSimpson) {
      const auto count = static_cast<double>(dimension_);
      Fold(
          box, out,
          [=](const auto& sum, const auto& gap) SPARE_KERNEL { return sum + penalty(gap); },
          [=](const auto& sum) SPARE_KERNEL { return sum.All(1) - sum / count; });
    } else {
      Fold(
          box, out, [](const auto& most, const auto& gap) SPARE_KERNEL { return Max(most, gap); },
          [=](const auto& most) SPARE_KERNEL { return most.All(1) - penalty(most); });
    }
  }

  /// By slot, the sum of the gaps.
  void Distances(Corners box, std::vector<double>& out) const {
    Fold(
        box, out, [](const auto& sum, const auto& gap) SPARE_KERNEL { return sum + gap; },
        [](const auto& sum) SPARE_KERNEL { return sum * 1.0; });
  }

 private:
  static constexpr std::size_t kPanel = kMostLanes;

  std::size_t Start(std::size_t slot) const {
    return slot / kPanel * kPanel * 2 * dimension_ + slot % kPanel;
  }

  /// How far apart the intervals on coordinate k are; not above 0 if they meet.
  template <std::size_t W>
  SPARE_INLINE static Reals<W> Gap(const double* cells, Corners box, std::size_t k) {
    return Max(Reals<W>::Load(cells + 2 * k * kPanel) - box.high[k],
               Reals<W>::All(box.low[k]) - Reals<W>::Load(cells + (2 * k + 1) * kPanel));
  }

  template <class Step, class Finish>
  void Fold(Corners box, std::vector<double>& out, const Step& step, const Finish& finish) const {
    out.resize(Size());
    Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      const auto zero = Reals<W>::All(0);
      for (std::size_t first = 0; first < Size(); first += W) {
        const double* const cells = &cells_[Start(first)];
        auto total = zero;
        for (std::size_t k = 0; k < dimension_; ++k)
          total = step(total, Max(Gap<W>(cells, box, k), zero));
        finish(total).StoreFirst(Size() - first, &out[first]);
      }
    });
  }

  std::size_t dimension_;
  std::vector<double> cells_;
  std::vector<std::size_t> ids_, slots_;
};

}  // namespace detail
}  // namespace spare
