#pragma once

#include <cstddef>
#include <vector>

#include "spare/engine/graphs/edits/canonical_order.hpp"
#include "spare/engine/graphs/edits/incumbent.hpp"

namespace spare::detail::ged {

/// The symmetries of one graph of a pair that leave the cost of every map as it is. Two labels
/// count as equal if they gain the same against each label of the other graph.
class Orbits {
 public:
  Orbits(const Incumbent& best, bool ofA)
      : graph_(ofA ? best.Pair().A() : best.Pair().B()),
        vertices_(graph_.order),
        edges_(graph_.size) {
    const EditGraph& a = best.Pair().A();
    const EditGraph& b = best.Pair().B();
    const auto add = [](Colour& colour, double gain) {
      colour = Mix(colour, ColourOfNumber(gain));
    };
    for (Index i = 0; i < a.order; ++i)
      for (Index k = 0; k < b.order; ++k)
        add(vertices_[ofA ? i : k], best.Anchors().Alone().Row(i)[k]);
    for (const auto& x : a.Joins())
      for (const auto& y : b.Joins())
        add(edges_[ofA ? a.edges[x.arc] : b.edges[y.arc]], best.Anchors().OfArcs(x.arc, y.arc));
  }

  /// Marks the vertices to which a symmetry that fixes `fixed` takes `vertex`; it may miss some.
  std::vector<char> Of(Index vertex, const std::vector<Index>& fixed, Incumbent& best) {
    std::vector<Colour> colours = vertices_;
    for (const Index other : fixed) colours[other] = Scramble(~Colour{other});
    const auto certificate = [&](Index marked) {
      const Colour own = std::exchange(colours[marked], Scramble(colours[marked] + 1));
      const Colour found = canonical_.Certificate(graph_, colours.data(), edges_.data());
      colours[marked] = own;
      best.Worked(32 * std::size_t{graph_.order + graph_.size});
      return found;
    };
    const Colour wanted = certificate(vertex);
    std::vector<char> orbit(graph_.order);
    for (Index other = 0; other < graph_.order; ++other) {
      const bool alike = colours[other] == colours[vertex] &&
                         graph_.Adjacent(other).size() == graph_.Adjacent(vertex).size();
      orbit[other] = other == vertex || (alike && certificate(other) == wanted) ? 1 : 0;
    }
    return orbit;
  }

 private:
  const EditGraph& graph_;
  std::vector<Colour> vertices_, edges_;
  CanonicalOrder canonical_;
};

}  // namespace spare::detail::ged
