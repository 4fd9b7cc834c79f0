#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/graphs/edits/incumbent.hpp"

namespace spare::detail::ged {

/// Simulated annealing whose moves remap a whole patch of the graph.
///
/// A move maps one vertex anew, mostly beside the image of a neighbour, and lets the vertices
/// behind it follow along the edges. The vertices that it displaces take the best free images.
/// The random numbers are the same for every pair.
class Annealing {
 public:
  /// Starts from the best map, and cools over `work` steps. It stops early at a lower `bound`.
  void Run(Incumbent& best, const CostMatrix& branches, double bound, double work,
           std::uint64_t seed) {
    best_ = &best;
    branches_ = &branches;
    a_ = &best.Pair().A();
    b_ = &best.Pair().B();
    if (a_->Joins().empty() || b_->Joins().empty()) return;
    random_ = Random(seed);
    Start(best.Map());
    const double scale = TypicalEdgeGain();
    const double stopAt = best.WorkDone() + work;
    double least = total_;
    while (best.WorkDone() < stopAt && bound <= best.Target()) {
      const double heat = kLastHeat + (kFirstHeat - kLastHeat) * (stopAt - best.WorkDone()) / work;
      const double draw = random_.Uniform();
      const double allowed = total_ + scale * heat * draw * draw;
      Move();
      if (total_ > allowed) Revert();
      if (total_ < least) best.Offer(map_);
      least = std::min(least, total_);
      best.Worked(std::exchange(work_, 0) + 8);
    }
  }

 private:
  // Chosen on molecules, where results change little with any of them.
  static constexpr double kFirstHeat = 2,
                          kLastHeat = 0.5;  ///< The most edges that a move may lose.
  static constexpr double kJumps = 0.15;    ///< The share of moves to a random image.
  static constexpr double kLosses = 0.2;    ///< The share of moves to a worse label that are tried.

  struct Change {
    Index vertex, image;
  };

  Index Below(std::size_t count) {
    return static_cast<Index>((random_.Bits() >> 32U) * count >> 32U);
  }

  double TypicalEdgeGain() {
    constexpr int kSamples = 32;
    double sum = 0;
    for (int s = 0; s < kSamples; ++s) {
      const Index x = a_->links[Below(a_->Joins().size())].arc;
      sum -= std::min(best_->Anchors().OfArcs(x, b_->links[Below(b_->Joins().size())].arc), 0.0);
    }
    return sum / kSamples;
  }

  void Start(const VertexMap& map) {
    gains_.Copy(best_->Anchors().Alone());
    map_.assign(a_->order, b_->order);
    owners_.assign(b_->order, a_->order);
    free_.resize(b_->order);
    places_.resize(b_->order);
    for (Index k = 0; k < b_->order; ++k) free_[k] = places_[k] = k;
    movedAt_.assign(a_->order, 0);
    moves_ = 0;
    total_ = 0;
    for (Index i = 0; i < a_->order; ++i)
      if (map[i] != b_->order) Place(i, map[i]);
  }

  void Place(Index i, Index k) {
    total_ += gains_.Row(i)[k];
    owners_[map_[i] = k] = i;
    places_[free_[places_[k]] = free_.back()] = places_[k];
    free_.pop_back();
    work_ += 6 + best_->Anchors().Add(i, k, 1, gains_) / 2;
  }

  void Lift(Index i) {
    const Index k = std::exchange(map_[i], b_->order);
    if (k == b_->order) return;
    total_ -= gains_.Row(i)[k];
    owners_[k] = a_->order;
    places_[k] = static_cast<Index>(free_.size());
    free_.push_back(k);
    work_ += 6 + best_->Anchors().Add(i, k, -1, gains_) / 2;
  }

  /// Lifts a vertex, and notes its image the first time in a move.
  void Displace(Index i) {
    if (std::exchange(movedAt_[i], moves_) != moves_) changes_.push_back({i, map_[i]});
    Lift(i);
  }

  void Force(Index i, Index k) {
    if (owners_[k] != a_->order) Displace(owners_[k]);
    Displace(i);
    Place(i, k);
    patch_.push_back(i);
  }

  bool InPatch(Index i) const {
    return i != a_->order && movedAt_[i] == moves_ && map_[i] != b_->order;
  }

  /// What the vertex itself loses by a new image.
  double Loss(Index i, Index k) const {
    const double* alone = best_->Anchors().Alone().Row(i);
    return alone[k] - (map_[i] == b_->order ? alone[k] : alone[map_[i]]);
  }

  void Move() {
    ++moves_;
    changes_.clear();
    patch_.clear();
    const Index i = Below(a_->order);
    Index k = Below(b_->order);
    const auto around = a_->Adjacent(i);
    if (!around.empty() && !random_.Chance(kJumps)) {
      const auto beside = b_->Adjacent(map_[around[Below(around.size())]]);
      if (!beside.empty()) k = beside[Below(beside.size())];
    }
    if (k == map_[i] || (Loss(i, k) > 0 && !random_.Chance(kLosses))) return;
    Force(i, k);
    const std::size_t most = 1 + Below(1 + Below(a_->order));
    for (std::size_t head = 0; head < patch_.size() && patch_.size() < most; ++head)
      Follow(patch_[head]);
    Resettle();
  }

  /// Maps the neighbours of a vertex beside its image, where their labels fit no worse there.
  void Follow(Index vertex) {
    const Index image = map_[vertex];
    for (std::size_t side = 0; side < a_->Ways(); ++side) {
      const auto beside = b_->Neighbours(image, side);
      for (const Index j : a_->Neighbours(vertex, side)) {
        if (InPatch(j)) continue;
        Index choice = b_->order;
        double least = kInfinity;
        for (std::size_t n = 0, at = Below(beside.size()); n < beside.size(); ++n) {
          const Index l = beside[at = at + 1 == beside.size() ? 0 : at + 1];
          if (l == map_[j]) {
            choice = b_->order;
            break;
          }
          const double merit = gains_.Row(j)[l] + branches_->Row(j)[l];
          if (merit < least && !InPatch(owners_[l]) && Loss(j, l) <= 0) least = merit, choice = l;
        }
        work_ += 4 + 2 * beside.size();
        if (choice != b_->order && least < 0) Force(j, choice);
      }
    }
  }

  /// Gives the vertices without an image free ones, the best pair first.
  void Resettle() {
    homeless_.clear();
    for (Index i = 0; i < a_->order; ++i)
      if (map_[i] == b_->order) homeless_.push_back(i);
    work_ += a_->order / 4;
    while (!homeless_.empty()) {
      double least = kInfinity;
      std::size_t row = 0;
      Index column = 0;
      for (std::size_t r = 0; r < homeless_.size(); ++r) {
        const double* gains = gains_.Row(homeless_[r]);
        const double* branches = branches_->Row(homeless_[r]);
        for (const Index k : free_) {
          const double merit = gains[k] + branches[k] / 4;
          if (merit < least && gains[k] < 0) least = merit, row = r, column = k;
        }
      }
      work_ += homeless_.size() * (2 + free_.size() / 2);
      if (least == kInfinity) return;
      Displace(homeless_[row]);
      Place(homeless_[row], column);
      homeless_[row] = homeless_.back();
      homeless_.pop_back();
    }
  }

  void Revert() {
    for (const auto [vertex, image] : changes_)
      if (map_[vertex] != image) Lift(vertex);
    for (const auto [vertex, image] : changes_)
      if (map_[vertex] != image) Place(vertex, image);
  }

  Incumbent* best_ = nullptr;
  const EditGraph* a_ = nullptr;
  const EditGraph* b_ = nullptr;
  const CostMatrix* branches_ = nullptr;
  Random random_;
  CostMatrix gains_;  ///< Of each vertex and image, given the images of all the other vertices.
  double total_ = 0;
  VertexMap map_;
  std::vector<Index> owners_, free_, places_, patch_, homeless_;
  std::vector<std::size_t> movedAt_;
  std::vector<Change> changes_;
  std::size_t moves_ = 0, work_ = 0;
};

}  // namespace spare::detail::ged
