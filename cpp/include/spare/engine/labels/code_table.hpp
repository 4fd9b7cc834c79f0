#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/labels/encoding.hpp"

namespace spare::detail {

/// The `rest` of a split measure between the codes of two lists of labels: one table computed up
/// front if it has at most `mostCells` cells, and otherwise computed on request.
class CodeTable {
 public:
  static constexpr std::size_t kMostCells = std::size_t{1} << 22U;

  CodeTable(const SplitLabels& rows, const SplitLabels& columns, std::size_t mostCells = kMostCells)
      : comparison_(rows.rest, columns.rest) {
    if (rows.Size() > 0 && columns.Size() > 0 && rows.Dimension() != columns.Dimension())
      Fail("Labels have different dimensions (", rows.Dimension(), " and ", columns.Dimension(),
           ")");
    stored_ = rows.rest->Size() * columns.rest->Size() <= mostCells;
    if (!stored_) return;
    const Override<bool> unreported(Context().progressClaimed, true);
    table_ = MatrixOf(comparison_);
    RequireFinite(table_.values);
  }

  std::size_t RowCodes() const { return comparison_.Rows().Size(); }

  /// Whether every value is known to be `value`.
  bool IsAlways(double value) const {
    return stored_ && std::all_of(table_.values.begin(), table_.values.end(),
                                  [&](double cell) { return cell == value; });
  }

  /// Writes the row-major values between two lists of codes, which may repeat.
  void Fill(Span<const Code> rows, Span<const Code> columns, double* out) const {
    if (stored_) return Gather(table_, rows, columns, out);
    const Coding rowCoding = CodeByValue(rows);
    const Coding columnCoding = CodeByValue(columns);
    const auto distinctRows = Distinct(rows, rowCoding);
    const auto distinctColumns = Distinct(columns, columnCoding);
    Table<double> table(distinctRows.size(), distinctColumns.size());
    comparison_.Fill({distinctRows, distinctColumns, table.values.data()});
    RequireFinite(table.values);
    Gather(table, rowCoding.codes, columnCoding.codes, out);
  }

 private:
  static std::vector<std::size_t> Distinct(Span<const Code> codes, const Coding& coding) {
    std::vector<std::size_t> distinct = coding.exemplars;
    for (std::size_t& position : distinct) position = codes[position];
    return distinct;
  }

  static void Gather(const Table<double>& table, Span<const Code> rows, Span<const Code> columns,
                     double* out) {
    for (const Code row : rows) {
      const double* line = table.Row(row).data();
      for (const Code column : columns) *out++ = line[column];
    }
  }

  static void RequireFinite(const std::vector<double>& values) {
    for (const double value : values)
      if (!std::isfinite(value)) Fail("The measure on labels gave ", value);
  }

  Comparison comparison_;
  bool stored_;
  Table<double> table_;
};

}  // namespace spare::detail
