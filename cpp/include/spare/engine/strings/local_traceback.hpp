#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/traceback.hpp"

namespace spare::detail {

/// A best local alignment: its score, the cell at which it begins, and its steps in reading order.
struct LocalPath {
  double score = 0;
  std::size_t row = 0, column = 0;
  std::vector<Step> steps;
};

/// Aligns sequences of lengths m and n, in six bits a cell. `scoresOf(i, out)` writes the scores of
/// element i of the first against all of the second. Among equals, the alignment that ends first
/// wins.
inline LocalPath TraceLocal(std::size_t m, std::size_t n, double open, double extend,
                            const std::function<void(std::size_t, double*)>& scoresOf) {
  // The last step of the best alignment that ends at a cell, and for each kind of gap that ends
  // there, whether the step before was part of it.
  StepTable best(m, n), firstGaps(m, n), secondGaps(m, n);
  std::vector<double> cells(n), gaps(n, -kInfinity), scores(n);
  LocalPath path;
  Pacer pacer;
  for (std::size_t i = 0; i < m; ++i) {
    for (StepTable* table : {&best, &firstGaps, &secondGaps}) table->StartRow(0);
    scoresOf(i, scores.data());
    double diagonal = 0, left = 0, rowGap = -kInfinity;
    for (std::size_t j = 0; j < n; ++j) {
      firstGaps.Add(gaps[j] + extend > cells[j] + open ? Step::kFirst : Step::kOther);
      secondGaps.Add(rowGap + extend > left + open ? Step::kSecond : Step::kOther);
      gaps[j] = std::max(gaps[j] + extend, cells[j] + open);
      rowGap = std::max(rowGap + extend, left + open);
      const double paired = diagonal + scores[j];
      diagonal = cells[j];
      left = cells[j] = std::max({paired, gaps[j], rowGap, 0.0});
      best.Add(left > 0 ? Cheapest(-paired, -gaps[j], -rowGap) : Step::kOther);
      if (left > path.score) path.score = left, path.row = i + 1, path.column = j + 1;
    }
    pacer.Worked(n);
  }
  for (Step step = Step::kOther; path.row > 0 && path.column > 0;) {
    const std::size_t i = path.row - 1, j = path.column - 1;
    if (step == Step::kOther) step = best.At(i, j);
    if (step == Step::kOther) break;
    path.steps.push_back(step);
    path.row -= step != Step::kSecond ? 1 : 0;
    path.column -= step != Step::kFirst ? 1 : 0;
    step = step == Step::kBoth ? Step::kOther
                               : (step == Step::kFirst ? firstGaps : secondGaps).At(i, j);
  }
  std::reverse(path.steps.begin(), path.steps.end());
  return path;
}

}  // namespace spare::detail
