#pragma once

#include <cstddef>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/parameters.hpp"
#include "spare/engine/graphs/features/subtree_set.hpp"

namespace spare {

/// The key under which labels are equal only if they are equal as wholes.
struct WholeLabel {
  template <class Label>
  Label&& operator()(Label&& label) const {
    return std::forward<Label>(label);
  }
};

/// The key under which all labels are equal.
struct IgnoreLabel {
  template <class Label>
  NoLabel operator()(const Label& /*label*/) const {
    return {};
  }
};

/// The Weisfeiler-Lehman subtree kernel (Shervashidze et al., 2011), with edge labels.
///
/// Each iteration relabels a vertex by its label and the multiset of (edge label, label at the
/// other end) over its outgoing arcs. The kernel is the dot product of the counts of all labels,
/// the original ones included. Models Similarity and, as the distance that the kernel induces,
/// Dissimilarity.
///
/// A key maps a label to what is compared: a number, an enum, a string or a container of those.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel>
class WeisfeilerLehman {
 public:
  SPARE_ACCESSOR(Iterations, iterations_)
  /// "On", the default, divides by sqrt(k(G,G)·k(H,H)). A graph without vertices then has 1
  /// against another such graph, and 0 against the rest.
  SPARE_ACCESSOR(Normalize, normalize_)
  SPARE_ACCESSOR(VertexKeyAgent, vertexKey_)
  SPARE_ACCESSOR(EdgeKeyAgent, edgeKey_)

  template <class G, class = VertexLabelOf<G>>
  RealType Sim(const G& g, const G& h) const {
    return Pair(g, h, false);
  }
  template <class G, class = VertexLabelOf<G>>
  RealType Diss(const G& g, const G& h) const {
    return Pair(g, h, true);
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return std::tie(iterations_, normalize_, vertexKey_, edgeKey_); }

  template <class G>
  std::shared_ptr<const detail::SubtreeSet> PrepareSim(const SampleList<G>& graphs) const {
    return Prepare(graphs, false);
  }
  template <class G>
  std::shared_ptr<const detail::SubtreeSet> PrepareDiss(const SampleList<G>& graphs) const {
    return Prepare(graphs, true);
  }

 private:
  template <class G>
  double Pair(const G& g, const G& h, bool distance) const {
    return Comparison(Prepare(SampleList<G>::Borrow(g), distance),
                      Prepare(SampleList<G>::Borrow(h), distance))
        .At(0, 0);
  }

  template <class G>
  auto Prepare(const SampleList<G>& graphs, bool distance) const {
    constexpr std::size_t kGraphsPerTask = 64;
    std::vector<detail::SubtreeCounts> counts(graphs.size());
    detail::ParallelChunks(graphs.size(), kGraphsPerTask, [&](std::size_t first, std::size_t last) {
      detail::SubtreeCounter counter;
      for (std::size_t g = first; g < last; ++g)
        counts[g] = counter.Count(graphs[g], vertexKey_, edgeKey_, iterations_);
    });
    return std::make_shared<const detail::SubtreeSet>(std::move(counts), detail::IsOn(normalize_),
                                                      distance);
  }

  NaturalParameter iterations_{"WeisfeilerLehman: the number of iterations", 3, 0, 1000};
  StringSwitch normalize_{"WeisfeilerLehman: Normalize", "On", {"Off", "On"}};
  VertexKey vertexKey_;
  EdgeKey edgeKey_;
};

}  // namespace spare
