#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/core/parallel.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/batch/range.hpp"
#include "spare/engine/batch/scratch.hpp"

namespace spare::detail {

/// One task's part of a matrix.
struct Tile {
  Indices rows, columns;      ///< Samples of the two prepared sets.
  Indices rowsAt, columnsAt;  ///< Their places in the matrix that was asked for.
  bool onDiagonal;            ///< Then the columns start with the rows.

  /// Where row r's wanted values start: before that, a tile on the diagonal mirrors itself.
  std::size_t FirstColumn(std::size_t r) const { return onDiagonal ? r : 0; }
};

enum class Need : unsigned char {
  kEveryPair,
  kTriangle,  ///< The rows are the columns, and each unordered pair is wanted once.
  kNearest,   ///< Tiles stay wide: the more columns a measure sees at once, the more it can skip.
};

/// Cuts a matrix into tiles, and runs them on the scope's threads.
///
/// Columns are sorted by work, so that a measure's vector lanes hold samples of similar size, but
/// only within windows, so that a tile's results still lie close together in the matrix.
class Tiling {
 public:
  Tiling(const Comparison& comparison, Indices rows, Indices columns, Need need)
      : triangle_(need == Need::kTriangle) {
    const double work =
        TotalWork(comparison.Rows(), rows) * TotalWork(comparison.Columns(), columns);
    // A search prunes better in large tiles, so it takes no more than keep the threads even.
    const bool prunes = need == Need::kNearest && comparison.Rows().Prunes();
    const double enough = prunes ? 8 * static_cast<double>(Context().threads) : kEnoughTasks;
    const double tasks = std::clamp(work / kLeastTaskNanoseconds, 1.0, enough);
    const auto rowCount = static_cast<double>(std::max<std::size_t>(rows.size(), 1));
    const auto columnCount = static_cast<double>(std::max<std::size_t>(columns.size(), 1));
    const double pairsPerTile = rowCount * columnCount / tasks;
    // A tile's columns are packed once for all its rows, so tiles lose width before height.
    double height = 2 * pairsPerTile / kLeastTileColumns;
    // Half of a triangle's tiles on the diagonal is wasted, which keeps them low.
    if (triangle_) height = std::min(height, std::max(rowCount / 8, 4.0));
    if (prunes)
      height = std::max(2 * pairsPerTile / std::min<double>(columnCount, kWindow),
                        std::min(rowCount / 16, 16.0));
    // A tile that spans a whole window is written out in order.
    if (need == Need::kEveryPair && 2 * pairsPerTile >= kWideTileRows * kWindow &&
        2 * columns.size() > kWindow)
      height = kWideTileRows;
    height_ = PowerOfTwoBelow(height, 1, kTileRows);
    const double width = 2 * pairsPerTile / std::min(rowCount, static_cast<double>(height_));
    width_ = PowerOfTwoBelow(width, std::max(kLeastTileColumns, triangle_ ? height_ : 0), kWindow);
    if (need == Need::kNearest && width >= columnCount) width_ = kWindow;
    rows_ = Axis(comparison.Rows(), rows, need == Need::kNearest ? kWindow : height_);
    columns_ = Axis(comparison.Columns(), columns, kWindow);
  }

  void Run(const std::function<void(const Tile&)>& task) const {
    const std::size_t across = DivideUp(columns_.samples.size(), width_);
    const std::size_t down = DivideUp(rows_.samples.size(), height_);
    const std::size_t pairs = rows_.samples.size() * columns_.samples.size();
    const Progress progress(triangle_ ? pairs / 2 : pairs);
    ParallelFor(across * down, [&](std::size_t i) {
      // The largest samples of a window come last; start with them, and end on short tasks.
      const Tile tile = At((down - 1 - i % down) * height_, (across - 1 - i / down) * width_);
      if (tile.columns.empty()) return;
      task(tile);
      progress.Advance(tile.rows.size() * tile.columns.size());
    });
  }

 private:
  static constexpr std::size_t kWindow = 1024;
  static constexpr std::size_t kTileRows = 256;
  static constexpr std::size_t kWideTileRows = 128;
  static constexpr std::size_t kLeastTileColumns = 32;
  static constexpr double kLeastTaskNanoseconds = 2e5;
  static constexpr double kEnoughTasks = 256;

  struct Axis {
    std::vector<std::size_t> places, samples;

    Axis() = default;
    Axis(const PreparedSet& set, Indices chosen, std::size_t window)
        : places(AllIndices(chosen.size())), samples(chosen.size()) {
      for (std::size_t first = 0; first < places.size() && !set.Even(); first += window)
        SortByWork(Span<std::size_t>(places).Slice(first, window), set.Work().data(), chosen);
      for (std::size_t i = 0; i < places.size(); ++i) samples[i] = chosen[places[i]];
    }
  };

  /// A stable radix sort on the leading bits of the work, which is exact to a part in 256.
  static void SortByWork(Span<std::size_t> places, const float* work, Indices chosen) {
    std::uint16_t keys[kWindow], from[kWindow], to[kWindow];
    for (std::size_t i = 0; i < places.size(); ++i) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, work + chosen[places[i]], sizeof bits);
      keys[i] = static_cast<std::uint16_t>(bits >> 15U);
      from[i] = static_cast<std::uint16_t>(i);
    }
    if (std::is_sorted(keys, keys + places.size())) return;
    const auto pass = [&](const std::uint16_t* in, std::uint16_t* out, unsigned shift) {
      std::uint16_t starts[257] = {};
      for (std::size_t i = 0; i < places.size(); ++i)
        ++starts[(unsigned{keys[i]} >> shift & 255U) + 1];
      std::partial_sum(starts, starts + 256, starts);
      for (std::size_t i = 0; i < places.size(); ++i)
        out[starts[unsigned{keys[in[i]]} >> shift & 255U]++] = in[i];
    };
    pass(from, to, 0);
    pass(to, from, 8);
    const std::size_t first = places[0];
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = first + from[i];
  }

  static double TotalWork(const PreparedSet& set, Indices chosen) {
    if (set.Even() && !chosen.empty()) return static_cast<double>(chosen.size()) * set.Work()[0];
    double total = 0;
    for (const std::size_t i : chosen) total += set.Work()[i];
    return total;
  }

  static std::size_t PowerOfTwoBelow(double wanted, std::size_t least, std::size_t most) {
    std::size_t size = least;
    while (2 * size <= most && static_cast<double>(2 * size) <= wanted) size *= 2;
    return size;
  }

  Tile At(std::size_t row, std::size_t column) const {
    const std::size_t end = std::min(column + width_, columns_.samples.size());
    const bool sameWindow = triangle_ && row / kWindow == column / kWindow;
    if (triangle_) column = std::min(std::max(column, row), end);
    const Axis& rows = sameWindow ? columns_ : rows_;
    return {Indices(rows.samples).Slice(row, height_),
            Indices(columns_.samples).Slice(column, end - column),
            Indices(rows.places).Slice(row, height_),
            Indices(columns_.places).Slice(column, end - column), triangle_ && column == row};
  }

  bool triangle_;
  std::size_t height_, width_;
  Axis rows_, columns_;
};

[[noreturn]] inline void FailOnNaN(std::size_t row, std::size_t column) {
  Fail("The measure gave NaN for samples ", row, " and ", column);
}

/// Room for one tile's values.
class TileValues {
 public:
  explicit TileValues(const Tile& tile)
      : values_(memory_.Reserve(tile.rows.size() * tile.columns.size())) {}

  double* data() const { return values_; }

 private:
  Borrowed<double, TileValues> memory_;
  double* values_;
};

}  // namespace spare::detail
