#pragma once

#include <algorithm>
#include <cstddef>
#include <queue>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/supervised/min_max/fusion.hpp"

namespace spare::detail {

struct MinMaxSettings {
  bool arc = true, blockPruning = false;
  MembershipShape shape = MembershipShape::kSimpson;
  double lambda = 0.5, gamma = 1;
};

/// ARC and PARC: a series of candidate networks, of which the cheapest is kept.
///
/// A sample that a pure box owns gets its label. The others are *loose*: each keeps its best
/// membership so far, which one new box can only raise, so no candidate is evaluated from scratch.
class MinMaxTraining {
 public:
  MinMaxTraining(const LabelledPoints& data, const MinMaxSettings& settings)
      : data_(data),
        settings_(settings),
        boxes_(data.points.columns, data.classCount, !settings.arc),
        loose_(data.points.columns),
        verdicts_(data.points.rows) {
    std::vector<std::size_t> samples = data.Consistent();
    if (samples.empty()) Fail("MMNet: every sample coincides with one of another class");
    errors_ = data.points.rows - samples.size();
    const Progress progress(samples.size() * (settings.arc ? 1 : 2));
    if (settings.arc)
      for (const std::size_t i : samples) Loosen(i);
    CutAll(OwningBox::Around(data, std::move(samples)), progress);
    if (settings.arc) return;
    do {
      Fuse();
      Record();
    } while (Prune(progress));
  }

  /// The boxes of the best candidate, by class and then by age.
  std::vector<OwningBox> Best() const {
    std::vector<OwningBox> best;
    for (const std::size_t id : best_)
      best.push_back({boxes_[id].low, boxes_[id].high, boxes_[id].label, {}});
    return best;
  }

 private:
  static constexpr std::size_t kTie = OwningBox::kHybrid;

  struct Verdict {
    double membership = -1;
    std::size_t label = kTie;

    void Offer(double offered, std::size_t by) {
      if (offered == membership && by != label) label = kTie;
      if (offered > membership) *this = {offered, by};
    }
  };

  void CutAll(OwningBox root, const Progress& progress) {
    std::priority_queue<std::pair<std::size_t, std::size_t>> hybrids;  // size, and ~id
    const auto add = [&](OwningBox box) {
      const std::size_t id = boxes_.Add(std::move(box));
      const std::size_t size = boxes_[id].samples.size();
      if (boxes_[id].label == OwningBox::kHybrid) {
        hybrids.emplace(size, ~id);
        return;
      }
      progress.Advance(size);
      if (!settings_.arc) return;
      for (const std::size_t i : boxes_[id].samples) Settle(i);
      fresh_.push_back(id);
    };
    add(std::move(root));
    while (true) {
      if (!fresh_.empty()) {
        Fuse();
        Record();
      }
      if (hybrids.empty()) return;
      const std::size_t id = ~hybrids.top().second;
      hybrids.pop();
      auto halves = Cut(data_, boxes_[id]);
      pacer_.Worked(boxes_.Remove(id).size() * data_.points.columns + data_.classCount);
      for (OwningBox& half : halves) add(std::move(half));
    }
  }

  void Fuse() {
    for (bool merged = true; merged;) {
      merged = false;
      for (std::size_t label = 0; label < data_.classCount; ++label) {
        const auto id = boxes_.MergeFirst(label);
        if (!id) continue;
        merged = true;
        fresh_.push_back(*id);
        if (!settings_.arc) Adopt(*id);
      }
      pacer_.Worked(boxes_.Present().Size());
    }
  }

  void Adopt(std::size_t id) {
    std::vector<std::size_t> inside;
    loose_.FindMeeting(boxes_[id].Extent(), [&](std::size_t i) {
      inside.push_back(i);
      return false;
    });
    for (const std::size_t i : inside) {
      Settle(i);
      boxes_.SamplesOf(id).push_back(i);
      errors_ += data_.classes[i] != boxes_[id].label;
    }
    pacer_.Worked(loose_.Size());
  }

  /// Returns false if a class has lost its last box.
  bool Prune(const Progress& progress) {
    std::vector<std::size_t> doomed;
    for (const std::size_t id : PureBoxes()) {
      const std::size_t size = boxes_[id].samples.size();
      const std::size_t least = doomed.empty() ? size + 1 : boxes_[doomed[0]].samples.size();
      if (size < least) doomed.clear();
      if (size < least || (size == least && settings_.blockPruning)) doomed.push_back(id);
    }
    for (const std::size_t id : doomed) {
      const std::size_t label = boxes_[id].label;
      if (boxes_.Members(label).size() == 1) return false;
      ForEachLoose(id, [&](std::size_t i, double membership) {
        if (membership == verdicts_[i].membership) Revise(i, {});
      });
      for (const std::size_t i : boxes_.Remove(id)) {
        errors_ -= data_.classes[i] != label;
        Loosen(i);
        progress.Advance();
      }
    }
    for (const std::size_t i : loose_.Ids())
      if (verdicts_[i].membership < 0) Revise(i, VerdictOn(i));
    return true;
  }

  /// Brings the loose samples up to date, and keeps the pure boxes if they are the best so far.
  void Record() {
    for (const std::size_t id : std::exchange(fresh_, {})) {
      if (!boxes_.Present().Has(id)) continue;
      ForEachLoose(id, [&](std::size_t i, double membership) {
        Verdict verdict = verdicts_[i];
        if (membership < verdict.membership) return;
        verdict.Offer(membership, boxes_[id].label);
        Revise(i, verdict);
      });
    }
    std::size_t count = 0;
    for (std::size_t label = 0; label < data_.classCount; ++label)
      count += boxes_.Members(label).size();
    const double cost = (1 - settings_.lambda) * static_cast<double>(errors_) +
                        settings_.lambda * static_cast<double>(count);
    if (std::make_pair(cost, count) >= std::make_pair(leastCost_, best_.size())) return;
    leastCost_ = cost;
    best_ = PureBoxes();
  }

  std::vector<std::size_t> PureBoxes() const {
    std::vector<std::size_t> ids;
    for (std::size_t label = 0; label < data_.classCount; ++label)
      ids.insert(ids.end(), boxes_.Members(label).begin(), boxes_.Members(label).end());
    return ids;
  }

  /// Calls `visit(sample, membership)` with each loose sample's membership in a box.
  template <class Visit>
  void ForEachLoose(std::size_t id, const Visit& visit) {
    loose_.Memberships(boxes_[id].Extent(), settings_.shape, settings_.gamma, memberships_);
    for (std::size_t slot = 0; slot < loose_.Size(); ++slot)
      visit(loose_.Ids()[slot], memberships_[slot]);
    pacer_.Worked(loose_.Size() * data_.points.columns);
  }

  /// By all the boxes, which must be pure.
  Verdict VerdictOn(std::size_t sample) {
    const BoxTable& present = boxes_.Present();
    present.Memberships(data_.At(sample), settings_.shape, settings_.gamma, memberships_);
    Verdict verdict;
    for (std::size_t slot = 0; slot < present.Size(); ++slot)
      if (memberships_[slot] >= verdict.membership)
        verdict.Offer(memberships_[slot], boxes_[present.Ids()[slot]].label);
    pacer_.Worked(present.Size() * data_.points.columns);
    return verdict;
  }

  bool IsWrong(std::size_t sample) const {
    return verdicts_[sample].label != data_.classes[sample];
  }

  void Loosen(std::size_t sample) {
    loose_.Add(sample, data_.At(sample));
    verdicts_[sample] = {};
    ++errors_;
  }
  void Revise(std::size_t sample, Verdict verdict) {
    errors_ -= IsWrong(sample);
    verdicts_[sample] = verdict;
    errors_ += IsWrong(sample);
  }
  void Settle(std::size_t sample) {
    loose_.Remove(sample);
    errors_ -= IsWrong(sample);
  }

  const LabelledPoints& data_;
  MinMaxSettings settings_;
  FusingBoxes boxes_;
  BoxTable loose_;
  std::vector<Verdict> verdicts_;
  std::vector<std::size_t> fresh_;  ///< Pure boxes that the loose samples have not seen yet.
  std::vector<double> memberships_;
  std::size_t errors_ = 0;
  double leastCost_ = kInfinity;
  std::vector<std::size_t> best_;
  Pacer pacer_;
};

}  // namespace spare::detail
