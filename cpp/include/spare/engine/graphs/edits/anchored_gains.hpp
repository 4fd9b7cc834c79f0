#pragma once

#include <cstddef>

#include "spare/engine/graphs/edits/edit_pair.hpp"

namespace spare::detail::ged {

/// What mapping one vertex to another gains for certain: by the vertices and their loops, and by
/// their edges to the pairs that are already mapped, the *anchors*.
class AnchoredGains {
 public:
  void Open(EditPair& pair) {
    a_ = pair.ArcsOfA();
    b_ = pair.ArcsOfB();
    edges_ = &pair.EdgeGains();
    pair.VertexGains(alone_);
    for (const auto& x : pair.A().Loops())
      for (const auto& y : pair.B().Loops()) alone_.Row(x.from)[y.from] += OfArcs(x.arc, y.arc);
  }

  /// The gains without any anchor.
  const CostMatrix& Alone() const { return alone_; }

  double OfArcs(Index first, Index second) const {
    return edges_->Row(a_.labels[first])[b_.labels[second]];
  }

  /// Adds `weight` times what the anchor i → k gives to the other pairs. Returns the work done.
  SPARE_INLINE std::size_t Add(Index i, Index k, double weight, CostMatrix& gains) const {
    const EditGraph& a = *a_.graph;
    const EditGraph& b = *b_.graph;
    std::size_t work = 0;
    for (std::size_t side = 0; side < a.Ways(); ++side) {
      const Index first = b.First(k, side);
      const Index end = b.End(k, side);
      for (Index x = a.First(i, side); x < a.End(i, side); ++x) {
        double* cells = gains.Row(a.neighbours[x]);
        const double* line = edges_->Row(a_.labels[x]);
        for (Index y = first; y < end; ++y) cells[b.neighbours[y]] += weight * line[b_.labels[y]];
        work += end - first;
      }
    }
    return work;
  }

 private:
  LabelledArcs a_{}, b_{};
  const CostMatrix* edges_ = nullptr;
  CostMatrix alone_;
};

}  // namespace spare::detail::ged
