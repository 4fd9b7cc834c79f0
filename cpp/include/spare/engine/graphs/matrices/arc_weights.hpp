#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "spare/graph/graph.hpp"

namespace spare::detail {

/// A square sparse matrix with an entry per arc of a graph, by rows.
class ArcWeights {
 public:
  struct Arc {
    std::uint32_t to;
    double weight;
  };

  template <class G>
  explicit ArcWeights(const G& graph) : ArcWeights(graph, [](std::size_t) { return 1.0; }) {}

  /// `weightOf(edge)` gives an edge's weight.
  template <class G, class WeightOf>
  ArcWeights(const G& graph, const WeightOf& weightOf) : starts_(graph.Order() + 2) {
    ForEachArc(graph, [&](std::size_t from, std::size_t, std::size_t) { ++starts_[from + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    arcs_.resize(starts_.back());
    ForEachArc(graph, [&](std::size_t from, std::uint32_t to, std::size_t edge) {
      arcs_[starts_[from + 1]++] = {to, weightOf(edge)};
    });
    starts_.pop_back();
  }

  std::size_t Order() const { return starts_.size() - 1; }
  std::size_t Size() const { return arcs_.size(); }
  Span<const Arc> From(std::size_t vertex) const {
    return {arcs_.data() + starts_[vertex], starts_[vertex + 1] - starts_[vertex]};
  }

  /// The row sums.
  std::vector<double> Degrees() const {
    std::vector<double> degrees(Order());
    for (std::size_t i = 0; i < Order(); ++i) {
      for (const Arc& arc : From(i)) degrees[i] += arc.weight;
      if (!std::isfinite(degrees[i])) Fail("The edge weights at vertex ", i, " have no finite sum");
    }
    return degrees;
  }

  /// D⁻¹W, with a zero row for degree 0.
  ArcWeights OverDegrees() const {
    return Divided([degrees = Degrees()](std::size_t i, std::size_t) { return degrees[i]; });
  }

  /// D^-½ W D^-½, with a zero row and column for degree 0.
  ArcWeights OverRootsOfDegrees() const {
    std::vector<double> roots = Degrees();
    for (double& root : roots) root = std::sqrt(root);
    return Divided([&](std::size_t i, std::size_t j) { return roots[i] * roots[j]; });
  }

  /// Whether each arc has a reverse of the same weight.
  bool IsSymmetric() const {
    using Entry = std::pair<std::uint64_t, double>;
    std::vector<Entry> above, below;
    for (std::uint64_t i = 0; i < Order(); ++i) {
      for (const auto& [j, weight] : From(i)) {
        if (weight != 0 && i < j) above.emplace_back(i << 32U | j, weight);
        if (weight != 0 && i > j) below.emplace_back(std::uint64_t{j} << 32U | i, weight);
      }
    }
    std::sort(above.begin(), above.end());
    std::sort(below.begin(), below.end());
    return above == below;
  }

  /// Resizes an Eigen matrix, and fills it with `factor` times this one.
  template <class Matrix>
  void Write(Matrix& out, double factor = 1) const {
    const auto order = static_cast<std::ptrdiff_t>(Order());
    out.setZero(order, order);
    for (std::ptrdiff_t i = 0; i < order; ++i)
      for (const Arc& arc : From(static_cast<std::size_t>(i)))
        out(i, std::ptrdiff_t{arc.to}) += static_cast<typename Matrix::Scalar>(factor * arc.weight);
  }

 private:
  template <class Divisor>
  ArcWeights Divided(const Divisor& divisor) const {
    ArcWeights result = *this;
    for (std::size_t i = 0; i < Order(); ++i) {
      for (std::size_t a = starts_[i]; a < starts_[i + 1]; ++a) {
        const double by = divisor(i, arcs_[a].to);
        result.arcs_[a].weight = by > 0 ? arcs_[a].weight / by : 0;
      }
    }
    return result;
  }

  std::vector<std::size_t> starts_;
  std::vector<Arc> arcs_;
};

}  // namespace spare::detail
