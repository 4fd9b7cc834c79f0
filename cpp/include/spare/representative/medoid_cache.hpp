#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/core/random.hpp"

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
  std::size_t Size() const { return distances_.size(); }
  std::size_t Count() const { return count_; }
  std::size_t Medoid() const { return medoid_; }
  const std::vector<double>& Sods() const { return sods_; }
  double Distance(std::size_t i, std::size_t j) const { return distances_[i][j]; }
  double Powered(std::size_t i, std::size_t j) const { return Rows()[i][j]; }
  void Seed(std::uint64_t seed) { seed_ = seed; }

  /// The slot for the next sample: a new one while there is room. The draw depends only on the
  /// seed and the count, so equal streams give equal models.
  std::size_t NextSlot() const {
    if (Size() < capacity_) return Size();
    Random random(Scramble(seed_) + count_);
    const std::vector<double>& fromMedoid = Rows()[medoid_];
    if (eviction_ == Eviction::kFartherOfTwo) {
      std::size_t u = random.Below(capacity_);
      const std::size_t v = random.Below(capacity_);
      if (u == medoid_ && v == medoid_) u = (medoid_ + 1) % capacity_;
      return fromMedoid[v] > fromMedoid[u] ? v : u;
    }
    if (capacity_ == 1) return 0;
    if (sods_[medoid_] == 0) return (medoid_ + 1 + random.Below(capacity_ - 1)) % capacity_;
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
    Write(distances_, slot, distances, 1);
    if (power == power_ && power != 1) Write(powered_, slot, distances, power);
    ++count_;
    Rank(power, power != power_);
  }

  /// Replaces every distance by `measure(i, j)`, for i < j.
  template <class Measure>
  void Remeasure(const Measure& measure) {
    for (std::size_t j = 0; j < Size(); ++j)
      for (std::size_t i = 0; i < j; ++i) distances_[i][j] = distances_[j][i] = measure(i, j);
    Rank(power_, true);
  }

  /// The count, and then the distances row by row.
  std::vector<double> State() const {
    std::vector<double> state{static_cast<double>(count_)};
    for (const auto& row : distances_) state.insert(state.end(), row.begin(), row.end());
    return state;
  }

  void Restore(Span<const double> state, std::size_t size, double power) {
    if (state.size() != 1 + size * size || size > capacity_ ||
        !(state[0] >= 0 && state[0] < 0x1p53))
      Fail("The model's state is damaged");
    count_ = static_cast<std::size_t>(state[0]);
    distances_.clear();
    for (const double* row = state.data() + 1; Size() < size; row += size)
      distances_.emplace_back(row, row + size);
    Rank(power, true);
  }

 private:
  using Square = std::vector<std::vector<double>>;

  const Square& Rows() const { return power_ == 1 ? distances_ : powered_; }

  static void Write(Square& table, std::size_t slot, const std::vector<double>& distances,
                    double power) {
    table.resize(distances.size() + 1);
    for (auto& row : table) row.resize(table.size());
    for (std::size_t i = 0; i < distances.size(); ++i) {
      const std::size_t other = i < slot ? i : i + 1;
      table[slot][other] = table[other][slot] =
          power == 1 ? distances[i] : std::pow(distances[i], power);
    }
  }

  /// Sums afresh, so that no rounding error accumulates.
  void Rank(double power, bool repower) {
    power_ = power;
    if (repower && power != 1) {
      powered_ = distances_;
      for (auto& row : powered_)
        for (double& value : row) value = std::pow(value, power);
    }
    sods_.assign(Size(), 0);
    for (const auto& row : Rows())
      for (std::size_t i = 0; i < row.size(); ++i) sods_[i] += row[i];
    medoid_ =
        static_cast<std::size_t>(std::min_element(sods_.begin(), sods_.end()) - sods_.begin());
  }

  std::size_t capacity_;
  Eviction eviction_;
  std::uint64_t seed_ = 1;
  std::size_t count_ = 0, medoid_ = 0;
  double power_ = 1;
  Square distances_, powered_;
  std::vector<double> sods_;
};

}  // namespace spare::detail
