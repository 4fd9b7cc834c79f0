#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/core/parameters.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/batch/sweep.hpp"

namespace spare::detail {

/// How a full cache chooses the slot to overwrite.
enum class Eviction : bool {
  kFartherOfTwo,  ///< Of two random slots, the one farther from the medoid.
  kProportional,  ///< Any, with a chance in proportion to its distance from the medoid.
};

/// The distances among a bounded number of slots, and the slot whose sum of them is least.
class MedoidCache {
 public:
  MedoidCache(double capacity, Eviction eviction)
      : capacity_(NaturalParameter("MinSod: the cache size", 1, 1) = capacity),
        eviction_(eviction) {}

  std::size_t Capacity() const { return capacity_; }
  std::size_t Size() const { return sods_.size(); }
  std::size_t Count() const { return count_; }
  std::size_t Medoid() const { return medoid_; }
  const std::vector<double>& Sods() const { return sods_; }
  double Distance(std::size_t i, std::size_t j) const { return distances_[Place(i, j)]; }
  double Powered(std::size_t i, std::size_t j) const { return Powers()[Place(i, j)]; }
  void Seed(std::uint64_t seed) { seed_ = seed; }
  std::uint64_t Seed() const { return seed_; }

  /// Makes a slot the medoid, as the choice of `count` samples, until the next one is put in.
  void Elect(std::size_t slot, std::size_t count) { medoid_ = slot, count_ = count; }

  /// The slot for the next sample: a new one while there is room. The draw depends only on the
  /// seed and the count, so equal streams give equal models.
  std::size_t NextSlot() const {
    if (Size() < capacity_) return Size();
    Random random(Scramble(seed_) + count_);
    if (eviction_ == Eviction::kFartherOfTwo) {
      std::size_t u = random.Below(capacity_);
      const std::size_t v = random.Below(capacity_);
      if (u == medoid_ && v == medoid_) u = (medoid_ + 1) % capacity_;
      return Powered(medoid_, v) > Powered(medoid_, u) ? v : u;
    }
    if (capacity_ == 1) return 0;
    if (sods_[medoid_] == 0) return (medoid_ + 1 + random.Below(capacity_ - 1)) % capacity_;
    std::vector<double> fromMedoid(Size());
    for (std::size_t i = 0; i < Size(); ++i) fromMedoid[i] = Powered(medoid_, i);
    return random.Pick(fromMedoid);
  }

  /// The slots that a sample in `slot` has to be compared with.
  std::vector<std::size_t> Others(std::size_t slot) const {
    std::vector<std::size_t> others = AllIndices(Size());
    if (slot < Size()) others.erase(others.begin() + static_cast<std::ptrdiff_t>(slot));
    return others;
  }

  /// Puts a sample in `slot`, given its distances to `Others(slot)`.
  void Put(std::size_t slot, const std::vector<double>& distances, double power) {
    for (const double distance : distances)
      if (std::isnan(distance)) Fail("MinSod: the measure gave NaN");
    ++count_;
    if (slot == Size()) return AddRows(distances.data(), 1, 0, power);
    for (std::size_t i = 0; i < distances.size(); ++i) {
      const std::size_t place = Place(slot, i < slot ? i : i + 1);
      distances_[place] = distances[i];
      if (power_ != 1) powered_[place] = std::pow(distances[i], power_);
    }
    if (power != power_) Raise(0, power);
    Rank(0, Size());
  }

  /// Puts as many of `members` in new slots as there is room for, and calls `added(member)` for
  /// each. `members`, and `held` for the slots so far, are samples of `within`.
  template <class Added>
  void Append(const Comparison& within, Indices members, Indices held, double power,
              const Added& added) {
    members = members.Slice(0, capacity_ - Size());
    if (Size() == 0) distances_.reserve(Place(members.size(), 0));
    std::vector<std::size_t> columns(held.begin(), held.end());
    columns.insert(columns.end(), members.begin(), members.end());
    Scratch<double> strip;
    for (std::size_t first = 0; first < members.size();) {
      const Indices rows = members.Slice(first, StripHeight(within.Rows(), members, first));
      const std::size_t width = Size() + rows.size() - 1;
      double* values = strip.Reserve(rows.size() * columns.size());
      if (width > 0) FillMatrix(within, rows, Indices(columns).Slice(0, width), values);
      AddRows(values, rows.size(), width, power);
      count_ += rows.size();
      for (const std::size_t member : rows) added(member);
      first += rows.size();
      Checkpoint();
    }
  }

  /// Replaces every distance by `measure(i, j)`, for i < j.
  template <class Measure>
  void Remeasure(const Measure& measure) {
    for (std::size_t j = 0; j < Size(); ++j)
      for (std::size_t i = 0; i < j; ++i) distances_[Place(i, j)] = measure(i, j);
    Raise(0, power_);
    Rank(0, Size());
  }

  /// The count, and then the distances row by row.
  std::vector<double> State() const {
    std::vector<double> state;
    state.reserve(1 + Size() * Size());
    state.push_back(static_cast<double>(count_));
    std::vector<double> right(Size());
    for (std::size_t i = 0; i < Size(); ++i) {
      const double* left = distances_.data() + Place(i, 0);
      for (std::size_t j = i, place = Place(i, i); j < Size(); place += ++j)
        right[j] = distances_[place];
      state.insert(state.end(), left, left + i);
      state.insert(state.end(), right.data() + i, right.data() + Size());
    }
    return state;
  }

  void Restore(Span<const double> state, std::size_t size, double power) {
    if (state.size() != 1 + size * size || size > capacity_ ||
        !(state[0] >= 0 && state[0] < 0x1p53))
      Fail("The model's state is damaged");
    count_ = static_cast<std::size_t>(state[0]);
    distances_.clear();
    distances_.reserve(Place(size, 0));
    sods_.clear();
    AddRows(state.data() + 1, size, size, power);
  }

 private:
  /// The distances are kept as the rows of the lower triangle, so a new slot only appends.
  static std::size_t Place(std::size_t i, std::size_t j) {
    const std::size_t row = std::max(i, j);
    return row * (row + 1) / 2 + std::min(i, j);
  }

  /// A strip also computes pairs above the diagonal, so it is only as high as those cost less than
  /// the calls that it saves.
  static std::size_t StripHeight(const PreparedSet& set, Indices members, std::size_t first) {
    constexpr float kCallNanoseconds = 1000;
    const Indices most = members.Slice(first, 32);
    float work = 1;
    for (const std::size_t member : most) work = std::max(work, set.Work()[member]);
    const auto height = static_cast<std::size_t>(kCallNanoseconds / work / work);
    return std::clamp<std::size_t>(height, 1, most.size());
  }

  const std::vector<double>& Powers() const { return power_ == 1 ? distances_ : powered_; }

  /// Adds `count` slots, whose distances to all earlier ones start `stride` apart.
  void AddRows(const double* rows, std::size_t count, std::size_t stride, double power) {
    const std::size_t old = Size();
    for (std::size_t r = 0; r < count; ++r) {
      distances_.insert(distances_.end(), rows + r * stride, rows + r * stride + old + r);
      distances_.push_back(0);
    }
    const std::size_t first = power == power_ ? old : 0;
    Raise(first, power);
    Rank(first, old + count);
  }

  /// Brings the powers up to date from slot `first` on.
  void Raise(std::size_t first, double power) {
    power_ = power;
    powered_.resize(power == 1 ? 0 : distances_.size());
    for (std::size_t i = Place(first, 0); i < powered_.size(); ++i)
      powered_[i] = std::pow(distances_[i], power);
  }

  /// Extends the sums among the slots before `first` to `size` slots. Nothing is ever subtracted,
  /// so no rounding error accumulates.
  void Rank(std::size_t first, std::size_t size) {
    sods_.resize(size);
    const auto rowAt = [&](std::size_t j) { return Powers().data() + Place(j, 0); };
    ExtendRowSums(first, size, rowAt, sods_.data());
    medoid_ =
        static_cast<std::size_t>(std::min_element(sods_.begin(), sods_.end()) - sods_.begin());
  }

  std::size_t capacity_;
  Eviction eviction_;
  std::uint64_t seed_ = 1;
  std::size_t count_ = 0, medoid_ = 0;
  double power_ = 1;
  std::vector<double> distances_, powered_, sods_;
};

}  // namespace spare::detail
