#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/graphs/features/subtree_counts.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

using SubtreeCounts = std::vector<SubtreeCount>;

/// For each pattern, its count in each of some graphs: a dense row if many have it, else a list.
class SubtreeIndex {
 public:
  SubtreeIndex(const std::vector<SubtreeCounts>& graphs, Indices chosen)
      : width_(RoundUp(chosen.size(), kMostLanes)) {
    std::size_t total = 0;
    for (const std::size_t g : chosen) total += graphs[g].size();
    patterns_.Reset(total);
    std::vector<std::uint32_t> numbers(total);
    std::uint32_t* number = numbers.data();
    for (const std::size_t g : chosen)
      for (const SubtreeCount& entry : graphs[g]) *number++ = patterns_.Add(entry.pattern);
    places_.resize(patterns_.Size());
    for (const std::uint32_t pattern : numbers) ++places_[pattern].listed;
    std::size_t denseSize = 0;
    std::size_t listSize = 0;
    for (Place& place : places_) {
      const std::size_t holders = place.listed;
      const bool dense = holders > 4 && kListCost * holders >= width_;
      std::size_t& end = dense ? denseSize : listSize;
      place = {end, 0, dense};
      end += dense ? width_ : holders;
    }
    std::fill_n(dense_.Reserve(denseSize), denseSize, 0.0);
    lists_.resize(listSize);
    number = numbers.data();
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      for (const SubtreeCount& entry : graphs[chosen[i]]) {
        Place& place = places_[*number++];
        if (place.dense) {
          dense_.data()[place.first + i] = entry.count;
        } else {
          lists_[place.first + place.listed++] = {i, entry.count};
        }
      }
    }
  }

  std::size_t Width() const { return width_; }

  /// Writes `Width()` dot products with one graph. They are whole numbers, so exact in any order.
  template <std::size_t W>
  SPARE_INLINE void Dots(const SubtreeCounts& graph, double* dots) const {
    std::fill_n(dots, width_, 0.0);
    for (const SubtreeCount& entry : graph) {
      const std::uint32_t number = patterns_.Find(entry.pattern);
      if (number == HashNumbers::kAbsent) continue;
      const Place place = places_[number];
      const double count = entry.count;
      for (const Holder& holder :
           Span<const Holder>(lists_.data() + (place.dense ? 0 : place.first), place.listed))
        dots[holder.graph] += holder.count * count;
      if (!place.dense) continue;
      const double* const row = dense_.data() + place.first;
      for (std::size_t i = 0, width = width_; i < width; i += W)
        MulAdd(Reals<W>::Load(row + i), Reals<W>::All(count), Reals<W>::Load(dots + i))
            .Store(dots + i);
    }
  }

 private:
  static constexpr std::size_t kListCost = 8;  // of an entry of a list, in entries of a dense row

  struct Place {
    std::size_t first;
    std::uint32_t listed;
    bool dense;
  };
  struct Holder {
    std::size_t graph;
    double count;
  };

  std::size_t width_;
  HashNumbers patterns_;
  std::vector<Place> places_;
  Scratch<double> dense_;
  std::vector<Holder> lists_;
};

/// Graphs as their pattern counts, under the dot product or the distance that it induces.
class SubtreeSet final : public PreparedSet {
 public:
  SubtreeSet(std::vector<SubtreeCounts> graphs, bool normalize, bool distance)
      : PreparedSet(true), graphs_(std::move(graphs)), normalize_(normalize), distance_(distance) {
    std::vector<float> work;
    for (SubtreeCounts& graph : graphs_) {
      // Graphs without vertices share a pattern of their own, which spares 0/0.
      if (graph.empty() && normalize) graph.push_back({0, 1});
      double square = 0;
      for (const SubtreeCount& entry : graph) square += entry.count * entry.count;
      squares_.push_back(square);
      // In coarse steps, which keeps similar graphs in their given order.
      work.push_back(std::floor(1 + std::sqrt(static_cast<float>(graph.size()) / 256)));
    }
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    return [this, &other = SameKind(*this, columns)](const Block& block) {
      const std::size_t width = block.columns.size();
      // Indexing the columns lets results be written in order, but a few rows do not repay it.
      if (block.rows.size() >= std::min<std::size_t>(width, 64)) {
        Fill(block.rows, other, block.columns, block.values, width, 1);
      } else {
        other.Fill(block.columns, *this, block.rows, block.values, 1, width);
      }
    };
  }

  /// Calls `visit(graph, column, value)` for the features of each graph in turn, and returns the
  /// number of columns: the patterns of `reference`, in order of first appearance.
  template <class Visit>
  std::size_t ForEachFeature(const SubtreeSet& reference, const Visit& visit) const {
    std::size_t total = 0;
    for (const SubtreeCounts& graph : reference.graphs_) total += graph.size();
    HashNumbers columns;
    columns.Reset(total);
    Pacer pacer;
    for (const SubtreeCounts& graph : reference.graphs_) {
      for (const SubtreeCount& entry : graph) columns.Add(entry.pattern);
      pacer.Worked(graph.size());
    }
    for (std::size_t g = 0; g < Size(); ++g) {
      const double length = normalize_ ? std::sqrt(squares_[g]) : 1;
      for (const SubtreeCount& entry : graphs_[g]) {
        const std::uint32_t column = columns.Find(entry.pattern);
        if (column != HashNumbers::kAbsent) visit(g, column, entry.count / length);
      }
      pacer.Worked(graphs_[g].size());
    }
    return columns.Size();
  }

 private:
  /// Writes the value of `own[i]` and `theirs[j]` at i·ownStride + j·theirStride.
  void Fill(Indices own, const SubtreeSet& other, Indices theirs, double* out,
            std::size_t ownStride, std::size_t theirStride) const {
    const SubtreeIndex index(other.graphs_, theirs);
    Scratch<double> memory;
    double* const values = memory.Reserve(2 * index.Width());
    double* const squares = values + index.Width();
    for (std::size_t j = 0; j < index.Width(); ++j)
      squares[j] = j < theirs.size() ? other.squares_[theirs[j]] : 1;
    Pacer pacer;
    for (std::size_t i = 0; i < own.size(); ++i) {
      Dispatch([&](auto lanes) SPARE_KERNEL {
        using Pack = Reals<lanes.value>;
        index.Dots<lanes.value>(graphs_[own[i]], values);
        const auto square = Pack::All(squares_[own[i]]);
        for (std::size_t j = 0; j < index.Width(); j += lanes.value)
          Finish(Pack::Load(values + j), square, Pack::Load(squares + j)).Store(values + j);
      });
      if (theirStride == 1) {
        std::copy_n(values, theirs.size(), out + i * ownStride);
      } else {
        for (std::size_t j = 0; j < theirs.size(); ++j)
          out[i * ownStride + j * theirStride] = values[j];
      }
      pacer.Worked(graphs_[own[i]].size() * index.Width());
    }
  }

  template <std::size_t W>
  SPARE_INLINE Reals<W> Finish(const Reals<W>& dot, const Reals<W>& a, const Reals<W>& b) const {
    if (!normalize_) return distance_ ? Sqrt(Max(a + b - dot * 2.0, Reals<W>::All(0))) : dot * 1.0;
    const auto cosine = Min(dot / Sqrt(a * b), Reals<W>::All(1));
    return distance_ ? Sqrt(Reals<W>::All(2) - cosine * 2.0) : cosine * 1.0;
  }

  std::vector<SubtreeCounts> graphs_;
  std::vector<double> squares_;
  bool normalize_, distance_;
};

}  // namespace spare::detail
