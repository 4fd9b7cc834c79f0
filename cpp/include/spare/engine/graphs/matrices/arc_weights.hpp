#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/engine/batch/range.hpp"
#include "spare/graph/graph.hpp"

namespace spare::detail {

// The ways to weigh an edge.

struct UnitWeight {
  template <class G>
  static double Of(const G& /*graph*/, std::size_t /*edge*/) {
    return 1;
  }
};

struct ScalarWeight {
  template <class G>
  static double Of(const G& graph, std::size_t edge) {
    const auto& label = graph.EdgeLabel(edge);
    if constexpr (kIsNumericRange<EdgeLabelOf<G>>) {
      if (AsRange(label).size() != 1)
        Fail("A weighted matrix needs one number per edge, not ", AsRange(label).size(),
             "; InducedTransition takes vectors");
      return static_cast<double>(*AsRange(label).begin());
    } else {
      static_assert(std::is_convertible_v<EdgeLabelOf<G>, double>,
                    "A weighted matrix needs edge labels that are numbers.");
      return static_cast<double>(label);
    }
  }
};

struct NormWeight {
  template <class G>
  static double Of(const G& graph, std::size_t edge) {
    static_assert(kIsNumericRange<EdgeLabelOf<G>>,
                  "InducedTransition needs edge labels that are vectors of numbers.");
    const auto& label = graph.EdgeLabel(edge);
    double norm = 0;
    for (const auto value : AsRange(label)) norm = std::hypot(norm, static_cast<double>(value));
    return norm;
  }
};

/// A square sparse matrix with an entry per edge of a graph, which an undirected graph mirrors.
class ArcWeights {
 public:
  /// The weights, `Weigh::Of(graph, edge)`, must be finite and not negative.
  template <class G, class Weigh = UnitWeight>
  explicit ArcWeights(const G& graph, Weigh /*weigh*/ = {})
      : order_(graph.Order()), directed_(graph.Directed()), entries_(graph.Size()) {
    for (std::size_t e = 0; e < entries_.size(); ++e) {
      const double weight = Weigh::Of(graph, e);
      if (!(weight >= 0 && weight < kInfinity))
        Fail("An edge weight must be finite and not negative, but edge ", e, " has ", weight);
      entries_[e] = {graph.EdgeAt(e), weight};
    }
  }

  /// The row sums.
  std::vector<double> Degrees() const {
    std::vector<double> degrees(order_);
    ForEach([&](std::size_t i, std::size_t, double weight) { degrees[i] += weight; });
    for (std::size_t i = 0; i < order_; ++i)
      if (!std::isfinite(degrees[i])) Fail("The edge weights at vertex ", i, " have no finite sum");
    return degrees;
  }

  /// Whether each arc has a reverse of the same weight.
  bool IsSymmetric() const {
    std::vector<std::pair<std::uint64_t, double>> above, below;
    ForEach([&](std::uint64_t i, std::uint64_t j, double weight) {
      if (weight != 0 && i < j) above.emplace_back(i << 32U | j, weight);
      if (weight != 0 && i > j) below.emplace_back(j << 32U | i, weight);
    });
    std::sort(above.begin(), above.end());
    std::sort(below.begin(), below.end());
    return above == below;
  }

  // Each of these resizes and fills an Eigen matrix. W is this matrix, and D has its row sums.

  /// factor·W
  template <class Matrix>
  void Write(Matrix& out, double factor = 1) const {
    WriteEach(out, [factor](std::size_t, std::size_t, double weight) { return factor * weight; });
  }

  /// D⁻¹W, with a zero row for degree 0.
  template <class Matrix>
  void WriteOverDegrees(Matrix& out) const {
    WriteEach(out, [degrees = Degrees()](std::size_t i, std::size_t, double weight) {
      return degrees[i] > 0 ? weight / degrees[i] : 0;
    });
  }

  /// factor·D^-½ W D^-½, with a zero row and column for degree 0. Returns the roots of the degrees.
  template <class Matrix>
  std::vector<double> WriteOverRoots(Matrix& out, double factor = 1) const {
    std::vector<double> roots = Degrees();
    for (double& root : roots) root = std::sqrt(root);
    WriteEach(out, [&](std::size_t i, std::size_t j, double weight) {
      const double divisor = roots[i] * roots[j];
      return divisor > 0 ? factor * weight / divisor : 0;
    });
    return roots;
  }

 private:
  struct Entry {
    Edge ends;
    double weight;
  };

  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (const auto [ends, weight] : entries_) {
      visit(ends.from, ends.to, weight);
      if (!directed_ && ends.from != ends.to) visit(ends.to, ends.from, weight);
    }
  }

  template <class Matrix, class Value>
  void WriteEach(Matrix& out, const Value& value) const {
    const auto order = static_cast<std::ptrdiff_t>(order_);
    out.setZero(order, order);
    ForEach([&](std::uint32_t i, std::uint32_t j, double weight) {
      out(std::ptrdiff_t{i}, std::ptrdiff_t{j}) +=
          static_cast<typename Matrix::Scalar>(value(i, j, weight));
    });
  }

  std::size_t order_;
  bool directed_;
  std::vector<Entry> entries_;
};

}  // namespace spare::detail
