#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/centroid.hpp"
#include "spare/engine/fuzzy/layout.hpp"
#include "spare/engine/fuzzy/stage.hpp"

namespace spare {

/// Mamdani's output stage: from the activation of each term to a value per variable.
///
/// Each term's function is clipped at its activation. The value is the centroid of the largest of
/// them; where they are all 0, the variable is not triggered and the value is NaN.
/// Models MultiEvaluator.
template <class Evaluator>
class FuzzyConsequent : public detail::Stage<FuzzyConsequent<Evaluator>> {
 public:
  static constexpr const char* kName = "FuzzyConsequent";
  using TriggerStatusVector = std::vector<bool>;

  /// Takes a layout as `FuzzyAntecedent` does. Every variable then needs a `RangeSetup` or a
  /// `SamplingSetup`.
  template <class Sequence = std::vector<double>>
  void StructureSetup(const Sequence& layout) {
    *this = WithPool({kName, detail::ToReals(layout)});
  }

  Evaluator& Membership(std::size_t i) { return pool_.functions[InPool(i)]; }
  const Evaluator& Membership(std::size_t i) const { return pool_.functions[InPool(i)]; }

  /// Takes a variable's centroid from `low` to `high` by integration, so that no term is too
  /// narrow. The terms need a `Polyline()`, as `PiecewiseLinear` and `Gaussian` have.
  void RangeSetup(std::size_t variable, double low, double high) {
    if (!kHasPolyline) detail::Fail(kName, ": terms without a Polyline() need a SamplingSetup");
    RequireRange(variable, low, high);
    grids_[variable] = {low, high, 0};
  }

  /// Takes it as plain sums over `points` evenly spaced values, which miss what lies between them.
  void SamplingSetup(std::size_t variable, double low, double high, double points) {
    RequireRange(variable, low, high);
    grids_[variable] = {low, high,
                        detail::WholeNumber(kName, "the number of grid points", points, 2,
                                            detail::kMostFuzzyItems)};
  }

  std::size_t InputSize() const { return pool_.layout.Terms(); }
  std::size_t OutputSize() const { return pool_.layout.Variables(); }

  /// Also stores the flags of `GetTriggerStatus`, so it is not safe from several threads.
  template <class Input = std::vector<double>, class Output>
  void Eval(const Input& activations, Output&& output) const {
    Eval(activations, output, triggered_);
  }
  template <class Input = std::vector<double>, class Output>
  void Eval(const Input& activations, Output&& output, TriggerStatusVector& triggered) const {
    const auto values = this->Values(activations);
    detail::WriteOutput(kName, values, output);
    triggered = detail::TriggerFlags(values);
  }
  const TriggerStatusVector& GetTriggerStatus() const { return triggered_; }

  void EvalBlock(const double* activations, std::size_t count, double* out) const {
    std::vector<double> sums;
    for (std::size_t v = 0; v < OutputSize(); ++v) {
      const Grid& grid = grids_[v];
      if (grid.low == grid.high)
        detail::Fail(kName, ": variable ", v, " needs a RangeSetup or a SamplingSetup");
      const double* const own = activations + pool_.layout.FirstTerm(v) * count;
      if (grid.points == 0) {
        detail::ExactCentroid(Polylines(v), grid.low, grid.high)
            .EvalBlock(own, count, out + v * count);
        continue;
      }
      sums.assign(2 * count, 0);
      for (std::size_t first = 0; first < grid.points; first += kStretch) {
        if (first > 0) Checkpoint();
        Accumulate(Sample(v, first), pool_.layout.TermsOf(v).size(), own, count, sums.data());
      }
      for (std::size_t i = 0; i < count; ++i)
        out[v * count + i] = sums[i] > 0 ? grid.At(sums[count + i] / sums[i]) : std::nan("");
    }
  }

  void Save(std::ostream& out) const {
    detail::RequireStructure(kName, InputSize());
    pool_.Save(out);
    for (const Grid& grid : grids_)
      detail::WriteReals(out, {grid.low, grid.high, static_cast<double>(grid.points)});
  }
  void Load(std::istream& in) {
    auto loaded = WithPool(detail::TermPool<Evaluator>::Load(kName, in));
    for (std::size_t v = 0; v < loaded.OutputSize(); ++v) {
      if (const auto grid = detail::ReadReals(in, 3); grid[2] != 0) {
        loaded.SamplingSetup(v, grid[0], grid[1], grid[2]);
      } else if (grid[0] != grid[1]) {
        loaded.RangeSetup(v, grid[0], grid[1]);
      }
    }
    *this = std::move(loaded);
  }

 private:
  static constexpr std::size_t kStretch = 256;

  template <class E>
  using PolylineCall = decltype(detail::Some<E>().Polyline());
  static constexpr bool kHasPolyline = detail::kCompiles<PolylineCall, Evaluator>;

  struct Grid {
    double low = 0, high = 0;
    std::size_t points = 0;  ///< 0 integrates.

    double At(double step) const {
      return low + (high - low) * step / static_cast<double>(points - 1);
    }
  };

  /// The terms that are above 0 at each of some consecutive grid points: usually one or two.
  struct Stretch {
    struct Height {
      std::size_t term;
      double value;
    };
    std::size_t first;
    std::vector<Height> heights;
    std::vector<std::size_t> ends;
  };

  static FuzzyConsequent WithPool(detail::TermPool<Evaluator> pool) {
    FuzzyConsequent made;
    made.pool_ = std::move(pool);
    made.grids_.resize(made.OutputSize());
    made.triggered_.resize(made.OutputSize());
    return made;
  }

  std::size_t InPool(std::size_t i) const {
    return detail::CheckedIndex(kName, "function", i, pool_.functions.size());
  }

  void RequireRange(std::size_t variable, double low, double high) const {
    detail::CheckedIndex(kName, "variable", variable, grids_.size());
    if (!(low < high) || !std::isfinite((high - low) * detail::kMostFuzzyItems))
      detail::Fail(kName, ": from ", low, " to ", high, " is not a range");
  }

  std::vector<std::vector<double>> Polylines([[maybe_unused]] std::size_t variable) const {
    std::vector<std::vector<double>> polylines;
    if constexpr (kHasPolyline) {
      for (const std::size_t term : pool_.layout.TermsOf(variable))
        polylines.push_back(pool_.functions[term].Polyline());
    }
    return polylines;
  }

  /// Sampled anew for each block, because `Membership` hands out references to the functions.
  Stretch Sample(std::size_t variable, std::size_t first) const {
    const Indices terms = pool_.layout.TermsOf(variable);
    const std::size_t size = std::min(kStretch, grids_[variable].points - first);
    std::vector<double> points(size), values(size * terms.size());
    for (std::size_t k = 0; k < size; ++k)
      points[k] = grids_[variable].At(static_cast<double>(first + k));
    for (std::size_t j = 0; j < terms.size(); ++j)
      detail::EvalEach(pool_.functions[terms[j]], points.data(), size, &values[j * size]);
    Stretch stretch{first, {}, std::vector<std::size_t>(size)};
    stretch.heights.reserve(values.size());
    for (std::size_t k = 0; k < size; ++k) {
      for (std::size_t j = 0; j < terms.size(); ++j)
        if (values[j * size + k] > 0) stretch.heights.push_back({j, values[j * size + k]});
      stretch.ends[k] = stretch.heights.size();
    }
    return stretch;
  }

  /// Adds to each sample's area, and after those to each moment, counted in grid steps.
  static void Accumulate(const Stretch& stretch, std::size_t terms, const double* activations,
                         std::size_t count, double* sums) {
    detail::ForEachPack(count, [&](auto lanes, std::size_t first) SPARE_KERNEL {
      using Reals = detail::Reals<lanes.value>;
      auto area = Reals::Load(sums + first);
      auto moment = Reals::Load(sums + count + first);
      for (std::size_t j = 0; j < terms; ++j)  // passes on NaN, and leaves all else as it is
        area = area + Min(Reals::All(0), Abs(Reals::Load(activations + j * count + first)));
      auto step = Reals::All(static_cast<double>(stretch.first));
      std::size_t h = 0;
      for (const std::size_t end : stretch.ends) {
        auto top = Reals::All(0);
        for (; h < end; ++h) {
          const auto& [term, value] = stretch.heights[h];
          top = Max(top, Min(Reals::All(value), Reals::Load(activations + term * count + first)));
        }
        area = area + top;
        moment = MulAdd(top, step, moment);
        step = step + 1.0;
      }
      area.Store(sums + first);
      moment.Store(sums + count + first);
    });
  }

  detail::TermPool<Evaluator> pool_;
  std::vector<Grid> grids_;
  mutable TriggerStatusVector triggered_;
};

}  // namespace spare
