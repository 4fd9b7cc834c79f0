#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "spare/engine/graphs/edits/anchored_gains.hpp"

namespace spare::detail::ged {

/// What the searches on one pair share: the best map so far, what a better one must cost, and the
/// work that is left. Work is counted in steps of a few nanoseconds, from the two graphs alone.
class Incumbent {
 public:
  /// Maps that cost more than `limit` are of no interest.
  void Open(EditPair& pair, VertexMap& map, double cost, double limit, double work) {
    pair_ = &pair;
    map_ = &map;
    cost_ = cost;
    limit_ = limit;
    allowed_ = work;
    work_ = 0;
    quantum_ = 0;
    anchors_.Open(pair);
    Aim();
  }

  EditPair& Pair() const { return *pair_; }
  const AnchoredGains& Anchors() const { return anchors_; }
  const VertexMap& Map() const { return *map_; }
  double Cost() const { return cost_; }
  bool WithinLimit() const { return cost_ <= limit_; }

  /// The most that a map of interest may cost. A higher lower bound ends a search.
  double Target() const { return target_; }
  /// The costs of any two maps differ by a whole multiple of this, if it is not 0.
  double Quantum() const { return quantum_; }

  void Offer(const VertexMap& map) { Offer(map, pair_->Price(map)); }
  void Offer(const VertexMap& map, double cost) {
    if (!(cost < cost_)) return;
    *map_ = map;
    cost_ = cost;
    Aim();
  }

  double WorkDone() const { return work_; }
  double WorkLeft() const { return allowed_ - work_; }
  void Worked(std::size_t steps) {
    work_ += static_cast<double>(steps);
    pacer_.Worked(4 * steps);
  }

  /// The lower bound on all maps, given one on those that were not ruled out.
  double BoundFrom(double open) const {
    if (open > target_) return cost_ > limit_ ? kInfinity : cost_;
    if (quantum_ == 0) return open;
    return std::max(open, cost_ - std::floor((cost_ - open) / quantum_ + kSlack) * quantum_);
  }

  /// Looks for a common divisor of all the gains, which lets bounds be rounded up.
  void FindQuantum() {
    const EditGraph& a = pair_->A();
    const EditGraph& b = pair_->B();
    const double noise = 4 * pair_->Tables().gains.Steps().Step();
    double unit = 0;
    int parts = 1;
    double last = 0;
    const auto divides = [&](double gain) {
      if (gain == last || std::abs(gain) <= noise) return true;
      last = gain;
      if (unit == 0) unit = std::abs(gain);
      for (const int base = parts; parts <= kMostParts; parts += base) {
        const double multiple = std::floor(gain / unit * parts + 0.5);
        const double error = std::abs(gain - multiple * unit / parts);
        if (std::abs(multiple) <= kMostParts && error <= noise * (1 + std::abs(gain) / unit))
          return true;
      }
      return false;
    };
    for (Index i = 0; i < a.order; ++i)
      for (Index k = 0; k < b.order; ++k)
        if (!divides(anchors_.Alone().Row(i)[k])) return;
    for (const auto& x : a.Joins()) {
      for (const auto& y : b.Joins())
        if (!divides(anchors_.OfArcs(x.arc, y.arc))) return;
      pacer_.Worked(b.size);
    }
    if (unit / parts * kSlack < 4 * noise * (a.order + a.size + b.order + b.size)) return;
    quantum_ = unit / parts;
    Aim();
  }

 private:
  static constexpr int kMostParts = 1000;
  static constexpr double kSlack = 1e-3;  ///< The share of a quantum that covers rounding.

  void Aim() {
    target_ = std::min(limit_, std::nextafter(cost_ - pair_->Tolerance(cost_), -kInfinity));
    if (quantum_ == 0) return;
    const double steps = std::max(1.0, std::ceil((cost_ - limit_) / quantum_ - kSlack));
    target_ = std::min(target_, cost_ - (steps - kSlack) * quantum_);
  }

  EditPair* pair_ = nullptr;
  VertexMap* map_ = nullptr;
  AnchoredGains anchors_;
  double cost_ = 0, limit_ = 0, target_ = 0, quantum_ = 0, work_ = 0, allowed_ = 0;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
