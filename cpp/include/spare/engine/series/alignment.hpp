#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/types.hpp"

namespace spare::detail {

/// Which sequences a step of an alignment advances in.
enum class Step : std::uint8_t { kBoth, kFirst, kSecond };

/// The cheapest of the three ways into a cell; the diagonal wins ties.
inline Step Cheapest(double both, double first, double second) {
  if (both <= first && both <= second) return Step::kBoth;
  return first <= second ? Step::kFirst : Step::kSecond;
}

/// The step into each visited cell of a dynamic programme, at two bits a cell.
class StepTable {
 public:
  static constexpr double kMostCells = 1e10;

  StepTable(std::size_t rows, std::size_t widestRow) {
    const double cells = static_cast<double>(rows) * static_cast<double>(widestRow);
    if (cells > kMostCells)
      Fail("An alignment can trace at most ", kMostCells, " cells, and this one has ", cells);
    bits_.reserve(DivideUp(rows * widestRow, 4));
  }

  /// The steps that follow are those of the next row, from this column on.
  void StartRow(std::size_t firstColumn) { origins_.push_back(size_ - firstColumn); }

  void Add(Step step) {
    if (size_ % 4 == 0) bits_.push_back(0);
    bits_.back() |= static_cast<std::uint8_t>(static_cast<unsigned>(step) << (size_++ % 4 * 2));
  }

  /// Calls `visit(step, row, column)` for the cells on the way from the given one back to (0, 0),
  /// which is left out.
  template <class Visit>
  void TraceBack(std::size_t row, std::size_t column, const Visit& visit) const {
    while (row > 0 || column > 0) {
      const std::size_t at = origins_[row] + column;
      const auto step =
          static_cast<Step>(static_cast<unsigned>(bits_[at / 4]) >> (at % 4 * 2) & 3U);
      visit(step, row, column);
      row -= step != Step::kSecond ? 1 : 0;
      column -= step != Step::kFirst ? 1 : 0;
    }
  }

 private:
  std::vector<std::uint8_t> bits_;
  std::vector<std::size_t> origins_;
  std::size_t size_ = 0;
};

}  // namespace spare::detail
