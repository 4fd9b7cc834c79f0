#pragma once

// The batch form of a measure: data sets prepared once, then blocks of values between them.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/concepts.hpp"
#include "spare/core/errors.hpp"
#include "spare/core/monitor.hpp"
#include "spare/core/sample_list.hpp"
#include "spare/core/types.hpp"

namespace spare {

/// A row-major matrix of results.
template <class T>
struct Table {
  std::size_t rows = 0, columns = 0;
  std::vector<T> values;

  Table() = default;
  Table(std::size_t rowCount, std::size_t columnCount, T value = T{})
      : rows(rowCount), columns(columnCount), values(rowCount * columnCount, value) {}

  T& operator()(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  const T& operator()(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }
  Span<const T> Row(std::size_t row) const { return {values.data() + row * columns, columns}; }
};

/// A position in a block.
struct Cell {
  std::size_t row, column;
};

/// A request for the values between some samples of one prepared set and some of another.
///
/// A measure may skip what the caller does not need, and write infinity instead: a value above
/// its row's cutoff, or one that is greater than `keep` other values of its row.
struct Block {
  Indices rows, columns;
  double* values;                   ///< Row-major, `rows.size()` by `columns.size()`.
  const double* cutoffs = nullptr;  ///< One per row, or none.
  std::size_t keep = 0;             ///< 0 keeps all.
  /// If given, a measure that skips most cells may list the others here, and write only those.
  std::optional<std::vector<Cell>>* written = nullptr;

  double* Row(std::size_t row) const { return values + row * columns.size(); }
  double Cutoff(std::size_t row) const { return cutoffs != nullptr ? cutoffs[row] : kInfinity; }
  std::size_t Size() const { return rows.size() * columns.size(); }
};

/// Neighbours are ordered by distance, and equally distant ones by index.
struct Neighbour {
  double distance = kInfinity;
  std::size_t index = std::numeric_limits<std::size_t>::max();

  friend bool operator<(const Neighbour& a, const Neighbour& b) {
    return a.distance < b.distance || (a.distance == b.distance && a.index < b.index);
  }
};

/// Fills blocks, from any number of threads at once. A value must not depend on its block.
using Filler = std::function<void(const Block&)>;

/// A data set as one measure wants it: packed, with whatever can be computed per sample.
class PreparedSet {
 public:
  PreparedSet(const PreparedSet&) = delete;
  PreparedSet& operator=(const PreparedSet&) = delete;
  virtual ~PreparedSet() = default;

  /// Compares this set, as rows, with one that the same measure prepared. Both must outlive the
  /// result.
  virtual Filler Against(const PreparedSet& columns) const = 0;

  /// A set may answer a whole `FillMatrix` or `NearestOf` itself, on another device for example,
  /// with the values that its blocks would give. By default it declines, and is asked for blocks.
  virtual bool WholeMatrix(const PreparedSet& /*other*/, Indices /*rows*/, Indices /*columns*/,
                           double* /*out*/) const {
    return false;
  }
  virtual std::optional<Table<Neighbour>> WholeNearest(const PreparedSet& /*other*/,
                                                       Indices /*rows*/, Indices /*columns*/,
                                                       std::size_t /*k*/) const {
    return std::nullopt;
  }

  /// Whether blocks get cheaper with `cutoffs` and `keep`.
  virtual bool Prunes() const { return false; }

  std::size_t Size() const { return work_.size(); }
  bool Symmetric() const { return symmetric_; }

  /// A pair takes roughly the product of its samples' work, in nanoseconds. The batch layer sizes
  /// its tasks by that, and puts samples of similar work side by side.
  const std::vector<float>& Work() const { return work_; }
  /// Whether all samples have the same work.
  bool Even() const { return even_; }

 protected:
  explicit PreparedSet(bool symmetric, std::vector<float> work = {}) : symmetric_(symmetric) {
    SetWork(std::move(work));
  }

  void SetWork(std::vector<float> work) {
    work_ = std::move(work);
    even_ = std::adjacent_find(work_.begin(), work_.end(), std::not_equal_to<>()) == work_.end();
  }

  template <class Self>
  static const Self& SameKind(const Self& /*self*/, const PreparedSet& other) {
    const auto* same = dynamic_cast<const Self*>(&other);
    if (same == nullptr) detail::Fail("The two sets were prepared by different measures");
    return *same;
  }

 private:
  bool symmetric_, even_ = true;
  std::vector<float> work_;
};

using Prepared = std::shared_ptr<const PreparedSet>;

/// Two prepared sets, ready to fill blocks.
class Comparison {
 public:
  Comparison(Prepared rows, Prepared columns)
      : rows_(std::move(rows)), columns_(std::move(columns)), fill_(rows_->Against(*columns_)) {}

  const PreparedSet& Rows() const { return *rows_; }
  const PreparedSet& Columns() const { return *columns_; }

  /// Whether one triangle of the matrix gives the other.
  bool Symmetric() const { return rows_ == columns_ && rows_->Symmetric(); }

  /// Fills one block, on this thread.
  void Fill(const Block& block) const {
    if (block.Size() > 0) fill_(block);
  }

  double At(std::size_t row, std::size_t column) const {
    double value = 0;
    fill_({{&row, 1}, {&column, 1}, &value});
    return value;
  }

 private:
  Prepared rows_, columns_;
  Filler fill_;
};

namespace detail {

/// The batch form of a measure that has none: one call of `pair(a, b)` per value.
template <class T, class Pair>
class LoopedSet final : public PreparedSet {
 public:
  LoopedSet(SampleList<T> samples, Pair pair, bool symmetric)
      : PreparedSet(symmetric, std::vector<float>(samples.size(), kUnknownWork)),
        samples_(std::move(samples)),
        pair_(std::move(pair)) {}

  Filler Against(const PreparedSet& columns) const override {
    return [this, &other = SameKind(*this, columns)](const Block& block) {
      double* value = block.values;
      Stride stride;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          *value++ = pair_(samples_[row], other.samples_[column]);
          stride.Step();
        }
      }
    };
  }

 private:
  static constexpr float kUnknownWork = 30;

  /// Spaces checkpoints by the clock, since a pair may take nanoseconds or seconds.
  class Stride {
   public:
    void Step() {
      if (++steps_ < length_) return;
      Checkpoint();
      const auto now = std::chrono::steady_clock::now();
      const bool quick = now - last_ < std::chrono::microseconds(20);
      length_ = quick ? std::min<std::size_t>(2 * length_, 64) : 1;
      last_ = now;
      steps_ = 0;
    }

   private:
    std::size_t steps_ = 0, length_ = 1;
    std::chrono::steady_clock::time_point last_;
  };

  SampleList<T> samples_;
  Pair pair_;
};

template <class T, class Pair>
Prepared PrepareLoop(const SampleList<T>& samples, Pair pair, bool symmetric) {
  return std::make_shared<LoopedSet<T, Pair>>(samples, std::move(pair), symmetric);
}

/// Another set's values, passed through a function that works in place.
class MappedSet final : public PreparedSet {
 public:
  using Map = std::function<void(Span<double>)>;

  MappedSet(Prepared inner, Map map)
      : PreparedSet(inner->Symmetric(), inner->Work()),
        inner_(std::move(inner)),
        map_(std::move(map)) {}

  Filler Against(const PreparedSet& columns) const override {
    return [this, fill = inner_->Against(*SameKind(*this, columns).inner_)](const Block& block) {
      fill({block.rows, block.columns, block.values});
      map_({block.values, block.Size()});
    };
  }

 private:
  Prepared inner_;
  Map map_;
};

template <class M, class T>
using PrepareDissCall = decltype(Some<M>().PrepareDiss(Some<SampleList<T>>()));
template <class M, class T>
using PrepareSimCall = decltype(Some<M>().PrepareSim(Some<SampleList<T>>()));

}  // namespace detail

/// Prepares samples for `Diss`, through the measure's own `PrepareDiss(samples)` if it has one.
/// The result keeps the measure's present parameters.
template <class M, class T>
Prepared PrepareDiss(const M& measure, const SampleList<T>& samples) {
  static_assert(RequireDissimilarity<M, T>());
  if constexpr (detail::kCompiles<detail::PrepareDissCall, M, T>) {
    return measure.PrepareDiss(samples);
  } else if constexpr (kIsDissimilarity<M, T>) {
    const auto pair = [measure](const T& a, const T& b) { return measure.Diss(a, b); };
    return detail::PrepareLoop(samples, pair, IsSymmetric(measure));
  } else {
    return nullptr;
  }
}

/// The same for `Sim`.
template <class M, class T>
Prepared PrepareSim(const M& kernel, const SampleList<T>& samples) {
  static_assert(RequireSimilarity<M, T>());
  if constexpr (detail::kCompiles<detail::PrepareSimCall, M, T>) {
    return kernel.PrepareSim(samples);
  } else if constexpr (kIsSimilarity<M, T>) {
    const auto pair = [kernel](const T& a, const T& b) { return kernel.Sim(a, b); };
    return detail::PrepareLoop(samples, pair, IsSymmetric(kernel));
  } else {
    return nullptr;
  }
}

}  // namespace spare
