#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/fuzzy/blocks.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare {

/// exp(-(x - mean)² / (2 σ²)): a bell of height 1, not a density. Models Evaluator.
class Gaussian {
 public:
  SPARE_ACCESSOR(Mean, mean_)
  SPARE_ACCESSOR(StdDev, stdDev_)

  void ParamSetup(double mean, double stdDev) {
    Gaussian checked;
    checked.mean_ = mean;
    checked.stdDev_ = stdDev;
    *this = checked;
  }

  double Eval(double x) const {
    const double z = (x - mean_) / stdDev_;
    return std::exp(-0.5 * z * z);
  }

  /// `Eval` of `count` values.
  void EvalBlock(const double* x, std::size_t count, double* out) const {
    const double mean = mean_;
    const double scale = 1 / stdDev_;
    detail::ForEachPack(count, [=](auto lanes, std::size_t first) SPARE_KERNEL {
      const auto z = (detail::Reals<lanes.value>::Load(x + first) - mean) * scale;
      (z * z * 0.5).Store(out + first);
    });
    detail::ExpOfNegatives({out, count});
  }

  /// The nodes x0, y0, x1, y1, ... of a polyline within 0.002 of the bell, however narrow it is.
  std::vector<double> Polyline() const {
    std::vector<double> nodes;
    for (int eighths = -72; eighths <= 72; ++eighths) {
      if (std::abs(eighths) > 32 && eighths % 4 != 0) continue;  // the tails need fewer
      const double z = eighths / 8.0;
      nodes.push_back(mean_ + z * stdDev_);
      nodes.push_back(std::abs(eighths) == 72 ? 0 : std::exp(-0.5 * z * z));
    }
    return nodes;
  }

  void Save(std::ostream& out) const { detail::WriteReals(out, {mean_, stdDev_}); }
  void Load(std::istream& in) {
    const auto values = detail::ReadReals(in, 2);
    ParamSetup(values[0], values[1]);
  }

 private:
  RealParameter mean_ = detail::Finite("The mean", 0);
  RealParameter stdDev_{"The standard deviation", 1, std::numeric_limits<double>::epsilon()};
};

}  // namespace spare
