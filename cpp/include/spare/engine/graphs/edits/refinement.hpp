#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/anchored_gains.hpp"
#include "spare/engine/graphs/edits/vertex_maps.hpp"

namespace spare::detail::ged {

/// Improves an assignment's map by local search.
///
/// An assignment places each vertex by itself, and so tears apart what exchanges of two vertices
/// cannot join again. The search therefore also starts from maps that are grown outward from one
/// of the assigned pairs, along the edges.
class Refinement {
 public:
  /// Takes an assignment's matrix, map and cost. Returns the new cost.
  double Improve(EditPair& pair, const CostMatrix& branches, double cost, double bound,
                 VertexMap& map) {
    const Index order = pair.A().order;
    own_.Open(pair);
    anchors_ = &own_;
    const auto offer = [&](VertexMap& other) {
      const double price = pair.Price(other);
      if (price < cost) map = other;
      cost = std::min(cost, price);
    };
    seeds_ = map;
    trial_ = map;
    Exchange(pair, trial_);
    offer(trial_);
    if (pair.A().size == 0 || pair.B().size == 0) return cost;
    double bestGrown = kInfinity;
    const Index starts = std::min(kStarts, (order + 1) / 2);
    for (Index start = 0; start < starts && !pair.Reaches(cost, bound); ++start) {
      Grow(pair, branches, (2 * start + 1) * order / (2 * starts));
      const double price = pair.Price(trial_);
      if (price < bestGrown) grown_ = trial_;
      bestGrown = std::min(bestGrown, price);
    }
    if (bestGrown == kInfinity) return cost;
    Exchange(pair, grown_);
    offer(grown_);
    return cost;
  }

  /// Moves one vertex, or exchanges the images of two, until no such step gains anything.
  void Polish(const EditPair& pair, const AnchoredGains& anchors, VertexMap& map) {
    anchors_ = &anchors;
    Exchange(pair, map);
  }

 private:
  static constexpr Index kStarts = 6;
  static constexpr std::size_t kMostSweeps = 50;

  /// Maps the vertices breadth first from `root`, each to what suits its mapped neighbours best.
  void Grow(const EditPair& pair, const CostMatrix& branches, Index root) {
    const EditGraph& a = pair.A();
    const Index none = pair.B().order;
    gains_.Copy(branches);
    free_.Reset(none);
    trial_.assign(a.order, none);
    Index* queue = Room(queue_, a.order + 1);
    queued_.assign(a.order, 0);
    Dispatch([&](auto lanes) SPARE_KERNEL {
      Index next = root;
      for (Index head = 0, tail = 0; head < a.order; ++head) {
        for (; head == tail; next = next + 1 == a.order ? 0 : next + 1) {
          queue[tail] = next;
          tail += 1 - std::exchange(queued_[next], 1);
        }
        const Index i = queue[head];
        for (Index arc = a.First(i, kOut); arc < a.End(i, kIn); ++arc) {
          queue[tail] = a.neighbours[arc];
          tail += 1 - std::exchange(queued_[a.neighbours[arc]], 1);
        }
        const Index k =
            head == 0 && seeds_[i] != none ? seeds_[i] : free_.Cheapest<lanes.value>(gains_.Row(i));
        if (gains_.Row(i)[k] >= 0) continue;
        trial_[i] = k;
        free_.Take(k);
        pacer_.Worked(none + anchors_->Add(i, k, 1, gains_));
      }
    });
  }

  void Exchange(const EditPair& pair, VertexMap& map) {
    const EditGraph& a = pair.A();
    const Index none = pair.B().order;
    gains_.Copy(anchors_->Alone());
    owners_.assign(none + 1, a.order);
    for (Index i = 0; i < a.order; ++i) Place(map, i, map[i], none);
    Index unchanged = 0;
    for (std::size_t turn = 0; unchanged < a.order && turn < kMostSweeps * a.order; ++turn) {
      const auto i = static_cast<Index>(turn % a.order);
      unchanged = Step(pair, map, i) ? 0 : unchanged + 1;
      pacer_.Worked(4 * std::size_t{none});
    }
  }

  void Place(VertexMap& map, Index i, Index k, Index none) {
    map[i] = k;
    if (k == none) return;
    owners_[k] = i;
    pacer_.Worked(anchors_->Add(i, k, 1, gains_));
  }

  void Lift(const VertexMap& map, Index i, Index none) {
    if (map[i] == none) return;
    owners_[map[i]] = static_cast<Index>(map.size());
    pacer_.Worked(anchors_->Add(i, map[i], -1, gains_));
  }

  /// Makes the best step for vertex i, if one gains. It takes column k; k's owner j, if any, takes
  /// i's column or is left out.
  bool Step(const EditPair& pair, VertexMap& map, Index i) {
    const EditGraph& a = pair.A();
    const EditGraph& b = pair.B();
    const Index none = b.order;
    const Index old = map[i];
    // `kept` is what an edge between i and j gains now, which both their cells count; `turned` is
    // what it gains after an exchange, which neither does.
    double* kept = Room(kept_, a.order);
    double* turned = Room(turned_, a.order);
    for (std::size_t side = 0; side < a.Ways(); ++side) {
      for (Index x = a.First(i, side); x < a.End(i, side); ++x) {
        const Index j = a.neighbours[x];
        const Index from = side == kOut ? old : map[j];
        const Index to = side == kOut ? map[j] : old;
        Index y = 0;
        if (b.Find(from, to, y) != 0) kept[j] += anchors_->OfArcs(x, y);
        if (b.Find(to, from, y) != 0) turned[j] += anchors_->OfArcs(x, y);
      }
    }
    const double* row = gains_.Row(i);
    const double now = old == none ? 0 : row[old];
    double best = std::min(now, 0.0);
    Index choice = now > 0 ? none : old;
    const auto follows = [&](Index j) { return old == none ? 0 : gains_.Row(j)[old] + turned[j]; };
    for (Index k = 0; k < none; ++k) {
      const Index j = owners_[k];
      double gain = row[k];
      if (j != a.order) gain += std::min(follows(j), 0.0) - gains_.Row(j)[k] + kept[j];
      if (gain < best && k != old) best = gain, choice = k;
    }
    const Index j = choice == old ? a.order : owners_[choice];
    const bool exchanged = j != a.order && follows(j) < 0;
    for (Index x = a.First(i, kOut); x < a.End(i, kIn); ++x)
      kept[a.neighbours[x]] = turned[a.neighbours[x]] = 0;
    if (choice == old) return false;
    Lift(map, i, none);
    if (j != a.order) {
      Lift(map, j, none);
      Place(map, j, exchanged ? old : none, none);
    }
    Place(map, i, choice, none);
    return true;
  }

  AnchoredGains own_;
  const AnchoredGains* anchors_ = nullptr;
  CostMatrix gains_;
  FreeColumns free_;
  VertexMap seeds_, trial_, grown_;
  std::vector<Index> owners_, queue_, queued_;
  std::vector<double> kept_, turned_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
