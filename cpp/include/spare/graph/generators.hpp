#pragma once

// Synthetic classification problems on graphs.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/core/parameters.hpp"
#include "spare/core/random.hpp"
#include "spare/graph/graph.hpp"

namespace spare {

/// Samples with their classes.
template <class Sample, class Label>
struct LabelledSet {
  std::vector<Sample> samples;
  std::vector<Label> labels;
};

/// A two-class problem in the manner of the SPARE paper's section 3.3.
///
/// Each class has a random transition matrix, fixed by `Seed()`. A walk on it adds an edge for
/// every new step until the graph has its size. Labels are normal, clipped to [0, 1], with class
/// means 0.5 ± `Separation()`.
class MarkovGraphs {
 public:
  SPARE_ACCESSOR(Order, order_)
  SPARE_ACCESSOR(MinSize, minSize_)
  SPARE_ACCESSOR(MaxSize, maxSize_)
  SPARE_ACCESSOR(VertexDimension, vertexDimension_)
  SPARE_ACCESSOR(EdgeDimension, edgeDimension_)
  SPARE_ACCESSOR(Separation, separation_)
  SPARE_ACCESSOR(Deviation, deviation_)
  SPARE_ACCESSOR(Seed, seed_)

  /// Graphs of classes 0 and 1 in turn. Each `split` gives other graphs of the same problem.
  LabelledSet<VectorGraph, int> Generate(std::size_t count, std::uint64_t split = 0) const {
    const std::size_t order = order_;
    if (minSize_ > maxSize_ || maxSize_ > order * (order - 1) / 2)
      detail::Fail("Graphs of order ", order, " cannot have from ", minSize_.Value(), " to ",
                   maxSize_.Value(), " edges");
    Random random(seed_);
    std::array<Transitions, 2> transitions;
    for (Transitions& matrix : transitions) {
      matrix.assign(order, std::vector<double>(order));
      for (auto& row : matrix)
        for (double& weight : row) weight = 0.01 + random.Uniform();
    }
    random = Random(random.Bits() + split);
    LabelledSet<VectorGraph, int> set;
    for (std::size_t i = 0; i < count; ++i) {
      const double mean = i % 2 == 0 ? 0.5 - separation_ : 0.5 + separation_;
      set.samples.push_back(Walk(transitions[i % 2], mean, random));
      set.labels.push_back(static_cast<int>(i % 2));
      Checkpoint();
    }
    return set;
  }

 private:
  using Transitions = std::vector<std::vector<double>>;

  VectorGraph Walk(const Transitions& transitions, double mean, Random& random) const {
    const auto label = [&](std::size_t dimension) {
      std::vector<double> values(dimension);
      for (double& value : values)
        value = std::clamp(mean + deviation_ * random.Normal(), 0.0, 1.0);
      return values;
    };
    VectorGraph graph;
    while (graph.Order() < order_) graph.AddVertex(label(vertexDimension_));
    const std::size_t size = minSize_ + random.Below(std::uint64_t{maxSize_} - minSize_ + 1);
    for (std::size_t here = random.Below(order_); graph.Size() < size;) {
      const std::size_t next = random.Pick(transitions[here]);
      if (next != here && !graph.HasEdge(here, next))
        graph.AddEdge(here, next, label(edgeDimension_));
      here = next;
    }
    return graph;
  }

  NaturalParameter order_{"The order", 30, 1};
  NaturalParameter minSize_{"The least size", 40, 0};
  NaturalParameter maxSize_{"The greatest size", 75, 0};
  NaturalParameter vertexDimension_{"The vertex dimension", 5, 0};
  NaturalParameter edgeDimension_{"The edge dimension", 5, 0};
  RealParameter separation_{"The separation", 0.02, 0, 0.5};
  RealParameter deviation_ = detail::NonNegative("The deviation", 0.15);
  std::uint64_t seed_ = 1;
};

/// Distorted line drawings of the 15 capitals that have straight strokes only. A vertex is the end
/// of a stroke, labelled with its position; edges have empty labels.
class LetterDrawings {
 public:
  /// At 1, vertices move by about a ninth of the letter's width, one stroke in ten is drawn apart
  /// from its neighbours, and one in forty is left out.
  SPARE_ACCESSOR(Distortion, distortion_)
  SPARE_ACCESSOR(Seed, seed_)

  /// The letters in turn. Each `split` gives other drawings.
  LabelledSet<VectorGraph, std::string> Generate(std::size_t count, std::uint64_t split = 0) const {
    Random random(Random(seed_).Bits() + split);
    LabelledSet<VectorGraph, std::string> set;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view letter = kLetters[i % kLetters.size()];
      set.samples.push_back(Draw(letter.substr(1), random));
      set.labels.emplace_back(letter.substr(0, 1));
      Checkpoint();
    }
    return set;
  }

 private:
  /// The letter, then its strokes as the digits x1 y1 x2 y2 on a grid of 5 by 7 points.
  static constexpr std::array<std::string_view, 15> kLetters = {"A 0026 2640 1232",
                                                                "E 0003 0306 0646 0333 0040",
                                                                "F 0003 0306 0646 0333",
                                                                "H 0003 0306 4043 4346 0343",
                                                                "I 2026",
                                                                "K 0003 0306 0346 0340",
                                                                "L 0600 0040",
                                                                "M 0006 0622 2246 4640",
                                                                "N 0006 0640 4046",
                                                                "T 0626 2646 2620",
                                                                "V 0620 2046",
                                                                "W 0610 1024 2430 3046",
                                                                "X 0046 0640",
                                                                "Y 0623 2346 2320",
                                                                "Z 0646 4600 0040"};

  VectorGraph Draw(std::string_view strokes, Random& random) const {
    VectorGraph graph;
    std::vector<std::pair<std::string_view, std::size_t>> joints;
    const auto end = [&](std::string_view point, bool apart) {
      for (const auto& [known, vertex] : joints)
        if (known == point && !apart) return vertex;
      std::vector<double> position;
      for (const char digit : point)
        position.push_back(digit - '0' + 0.45 * distortion_ * random.Normal());
      joints.emplace_back(point, graph.AddVertex(position));
      return joints.back().second;
    };
    for (std::size_t at = 1; at < strokes.size(); at += 5) {
      const bool apart = random.Chance(0.1 * distortion_);
      const std::size_t from = end(strokes.substr(at, 2), apart);
      const std::size_t to = end(strokes.substr(at + 2, 2), apart);
      if (!random.Chance(0.025 * distortion_)) graph.AddEdge(from, to);
    }
    return graph;
  }

  RealParameter distortion_ = detail::NonNegative("The distortion", 1);
  std::uint64_t seed_ = 1;
};

}  // namespace spare
