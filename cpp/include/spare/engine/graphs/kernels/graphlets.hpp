#pragma once

// Induced subgraphs of a few vertices, counted by their class under isomorphism.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/features/counts.hpp"
#include "spare/engine/graphs/kernels/keyed_graph.hpp"

namespace spare::detail {

/// A small labelled graph, in which 0 stands for no arc.
struct Graphlet {
  static constexpr std::size_t kMostVertices = 8;
  template <class T>
  using PerVertex = std::array<T, kMostVertices>;

  std::size_t size = 0;
  PerVertex<std::uint64_t> labels{};
  PerVertex<PerVertex<std::uint64_t>> arcs{};

  /// The least hash over all the numberings that sort the vertices by an invariant.
  std::uint64_t CanonicalHash() const {
    const PerVertex<std::uint64_t> colours = Refined(Refined(labels));
    PerVertex<std::size_t> order{};
    for (std::size_t i = 0; i < size; ++i) {  // an insertion sort
      std::size_t at = i;
      for (; at > 0 && colours[order[at - 1]] > colours[i]; --at) order[at] = order[at - 1];
      order[at] = i;
    }
    std::uint64_t least = HashIn(order);
    // Counts through the permutations of each run of equal colours, as an odometer does.
    for (std::size_t first = 0; first < size;) {
      std::size_t end = first + 1;
      while (end < size && colours[order[end]] == colours[order[first]]) ++end;
      const bool more = std::next_permutation(order.data() + first, order.data() + end);
      if (more) least = std::min(least, HashIn(order));
      first = more ? 0 : end;
    }
    return Scramble(least);
  }

 private:
  PerVertex<std::uint64_t> Refined(const PerVertex<std::uint64_t>& colours) const {
    PerVertex<std::uint64_t> next = colours;
    for (std::size_t i = 0; i < size; ++i)
      for (std::size_t j = 0; j < size; ++j)
        if ((arcs[i][j] | arcs[j][i]) != 0)
          next[i] += Scramble(colours[j] + arcs[i][j] + 3 * arcs[j][i]);
    return next;
  }

  std::uint64_t HashIn(const PerVertex<std::size_t>& order) const {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < size; ++i) {
      hash += Chain(labels[order[i]], i);
      for (std::size_t j = 0; j < size; ++j)
        if (const std::uint64_t arc = arcs[order[i]][order[j]]; arc != 0)
          hash += Chain(arc, i * kMostVertices + j);
    }
    return hash;
  }
};

/// Connected subgraphs come from Wernicke's ESU tree (2006), in which each is one leaf.
class GraphletCounter {
 public:
  GraphletCounter(const KeyedGraph& graph, std::size_t size, bool connected, FeatureCounts& counts)
      : lists_(graph.ListsIn(storage_)),
        size_(size),
        connected_(connected),
        counts_(counts),
        labels_(graph.vertexKeys),
        codes_(lists_.ArcCount()),
        links_(size * graph.Order()),
        near_(graph.Order()) {
    for (std::uint32_t v = 0; v < lists_.order; ++v) {
      for (std::uint32_t arc = lists_.First(v, kOut); arc < lists_.End(v, kLoop); ++arc) {
        const std::uint64_t key = graph.edgeKeys[lists_.edges[arc]];
        if (lists_.neighbours[arc] == v) labels_[v] = Chain(labels_[v], key);
        const std::uint64_t number = edgeLabels_.Add(key) + 1;
        const bool out = arc < lists_.End(v, kOut);
        codes_[arc] = (out ? number : 0) | (out && graph.directed ? 0 : number << 32U);
      }
    }
  }

  void CountAll() {
    RequireFew();
    for (std::uint32_t root = 0; root < lists_.order; ++root) Start(root, 1);
  }

  /// Estimates the same counts without bias. For connected subgraphs a sample is a random descent
  /// of the tree, weighted by the product of the numbers of choices on its way (Knuth, 1975).
  void Sample(std::size_t samples, std::uint64_t seed) {
    if (lists_.order < size_) return;
    Random random(seed);
    random_ = &random;
    const double all = connected_ ? lists_.order : Subsets(lists_.order, size_);
    for (std::size_t i = 0; i < samples; ++i) {
      const double weight = all / static_cast<double>(samples);
      connected_ ? Start(Pick(lists_.order), weight) : AnySubset(weight);
    }
    random_ = nullptr;
  }

 private:
  static constexpr double kMostCounted = 1e9;
  static constexpr std::size_t kMostRemembered = std::size_t{1} << 18U;

  static double Subsets(double of, std::size_t size) {
    double count = 1;
    for (std::size_t i = 0; i < size; ++i)
      count = count * std::max(of - static_cast<double>(i), 0.0) / static_cast<double>(i + 1);
    return count;
  }

  /// A vertex with any of its neighbours is connected, which bounds the count from below.
  void RequireFew() const {
    double least = connected_ ? 0 : Subsets(lists_.order, size_);
    for (std::uint32_t v = 0; v < lists_.order && connected_; ++v) {
      const auto degree = std::max(lists_.Neighbours(v).size(), lists_.Neighbours(v, kIn).size());
      least += Subsets(static_cast<double>(degree), size_ - 1) / static_cast<double>(size_);
    }
    if (least > kMostCounted)
      Fail("GraphletKernel counts at most ", kMostCounted,
           " graphlets in a graph, and this one has ", least,
           " or more; choose a smaller size, or a number of samples");
  }

  std::uint32_t Pick(std::size_t count) {
    return static_cast<std::uint32_t>(random_->Below(count));
  }

  void Start(std::uint32_t root, double weight) {
    candidates_.assign(1, root);
    for (std::uint32_t v = root + 1; v < lists_.order && !connected_; ++v) candidates_.push_back(v);
    Take(0, 0, 0, weight);
  }

  /// Makes a candidate the vertex at this depth. Those after it remain candidates.
  void Take(std::size_t depth, std::size_t candidate, std::uint64_t hash, double weight) {
    const std::uint32_t vertex = chosen_[depth] = candidates_[candidate];
    hash = Extended(hash, depth);
    if (depth + 1 == size_) return Record(hash, weight);
    const std::size_t end = candidates_.size();
    Link(depth);
    for (const std::uint32_t other : lists_.Adjacent(vertex))
      if (near_[other]++ == 0 && connected_ && other > chosen_[0]) candidates_.push_back(other);
    const std::size_t choices = candidates_.size() - candidate - 1;
    if (random_ == nullptr) {
      for (std::size_t i = 1; i <= choices; ++i) Take(depth + 1, candidate + i, hash, weight);
    } else if (choices > 0) {
      Take(depth + 1, candidate + 1 + Pick(choices), hash, weight * static_cast<double>(choices));
    }
    for (const std::uint32_t other : lists_.Adjacent(vertex)) --near_[other];
    Unlink(depth);
    candidates_.resize(end);
  }

  void AnySubset(double weight) {
    std::uint64_t hash = 0;
    for (std::size_t depth = 0; depth < size_; ++depth) {
      do chosen_[depth] = Pick(lists_.order);
      while (std::count(chosen_.data(), chosen_.data() + depth, chosen_[depth]) > 0);
      hash = Extended(hash, depth);
      Link(depth);
    }
    Record(hash, weight);
    for (std::size_t depth = 0; depth < size_; ++depth) Unlink(depth);
  }

  void Link(std::size_t depth) {
    const std::uint32_t vertex = chosen_[depth];
    for (std::uint32_t arc = lists_.First(vertex, kOut); arc < lists_.End(vertex, kIn); ++arc)
      links_[lists_.neighbours[arc] * size_ + depth] |= codes_[arc];
    counts_.Worked(1 + lists_.Adjacent(vertex).size());
  }
  void Unlink(std::size_t depth) {
    for (const std::uint32_t other : lists_.Adjacent(chosen_[depth]))
      links_[other * size_ + depth] = 0;
  }

  /// The hash of the chosen vertices in the order of their choice, from that of all but the last.
  std::uint64_t Extended(std::uint64_t hash, std::size_t depth) const {
    const std::uint64_t* const links = links_.data() + chosen_[depth] * size_;
    hash = Chain(hash, labels_[chosen_[depth]]);
    for (std::size_t i = 0; i < depth; ++i)
      if (links[i] != 0) hash = Chain(hash + i, links[i]);
    return hash;
  }

  /// The same ordered subgraphs come again and again, so their classes are remembered.
  void Record(std::uint64_t orderedHash, double weight) {
    if (classes_.size() == kMostRemembered) {
      seen_.Reset(kMostRemembered);
      classes_.clear();
    }
    const std::uint32_t number = seen_.Add(orderedHash);
    if (number == classes_.size()) classes_.push_back(Chosen().CanonicalHash());
    counts_.Add(classes_[number], weight, [&](Occurrence& at) {
      at.vertices.assign(chosen_.data(), chosen_.data() + size_);
      at.description = "graphlet";
    });
    counts_.Worked(16);
  }

  Graphlet Chosen() const {
    const auto label = [&](std::uint64_t number) {
      return number == 0 ? 0 : edgeLabels_.Hashes()[number - 1];
    };
    Graphlet graphlet;
    graphlet.size = size_;
    for (std::size_t j = 0; j < size_; ++j) {
      graphlet.labels[j] = labels_[chosen_[j]];
      for (std::size_t i = 0; i < j; ++i) {
        const std::uint64_t link = links_[chosen_[j] * size_ + i];
        graphlet.arcs[i][j] = label(link & 0xffffffffU);
        graphlet.arcs[j][i] = label(link >> 32U);
      }
    }
    return graphlet;
  }

  AdjacencyLists storage_;
  AdjacencyView lists_;
  std::size_t size_;
  bool connected_;
  FeatureCounts& counts_;
  Random* random_ = nullptr;
  std::vector<std::uint64_t> labels_;  ///< Per vertex, with its loop.
  HashNumbers edgeLabels_;
  /// Per arc: the number of the label on the way out in the low half, and back in the high half.
  std::vector<std::uint64_t> codes_;
  std::vector<std::uint64_t>
      links_;  ///< Per vertex and depth, the code from the vertex chosen there.
  std::vector<std::uint32_t> near_;  ///< Per vertex, its arcs to chosen vertices.
  std::vector<std::uint32_t> candidates_;
  Graphlet::PerVertex<std::uint32_t> chosen_{};
  HashNumbers seen_;
  std::vector<std::uint64_t> classes_;
};

}  // namespace spare::detail
