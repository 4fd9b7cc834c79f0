#pragma once

// An order of a graph's vertices that does not depend on how they are numbered.

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/graphs/adjacency.hpp"
#include "spare/engine/graphs/edits/cost_matrix.hpp"
#include "spare/engine/labels/colours.hpp"

namespace spare::detail::ged {

/// Colour refinement with individualisation.
///
/// Where refinement leaves a cell of several vertices, each is tried as the one to set apart, and
/// the one whose refinement has the least trace is taken. There is no backtracking, so the order
/// is canonical if vertices of equal trace are symmetric. That fails only for graphs such as
/// strongly regular ones.
class CanonicalOrder {
 public:
  /// Returns the vertices in canonical order, which starts by rising colour. `edges` has a colour
  /// per edge. The result lasts until the next call.
  const std::vector<Index>& Of(const AdjacencyView& graph, const Colour* vertices,
                               const Colour* edges) {
    graph_ = graph;
    edges_ = edges;
    work_ = 0;
    SplitByColour(vertices);
    Refine(now_);
    for (Index cell = 0; cell < graph.order; ++cell) {
      while (now_.ends[cell] > cell + 1 && !AreTwins(cell)) {
        Individualise(now_, Choose(cell));
        Refine(now_);
      }
      // Twins can come in any order, and tell no other vertices apart.
      for (Index at = now_.ends[cell]; at-- > cell;) {
        now_.ends[at] = at + 1;
        now_.cells[now_.vertices[at]] = at;
      }
    }
    return now_.vertices;
  }

  /// A hash of the graph in canonical order. Graphs with equal certificates are isomorphic.
  Colour Certificate(const AdjacencyView& graph, const Colour* vertices, const Colour* edges) {
    Of(graph, vertices, edges);
    Colour sum = 0;
    for (Index vertex = 0; vertex < graph.order; ++vertex) {
      const Colour place = Scramble(now_.places[vertex] + 1);
      sum += Scramble(place + vertices[vertex]);
      graph.ForEachOut(vertex, [&](Index other, Index edge) {
        sum += Scramble(Scramble(place + now_.places[other] + 1) + edges[edge]);
      });
    }
    return sum;
  }

 private:
  /// After this many steps on one graph, the first vertex of a cell is taken untried.
  static constexpr std::size_t kMostWork = 200'000'000;

  /// An ordered partition. A cell is known by its first place.
  struct Partition {
    std::vector<Index> vertices, ends;  ///< Per place; `ends` only where a cell starts.
    std::vector<Index> places, cells;   ///< Per vertex.

    void Move(Index vertex, Index place) {
      const Index other = vertices[place];
      vertices[places[other] = places[vertex]] = other;
      vertices[places[vertex] = place] = vertex;
    }
  };

  struct Touched {
    Colour sum;
    Index cell, vertex;

    bool operator<(const Touched& other) const {
      return cell != other.cell ? cell < other.cell : sum < other.sum;
    }
  };

  Colour OfArc(Index arc, std::size_t side) const {
    return Scramble(edges_[graph_.edges[arc]] + side + 1) | 1U;
  }

  void Enqueue(Index cell) {
    if (std::exchange(queued_[cell], 1) == 0) queue_.push_back(cell);
  }

  void SplitByColour(const Colour* colours) {
    const Index order = graph_.order;
    touched_.resize(order);
    for (Index vertex = 0; vertex < order; ++vertex)
      touched_[vertex] = {colours[vertex], 0, vertex};
    std::sort(touched_.begin(), touched_.end());
    for (auto* list : {&now_.vertices, &now_.ends, &now_.places, &now_.cells}) list->resize(order);
    queued_.assign(order, 0);
    sums_.assign(order, 0);
    queue_.clear();
    for (Index at = 0, cell = 0; at < order; ++at) {
      if (touched_[at].sum != touched_[cell].sum) cell = at;
      const Index vertex = now_.vertices[at] = touched_[at].vertex;
      now_.places[vertex] = at;
      now_.cells[vertex] = cell;
      now_.ends[cell] = at + 1;
      Enqueue(cell);
    }
    if (queue_.size() == order) queue_.clear();
  }

  /// Splits cells by their arcs to the queued ones until nothing changes. Returns the trace.
  Colour Refine(Partition& partition) {
    Colour trace = 0;
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows meanwhile.
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const Index splitter = queue_[next];
      queued_[splitter] = 0;
      touched_.clear();
      for (Index at = splitter; at < partition.ends[splitter]; ++at) {
        const Index vertex = partition.vertices[at];
        for (std::size_t side = 0; side < kSides; ++side) {
          for (Index arc = graph_.First(vertex, side); arc < graph_.End(vertex, side); ++arc) {
            const Index other = graph_.neighbours[arc];
            const Index cell = partition.cells[other];
            if (partition.ends[cell] == cell + 1) {
              trace += Scramble(OfArc(arc, side) + (Colour{splitter} << 32U) + cell);
              continue;
            }
            if (sums_[other] == 0) touched_.push_back({0, cell, other});
            sums_[other] += OfArc(arc, side);
          }
        }
        Worked(4 + 4 * std::size_t{graph_.End(vertex, kLoop) - graph_.First(vertex, kOut)});
      }
      for (Touched& item : touched_) item.sum = std::exchange(sums_[item.vertex], 0);
      std::sort(touched_.begin(), touched_.end());
      for (std::size_t first = 0, end = 0; first < touched_.size(); first = end) {
        for (; end < touched_.size() && touched_[end].cell == touched_[first].cell; ++end)
          trace = Scramble(trace + touched_[end].sum + touched_[end].cell);
        Split(partition, {touched_.data() + first, end - first});
      }
    }
    queue_.clear();
    return trace;
  }

  /// Moves the touched vertices of one cell to its end, in a new cell for each sum.
  void Split(Partition& partition, Span<const Touched> touched) {
    const Index cell = touched[0].cell;
    const Index end = partition.ends[cell];
    const Index first = end - static_cast<Index>(touched.size());
    if (first == cell && touched[0].sum == touched[touched.size() - 1].sum) return;
    partition.ends[cell] = first;
    for (Index at = first, part = first; at < end; ++at) {
      const Touched& item = touched[at - first];
      if (item.sum != touched[part - first].sum) part = at;
      partition.Move(item.vertex, at);
      partition.cells[item.vertex] = part;
      partition.ends[part] = at + 1;
    }
    // The arcs to the largest part follow from those to the whole cell and to the other parts.
    Index largest = cell;
    for (Index part = cell; part < end && queued_[cell] == 0; part = partition.ends[part])
      if (partition.ends[part] - part > partition.ends[largest] - largest) largest = part;
    for (Index part = cell; part < end; part = partition.ends[part])
      if (part != largest) Enqueue(part);
  }

  void Individualise(Partition& partition, Index vertex) {
    const Index cell = partition.cells[vertex];
    const Index last = --partition.ends[cell];
    partition.Move(vertex, last);
    partition.cells[vertex] = last;
    partition.ends[last] = last + 1;
    Enqueue(last);
  }

  /// Whether a refined cell is a uniform clique or has no inner edges, and is otherwise joined only
  /// to single vertices. Then every order of it is as good as any other.
  bool AreTwins(Index cell) const {
    const Index vertex = now_.vertices[cell];
    std::size_t inner = 0;
    Colour colour = 0;
    for (Index arc = graph_.First(vertex, kOut); arc < graph_.End(vertex, kIn); ++arc) {
      const Index other = now_.cells[graph_.neighbours[arc]];
      if (other != cell && now_.ends[other] > other + 1) return false;
      if (other != cell) continue;
      if (inner++ > 0 && edges_[graph_.edges[arc]] != colour) return false;
      colour = edges_[graph_.edges[arc]];
    }
    return inner == 0 ||
           inner == std::size_t{now_.ends[cell] - cell - 1} * (graph_.directed ? 2 : 1);
  }

  Index Choose(Index cell) {
    Index choice = now_.vertices[cell];
    if (work_ > kMostWork) return choice;
    Colour least = ~Colour{0};
    for (Index at = cell; at < now_.ends[cell]; ++at) {
      trial_ = now_;
      Worked(graph_.order / 2);
      Individualise(trial_, now_.vertices[at]);
      const Colour trace = Refine(trial_);
      if (trace < least) least = trace, choice = now_.vertices[at];
    }
    return choice;
  }

  void Worked(std::size_t steps) {
    work_ += steps;
    pacer_.Worked(steps);
  }

  AdjacencyView graph_;
  const Colour* edges_ = nullptr;
  Partition now_, trial_;
  std::vector<Index> queue_, queued_;
  std::vector<Colour> sums_;
  std::vector<Touched> touched_;
  std::size_t work_ = 0;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
