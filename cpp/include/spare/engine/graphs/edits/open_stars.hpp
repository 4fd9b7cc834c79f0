#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/graphs/edits/edit_pair.hpp"

namespace spare::detail::ged {

/// The gains of the stars that remain while a search decides vertex after vertex. Few distinct
/// stars occur, so each is known by a hash of its labels, and their gains are cached.
class OpenStars {
 public:
  /// One graph's undecided vertices, and the arcs among them.
  class Part {
   public:
    void Open(const LabelledArcs& arcs, std::uint64_t salt) {
      arcs_ = arcs;
      salt_ = salt;
      const EditGraph& graph = *arcs.graph;
      vertices_.assign(graph.order, {0, 0, true});
      for (Index vertex = 0; vertex < graph.order; ++vertex) Count(vertex, 1);
    }

    bool IsOpen(Index vertex) const { return vertices_[vertex].open; }
    Index Degree(Index vertex) const { return vertices_[vertex].degree; }
    std::uint64_t Hash(Index vertex) const { return vertices_[vertex].hash; }

    void Set(Index vertex, bool open) {
      vertices_[vertex].open = open;
      Count(vertex, open ? 1 : ~std::uint64_t{0});
    }

    Span<const Index> Labels(Index vertex, std::size_t side) {
      const EditGraph& graph = *arcs_.graph;
      labels_.clear();
      for (Index arc = graph.First(vertex, side); arc < graph.End(vertex, side); ++arc)
        if (IsOpen(graph.neighbours[arc])) labels_.push_back(arcs_.labels[arc]);
      return labels_;
    }

   private:
    struct Star {
      std::uint64_t hash;
      Index degree;
      bool open;
    };

    /// Adds a vertex's arcs to its neighbours' stars; `times` is 1, or -1 in two's complement.
    void Count(Index vertex, std::uint64_t times) {
      const EditGraph& graph = *arcs_.graph;
      const Index incoming = graph.First(vertex, kIn);
      for (Index arc = graph.First(vertex, kOut); arc < graph.End(vertex, kIn); ++arc) {
        Star& star = vertices_[graph.neighbours[arc]];
        const std::uint64_t label = std::uint64_t{arcs_.labels[arc]} * 2 + (arc < incoming ? 0 : 1);
        star.hash += times * Scramble(salt_ + label);
        star.degree += static_cast<Index>(times);
      }
    }

    LabelledArcs arcs_{};
    std::uint64_t salt_ = 0;
    std::vector<Star> vertices_;
    std::vector<Index> labels_;
  };

  explicit OpenStars(const Grid& grid) : matcher_(grid) {}

  void Open(EditPair& pair) {
    cache_.resize(kEntries);
    gains_ = &pair.EdgeGains();
    ways_ = pair.A().Ways();
    // Kinds mean the same in every pair that is taken in one direction; edges only in their own.
    const bool kinds = pair.Tables().kindGains.Built();
    const std::uint64_t context = kinds ? (pair.Reversed() ? 1 : 2) : ++pairs_;
    rows_.Open(pair.ArcsOfA(), Scramble(2 * context));
    columns_.Open(pair.ArcsOfB(), Scramble(2 * context + 1));
  }

  Part& Rows() { return rows_; }
  Part& Columns() { return columns_; }

  /// Half of what the open edges at two vertices can gain.
  SPARE_INLINE double Half(Index i, Index k) {
    const std::uint64_t hash = rows_.Hash(i) + columns_.Hash(k);
    Entry& entry = cache_[hash % kEntries];
    if (entry.hash != hash) entry = {hash, Match(i, k)};
    return entry.half;
  }

 private:
  static constexpr std::size_t kEntries = 1024;

  struct Entry {
    std::uint64_t hash = 0;
    double half = 0;
  };

  double Match(Index i, Index k) {
    double gain = 0;
    for (std::size_t side = 0; side < ways_; ++side)
      gain += matcher_.Match(*gains_, rows_.Labels(i, side), columns_.Labels(k, side));
    return gain / 2;
  }

  Part rows_, columns_;
  const CostMatrix* gains_ = nullptr;
  std::size_t ways_ = 1;
  std::uint64_t pairs_ = 0;
  std::vector<Entry> cache_;
  StarMatcher matcher_;
};

}  // namespace spare::detail::ged
