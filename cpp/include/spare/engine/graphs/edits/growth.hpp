#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/incumbent.hpp"
#include "spare/engine/graphs/edits/refinement.hpp"

namespace spare::detail::ged {

/// Builds maps outward from seeds, along the edges.
///
/// Where labels tie, a vertex and its edges say little about its image. The choice is therefore
/// made on a *mismatch* that looks a few edges ahead: the assignment's reduced cost of a pair, plus
/// the mean over the vertex's neighbours of their least mismatch beside the image.
class Growth {
 public:
  /// Grows maps from up to `starts` seeds, and polishes the best. It stops early at `bound`.
  void Run(Incumbent& best, const AssignedMaps& root, Refinement& refinement, double bound,
           std::size_t starts, std::size_t polished) {
    best_ = &best;
    root_ = &root;
    EditPair& pair = best.Pair();
    const Index order = pair.A().order;
    LookAhead();
    offers_.clear();
    starts = std::min<std::size_t>(starts, (order + 1) / 2);
    if (maps_.size() < starts) maps_.resize(starts);
    ranking_.clear();
    for (std::size_t start = 0; start < starts && bound <= best.Target(); ++start) {
      Grow(static_cast<Index>((2 * start + 1) * order / (2 * starts)), maps_[start]);
      ranking_.emplace_back(pair.Price(maps_[start]), start);
      best.Offer(maps_[start], ranking_.back().first);
    }
    std::sort(ranking_.begin(), ranking_.end());
    for (std::size_t rank = 0; rank < std::min(polished, ranking_.size()) && bound <= best.Target();
         ++rank) {
      VertexMap& map = maps_[ranking_[rank].second];
      refinement.Polish(pair, best.Anchors(), map);
      best.Offer(map);
    }
  }

 private:
  static constexpr int kDepth = 4;
  static constexpr std::size_t kMostOffers = 64;

  const EditGraph& A() const { return best_->Pair().A(); }
  const EditGraph& B() const { return best_->Pair().B(); }

  double Reduced(Index i, Index k) const {
    return root_->Costs().Row(i)[k] - profits_[i] - root_->Solution().ColumnPrices()[k];
  }

  void LookAhead() {
    const EditGraph& a = A();
    const EditGraph& b = B();
    const std::size_t width = b.order;
    profits_.assign(a.order, 0);
    for (Index i = 0; i < a.order; ++i) profits_[i] = Reduced(i, root_->Solution().ColumnOf(i));
    mismatch_.Shape(a.order, width);
    nearest_.Shape(a.order, width);
    const auto own = [&](Index i, double* line) {
      for (Index k = 0; k < width; ++k) line[k] = std::min(Reduced(i, k), kHuge);
    };
    for (Index i = 0; i < a.order; ++i) own(i, mismatch_.Row(i));
    for (int round = 0; round < kDepth; ++round) {
      for (Index j = 0; j < a.order; ++j) {
        const double* line = mismatch_.Row(j);
        double* least = nearest_.Row(j);
        for (Index k = 0; k < width; ++k) least[k] = b.Adjacent(k).empty() ? line[k] : kInfinity;
        for (const auto& [k, l, arc] : b.Joins()) {
          least[k] = std::min(least[k], line[l]);
          least[l] = std::min(least[l], line[k]);
        }
        best_->Worked(width + b.size / 2);
      }
      for (Index i = 0; i < a.order; ++i) {
        double* line = mismatch_.Row(i);
        own(i, line);
        const double share = 1 / std::max(static_cast<double>(a.Adjacent(i).size()), 1.0);
        for (const Index j : a.Adjacent(i))
          for (Index k = 0; k < width; ++k) line[k] += share * nearest_.Row(j)[k];
      }
    }
  }

  /// What the edges from a vertex to those that are mapped gain by an image.
  double Anchored(Index i, Index k, const VertexMap& map) const {
    const EditGraph& a = A();
    double gain = 0;
    const Index incoming = a.First(i, kIn);
    for (Index x = a.First(i, kOut); x < a.End(i, kIn); ++x) {
      const Index other = map[a.neighbours[x]];
      Index y = 0;
      if ((x < incoming ? B().Find(k, other, y) : B().Find(other, k, y)) != 0)
        gain += best_->Anchors().OfArcs(x, y);
    }
    return gain;
  }

  void Grow(Index seed, VertexMap& map) {
    const Index order = A().order;
    map.assign(order, B().order);
    taken_.assign(B().order, 0);
    grown_.clear();
    skipped_.assign(1, seed);
    std::size_t head = 0;
    for (Index next = 0, retried = 0; grown_.size() < order;) {
      const Index i = retried < skipped_.size() ? skipped_[retried++] : next++;
      if (map[i] != B().order) continue;
      const double* line = mismatch_.Row(i);
      Index k = 0;
      double least = kInfinity;
      for (Index l = 0; l < B().order; ++l)
        if (taken_[l] == 0 && line[l] < least) least = line[l], k = l;
      Place(i, k, map);
      for (; head < grown_.size(); ++head) Extend(grown_[head], map);
      best_->Worked(B().order / 2);
    }
  }

  void Place(Index i, Index k, VertexMap& map) {
    taken_[map[i] = k] = 1;
    grown_.push_back(i);
  }

  /// Maps a vertex's neighbours beside its image, the best pair first, while the edges pay for it.
  void Extend(Index vertex, VertexMap& map) {
    const Index none = B().order;
    for (std::size_t side = 0; side < A().Ways(); ++side) {
      for (const Index j : A().Neighbours(vertex, side)) {
        for (const Index l : B().Neighbours(map[j] == none ? map[vertex] : none, side)) {
          if (taken_[l] != 0) continue;
          const double gain = Anchored(j, l, map);
          if (Reduced(j, l) + 1.5 * gain < 0)
            offers_.push_back({mismatch_.Row(j)[l] + 2 * gain, {j, l}});
        }
        if (offers_.size() > kMostOffers) TakeOffers(map);
      }
    }
    TakeOffers(map);
    for (const Index j : A().Adjacent(vertex))
      if (map[j] == none) skipped_.push_back(j);
  }

  void TakeOffers(VertexMap& map) {
    best_->Worked(8 + 8 * offers_.size());
    // At a hub all the offers are for one vertex, and only the best can be taken.
    if (offers_.size() > kMostOffers && offers_[0].second.first == offers_.back().second.first)
      offers_ = {*std::min_element(offers_.begin(), offers_.end())};
    std::sort(offers_.begin(), offers_.end());
    for (const auto& [merit, pair] : offers_)
      if (map[pair.first] == B().order && taken_[pair.second] == 0)
        Place(pair.first, pair.second, map);
    offers_.clear();
  }

  Incumbent* best_ = nullptr;
  const AssignedMaps* root_ = nullptr;
  CostMatrix mismatch_, nearest_;
  std::vector<double> profits_;
  std::vector<char> taken_;
  std::vector<Index> grown_, skipped_;
  std::vector<VertexMap> maps_;
  std::vector<std::pair<double, std::size_t>> ranking_;
  std::vector<std::pair<double, std::pair<Index, Index>>> offers_;
};

}  // namespace spare::detail::ged
