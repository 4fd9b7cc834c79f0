#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/blocks.hpp"

namespace spare {

/// The function through a list of nodes, constant beyond both ends. Initially 0.
///
/// Models Evaluator. Two nodes with one abscissa make a jump, at which the later node counts.
class PiecewiseLinear {
 public:
  /// Takes x0, y0, x1, y1, ...: at least one node, with x never falling.
  template <class Sequence = std::vector<double>>
  void NodeSetup(const Sequence& sequence) {
    const auto values = detail::FiniteReals("PiecewiseLinear", sequence);
    if (values.empty() || values.size() % 2 != 0)
      detail::Fail("PiecewiseLinear needs one or more pairs (x, y), not ", values.size(),
                   " values");
    std::vector<Node> nodes;
    for (std::size_t i = 0; i < values.size(); i += 2) {
      if (i > 0) Aim(nodes.back(), values[i], values[i + 1]);
      nodes.push_back({values[i], values[i + 1], 0});
    }
    nodes_ = std::move(nodes);
  }

  /// The nodes as `NodeSetup` takes them.
  std::vector<double> Nodes() const {
    std::vector<double> values;
    for (const Node& node : nodes_) values.insert(values.end(), {node.x, node.y});
    return values;
  }

  /// The same, by the name under which `FuzzyConsequent` asks any term for its shape.
  std::vector<double> Polyline() const { return Nodes(); }

  double Eval(double x) const {
    if (std::isnan(x)) return x;
    const auto next = std::upper_bound(nodes_.begin(), nodes_.end(), x,
                                       [](double at, const Node& node) { return at < node.x; });
    if (next == nodes_.begin()) return next->y;
    const Node& node = *(next - 1);
    return next == nodes_.end() ? node.y : node.y + node.slope * (x - node.x);
  }

  /// `Eval` of `count` values.
  void EvalBlock(const double* x, std::size_t count, double* out) const {
    constexpr std::size_t kMostScanned = 32;  // beyond this, the binary search is faster
    if (nodes_.size() > kMostScanned) {
      std::transform(x, x + count, out, [this](double at) { return Eval(at); });
      return;
    }
    const Span<const Node> nodes(nodes_);
    detail::ForEachPack(count, [=](auto lanes, std::size_t first) SPARE_KERNEL {
      using detail::BitCast;
      using Reals = detail::Reals<lanes.value>;
      const auto at = Reals::Load(x + first) + 0.0;  // -0 becomes +0
      const auto inside =
          Min(Reals::All(nodes[nodes.size() - 1].x), Max(Reals::All(nodes[0].x), at));  // keeps NaN
      auto value = BitCast<std::uint64_t>(Reals::All(nodes[0].y));
      for (const Node& node : nodes) {
        const auto reached = (BitCast<std::uint64_t>(at - node.x) >> 63U) - 1;
        const auto line = MulAdd(inside - node.x, Reals::All(node.slope), Reals::All(node.y));
        value = value ^ ((value ^ BitCast<std::uint64_t>(line)) & reached);
      }
      (BitCast<double>(value) + inside * 0.0).Store(out + first);
    });
  }

  void Save(std::ostream& out) const { detail::WriteReals(out, Nodes()); }
  void Load(std::istream& in) { NodeSetup(detail::ReadReals(in)); }

 private:
  struct Node {
    double x, y, slope;
  };

  static void Aim(Node& node, double x, double y) {
    if (x < node.x) detail::Fail("PiecewiseLinear: x must not fall, but ", x, " follows ", node.x);
    if (x > node.x) node.slope = (y - node.y) / (x - node.x);
    if (!std::isfinite(node.slope) || !std::isfinite(x - node.x))
      detail::Fail("PiecewiseLinear: the segment from x = ", node.x, " is too steep or too long");
  }

  std::vector<Node> nodes_{{0, 0, 0}};
};

}  // namespace spare
