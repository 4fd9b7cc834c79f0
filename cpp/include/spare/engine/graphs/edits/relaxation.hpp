#pragma once

// The linear relaxation of the edit distance, and a first-order method that solves it.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/engine/graphs/edits/incumbent.hpp"

namespace spare::detail::ged {

/// A variable x(i, k) maps a vertex of A to one of B, and z an edge to an arc. Each vertex is in at
/// most one x. Each z has two *ends*, the x that it needs. At an end, the z of one edge of A sum to
/// at most that x, and so do the z of one edge of B: these are the *star constraints*.
///
/// The solver is the primal-dual hybrid gradient method with reflected Halpern steps and restarts,
/// in single precision. No bound trusts it: `Certify` holds for any multipliers.
class Relaxation {
 public:
  /// A value that the solver iterates on.
  struct Unknown {
    float value = 0;   ///< The latest estimate, which is within the variable's range.
    float point = 0;   ///< Where the next step starts.
    float anchor = 0;  ///< The value at the last restart.
  };

  struct VertexVariable : Unknown {
    Index row, column;
    double gain;
    float least;  ///< 1 if the search has decided on this pair.
    float step, owned, reflected;
  };

  struct EdgeVariable : Unknown {
    std::array<Index, 4> constraints;  ///< Two at each end.
    float scaled;
    std::array<Index, 2> ends;
    double gain;
  };

  /// The number of variables, which decides the time and the memory.
  static std::size_t SizeFor(const EditGraph& a, const EditGraph& b) {
    return std::size_t{a.order} * b.order + a.Joins().size() * b.Joins().size() * (3 - a.Ways());
  }

  explicit Relaxation(const Incumbent& best)
      : rows_(best.Pair().A().order), columns_(best.Pair().B().order) {
    const EditGraph& a = best.Pair().A();
    const EditGraph& b = best.Pair().B();
    constraints_.resize(kUnused + rows_ + columns_);
    std::vector<Index> firsts;
    for (Index i = 0; i < rows_; ++i) {
      for (Index k = 0; k < columns_; ++k) {
        firsts.push_back(static_cast<Index>(constraints_.size()));
        Constraint star;
        star.owner = static_cast<Index>(x_.size());
        constraints_.resize(constraints_.size() + a.Adjacent(i).size() + b.Adjacent(k).size(),
                            star);
        x_.push_back({{}, i, k, best.Anchors().Alone().Row(i)[k], 0, 0, 0, 0});
      }
    }
    const std::size_t back = a.directed ? kIn : kOut;
    const auto placeOf = [](const EditGraph& graph, Index from, std::size_t side, Index to) {
      const auto list = graph.Neighbours(from, side);
      return static_cast<Index>(std::lower_bound(list.begin(), list.end(), to) -
                                graph.Adjacent(from).begin());
    };
    for (const auto& [i, j, arc] : a.Joins()) {
      const Index fromJ = placeOf(a, j, back, i);
      for (Index k = 0; k < columns_; ++k) {
        for (Index y = b.First(k, kOut); y < b.End(k, kOut); ++y) {
          const double gain = best.Anchors().OfArcs(arc, y);
          if (gain >= 0) continue;
          const Index l = b.neighbours[y];
          const Index source = i * columns_ + k;
          const Index target = j * columns_ + l;
          const auto degree = [&](Index vertex) {
            return static_cast<Index>(a.Adjacent(vertex).size());
          };
          z_.push_back({{},
                        {firsts[source] + arc - a.First(i, kOut),
                         firsts[source] + degree(i) + y - b.First(k, kOut), firsts[target] + fromJ,
                         firsts[target] + degree(j) + placeOf(b, l, back, k)},
                        0,
                        {source, target},
                        gain});
          scale_ = std::max(scale_, -gain);
        }
      }
    }
    if (scale_ == 0) scale_ = 1;
    for (EdgeVariable& z : z_) z.scaled = static_cast<float>(z.gain / scale_);
    Keep(std::vector<char>(x_.size(), 1), std::vector<char>(z_.size(), 1));
  }

  const std::vector<VertexVariable>& Vertices() const { return x_; }
  const std::vector<EdgeVariable>& Edges() const { return z_; }
  std::size_t Size() const { return x_.size() + z_.size() + constraints_.size(); }

  /// Makes an x 1, and removes those that compete with it.
  void Force(std::size_t chosen) {
    std::vector<char> kept;
    for (const VertexVariable& x : x_)
      kept.push_back((x.row == x_[chosen].row) == (x.column == x_[chosen].column) ? 1 : 0);
    x_[chosen].least = x_[chosen].value = 1;
    Keep(kept, std::vector<char>(z_.size(), 1));
  }

  /// Makes the other variables 0 for good, drops the constraints that then follow from others, and
  /// restarts the solver from its latest estimate.
  void Keep(const std::vector<char>& vertices, const std::vector<char>& edges) {
    std::vector<Index> renumbered(x_.size());
    Index count = 0;
    for (std::size_t v = 0; v < x_.size(); ++v) {
      renumbered[v] = count;
      x_[count] = x_[v];
      count += vertices[v];
    }
    x_.resize(count);
    count = 0;
    for (std::size_t e = 0; e < z_.size(); ++e) {
      const auto [source, target] = z_[e].ends;
      z_[count] = z_[e];
      z_[count].ends = {renumbered[source], renumbered[target]};
      count += edges[e] * vertices[source] * vertices[target];
    }
    z_.resize(count);
    DropImplied(renumbered);
    Restart();
  }

  /// Takes some steps, and restarts if they have brought enough progress.
  void Iterate(std::size_t steps) {
    double residual = 0;
    for (std::size_t s = 0; s < steps; ++s) {
      if (sinceRestart_ == 0) {
        firstResidual_ = Step<true>();
      } else {
        residual = s + 1 == steps ? Step<true>() : Step<false>();
      }
    }
    sinceChange_ += steps;
    if (residual > kEnoughDecay * firstResidual_ &&
        static_cast<double>(sinceRestart_) < kLongestRun * static_cast<double>(sinceChange_))
      return;
    const std::size_t age = sinceChange_;
    Balance();
    Restart();
    sinceChange_ = age;
  }

  /// The total gain of the latest estimate, which may break constraints slightly.
  double Estimate() const {
    double total = 0;
    for (const VertexVariable& x : x_) total += x.gain * x.value;
    for (const EdgeVariable& z : z_) total += z.gain * z.value;
    return total;
  }

  /// Moves the star constraints into the objective, with the latest multipliers. Any map then gains
  /// no more than the sum of `vertices` over its pairs, plus that of `edges` over its edges, and
  /// `edges` is never negative.
  void Certify(std::vector<double>& vertices, std::vector<double>& edges) const {
    vertices.resize(x_.size());
    edges.resize(z_.size());
    for (std::size_t v = 0; v < x_.size(); ++v) vertices[v] = x_[v].gain;
    for (std::size_t c = FirstStar(); c < constraints_.size(); ++c)
      vertices[constraints_[c].owner] -= scale_ * constraints_[c].value;
    for (std::size_t e = 0; e < z_.size(); ++e) {
      double reduced = z_[e].gain;
      for (const Index c : z_[e].constraints) reduced += scale_ * constraints_[c].value;
      edges[e] = std::max(reduced, 0.0);
      for (const Index end : z_[e].ends) vertices[end] += std::min(reduced, 0.0) / 2;
    }
  }

  /// The multipliers that keep a vertex of A, and one of B, to one partner.
  double RowPrice(Index i) const { return scale_ * constraints_[kUnused + i].value; }
  double ColumnPrice(Index k) const { return scale_ * constraints_[kUnused + rows_ + k].value; }

 private:
  /// The first constraints stay 0, and stand for dropped ones. Several keep writes from queueing.
  static constexpr Index kUnused = 8;

  struct Constraint : Unknown {
    Index owner = 0;  ///< The x that bounds a star constraint.
    float step = 0, activity = 0;
  };

  std::size_t FirstStar() const { return kUnused + rows_ + columns_; }

  /// A constraint with a single z follows from that z's other one at the same end.
  void DropImplied(const std::vector<Index>& owners) {
    std::vector<Index> uses(constraints_.size());
    for (const EdgeVariable& z : z_)
      for (const Index c : z.constraints) ++uses[c];
    for (std::size_t e = 0; e < z_.size(); ++e) {
      auto& places = z_[e].constraints;
      for (std::size_t p = 0; p < places.size(); ++p) {
        const Index c = places[p];
        const Index other = places[p ^ 1U];
        if (c < kUnused || other < kUnused || uses[c] != 1) continue;
        constraints_[other].value += constraints_[c].value;
        uses[c] = 0;
        places[p] = (e + p) % kUnused;
      }
    }
    for (VertexVariable& x : x_) {
      x.step = 2;
      ++uses[kUnused + x.row];
      ++uses[kUnused + rows_ + x.column];
    }
    for (std::size_t c = kUnused; c < FirstStar(); ++c) {
      constraints_[c].step = 1 / static_cast<float>(std::max<Index>(uses[c], 1));
      if (uses[c] == 0) constraints_[c].value = 0;
    }
    auto count = static_cast<Index>(FirstStar());
    for (std::size_t c = count; c < constraints_.size(); ++c) {
      if (uses[c] == 0) continue;
      Constraint& star = constraints_[count] = constraints_[c];
      star.owner = owners[star.owner];
      star.step = 1 / static_cast<float>(uses[c] + 1);
      ++x_[star.owner].step;
      uses[c] = count++;
    }
    constraints_.resize(count);
    for (VertexVariable& x : x_) x.step = 1 / x.step;
    for (EdgeVariable& z : z_)
      for (Index& c : z.constraints) c = c < kUnused ? c : uses[c];
  }

  void Restart() {
    for (VertexVariable& x : x_) x.point = x.anchor = x.value, x.owned = 0;
    for (EdgeVariable& z : z_) z.point = z.anchor = z.value;
    for (Constraint& constraint : constraints_)
      constraint.point = constraint.anchor = constraint.value;
    for (std::size_t c = FirstStar(); c < constraints_.size(); ++c)
      x_[constraints_[c].owner].owned += constraints_[c].value;
    sinceRestart_ = sinceChange_ = 0;
  }

  /// Sets the ratio of dual to primal steps by how far each side has moved since the last restart.
  void Balance() {
    const auto square = [](const auto& item) {
      return double{item.value - item.anchor} * (item.value - item.anchor);
    };
    double primal = 0;
    double dual = 0;
    for (const VertexVariable& x : x_) primal += square(x) / x.step;
    for (const EdgeVariable& z : z_) primal += square(z) / kEdgeStep;
    for (std::size_t c = kUnused; c < constraints_.size(); ++c)
      dual += square(constraints_[c]) / constraints_[c].step;
    if (primal > 1e-9 && dual > 1e-9)
      weight_ = std::clamp(static_cast<float>(std::sqrt(weight_ * std::sqrt(dual / primal))), 0.01F,
                           100.0F);
  }

  /// One step. If `Measured`, returns the square of its length.
  template <bool Measured>
  double Step() {
    ++sinceRestart_;
    const float pull = 1 / static_cast<float>(sinceRestart_ + 1);
    const float primalStep = 0.99F / weight_;
    const float dualStep = 0.99F * weight_;
    double residual = 0;
    // Returns the reflection of the old point in the new value.
    const auto advance = [&](auto& item, float value, [[maybe_unused]] float step) {
      const float reflected = 2 * value - item.point;
      if constexpr (Measured) {
        residual += (value - item.point) * (value - item.point) / step;
        item.value = value;
      }
      item.point = reflected + pull * (item.anchor - reflected);
      return reflected;
    };
    const auto positive = [](float value) { return (value + std::abs(value)) / 2; };
    Constraint* const constraints = constraints_.data();
    Constraint* const rows = constraints + kUnused;
    Constraint* const columns = rows + rows_;
    for (EdgeVariable& z : z_) {
      const auto [a, b, c, d] = z.constraints;
      const float slope = (constraints[a].point + constraints[b].point) +
                          (constraints[c].point + constraints[d].point) + z.scaled;
      const float step = primalStep * kEdgeStep;
      const float reflected = advance(z, positive(z.point - step * slope), step);
      constraints[a].activity += reflected;
      constraints[b].activity += reflected;
      constraints[c].activity += reflected;
      constraints[d].activity += reflected;
    }
    const double inverse = 1 / scale_;
    for (VertexVariable& x : x_) {
      const auto gain = static_cast<float>(std::clamp(x.gain * inverse, -1e9, 1e9));
      const float slope =
          gain + rows[x.row].point + columns[x.column].point - std::exchange(x.owned, 0.0F);
      const float step = primalStep * x.step;
      x.reflected = advance(x, x.least > 0 ? 1 : positive(x.point - step * slope), step);
      rows[x.row].activity += x.reflected;
      columns[x.column].activity += x.reflected;
    }
    const auto update = [&](Constraint& constraint, float bound) {
      const float step = dualStep * constraint.step;
      const float excess = std::exchange(constraint.activity, 0.0F) - bound;
      advance(constraint, positive(constraint.point + step * excess), step);
    };
    for (std::size_t c = kUnused; c < FirstStar(); ++c) update(constraints[c], 1);
    VertexVariable* const owners = x_.data();
    for (std::size_t c = FirstStar(), end = constraints_.size(); c < end; ++c) {
      VertexVariable& owner = owners[constraints[c].owner];
      update(constraints[c], owner.reflected);
      owner.owned += constraints[c].point;
    }
    return residual;
  }

  static constexpr float kEdgeStep = 0.25F;     ///< One over the number of a z's constraints.
  static constexpr double kEnoughDecay = 0.04;  ///< Of the squared step, for a restart.
  static constexpr double kLongestRun = 0.36;   ///< Between restarts, as a share of all the steps.

  Index rows_, columns_;
  double scale_ = 0;  ///< The solver's unit of cost.
  float weight_ = 1;
  std::size_t sinceRestart_ = 0, sinceChange_ = 0;
  double firstResidual_ = 0;
  std::vector<VertexVariable> x_;
  std::vector<EdgeVariable> z_;
  std::vector<Constraint> constraints_;  ///< Unused ones, then those of rows, columns and stars.
};

}  // namespace spare::detail::ged
