#pragma once

// The traceback of every alignment, of series and of strings.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/types.hpp"

namespace spare::detail {

/// Which sequences a step of an alignment advances in. `kOther` is a measure's own step, such as
/// a transposition, or the start of a local alignment.
enum class Step : std::uint8_t { kBoth, kFirst, kSecond, kOther };

/// The cheapest of the three ways into a cell; the diagonal wins ties.
inline Step Cheapest(double both, double first, double second) {
  if (both <= first && both <= second) return Step::kBoth;
  return first <= second ? Step::kFirst : Step::kSecond;
}

/// The step into each visited cell of a dynamic programme, at two bits a cell.
class StepTable {
 public:
  static constexpr double kMostCells = 1e10;
  static constexpr std::size_t kWordSteps = 16;

  StepTable(std::size_t rows, std::size_t widestRow) {
    const double cells = static_cast<double>(rows) * static_cast<double>(widestRow);
    if (cells > kMostCells)
      Fail("An alignment can trace at most ", kMostCells, " cells, and this one has ", cells);
    words_.reserve(DivideUp(rows * widestRow, kWordSteps));
    origins_.reserve(rows);
  }

  /// The steps that follow are those of the next row, from this column on.
  void StartRow(std::size_t firstColumn) { origins_.push_back(size_ - firstColumn); }

  void Add(Step step) {
    if (size_ % kWordSteps == 0) words_.push_back(0);
    words_.back() |= static_cast<std::uint32_t>(step) << (size_++ % kWordSteps * 2);
  }

  /// Adds `kWordSteps` steps, the first in the lowest bits. A table takes only these, or only
  /// `Add`.
  void AddWord(std::uint32_t steps) {
    words_.push_back(steps);
    size_ += kWordSteps;
  }

  Step At(std::size_t row, std::size_t column) const {
    const std::size_t at = origins_[row] + column;
    return static_cast<Step>(words_[at / kWordSteps] >> (at % kWordSteps * 2) & 3U);
  }

  /// Calls `visit(step, row, column)` for the cells on the way back from the given one. Stops at
  /// (0, 0) or at a cell whose step is `kOther`, and returns that cell without visiting it. After a
  /// step of its own, a measure calls this again from the cell where that step began.
  template <class Visit>
  std::pair<std::size_t, std::size_t> TraceBack(std::size_t row, std::size_t column,
                                                const Visit& visit) const {
    while (row > 0 || column > 0) {
      const Step step = At(row, column);
      if (step == Step::kOther) break;
      visit(step, row, column);
      row -= step != Step::kSecond ? 1 : 0;
      column -= step != Step::kFirst ? 1 : 0;
    }
    return {row, column};
  }

 private:
  std::vector<std::uint32_t> words_;
  std::vector<std::size_t> origins_;
  std::size_t size_ = 0;
};

}  // namespace spare::detail
