#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/supervised/min_max/network.hpp"
#include "spare/engine/supervised/stored_labels.hpp"
#include "spare/engine/supervised/training_data.hpp"
#include "spare/engine/supervised/verdict.hpp"

namespace spare {

/// Simpson's fuzzy min-max classifier on real vectors, trained by ARC or PARC (Rizzi, Panella and
/// Frattale Mascioli, 2002). Models Supervised.
///
/// A class scores a sample's highest membership in its boxes. Training is deterministic, and keeps
/// the network with the least (1 - λ)·errors + λ·boxes. Settings take effect at the next `Learn`.
template <class Label = std::string>
class MMNet : public detail::Classifier<MMNet<Label>, Label> {
 public:
  /// Its corners are in scaled coordinates: see `Offsets`.
  struct Hyperbox {
    std::vector<double> min, max;
    Label label;
    MembershipShape shape;
    double gamma;
  };

  /// True, the default, selects ARC, and false PARC.
  SPARE_ACCESSOR(IsArcTrainingAlgo, settings_.arc)
  /// λ, from 0 to 1: more favours fewer boxes.
  SPARE_ACCESSOR(Lambda, lambda_)
  /// The slope at which membership falls outside a box.
  SPARE_ACCESSOR(Gamma, gamma_)
  /// True, the default, maps each feature's training range onto [0, 1].
  SPARE_ACCESSOR(Normalize, normalize_)

  void SetSimpsonMF() { settings_.shape = MembershipShape::kSimpson; }
  void SetTrapezoidalMF() { settings_.shape = MembershipShape::kTrapezoidal; }
  /// Whether a step of PARC prunes one box, or all that own the fewest samples.
  void SetSingleHBDeletionMode() { settings_.blockPruning = false; }
  void SetBlockHBDeletionMode() { settings_.blockPruning = true; }

  template <class It, class LabelIt>
  void Learn(It first, It last, LabelIt labels) {
    Table<double> points = detail::FiniteRows(kName, first, last);
    if (points.rows == 0) detail::Fail("MMNet needs at least one sample");
    detail::NumberedClasses<Label> classes(labels, points.rows, detail::ClassOrder::kAscending);
    detail::MinMaxSettings settings = settings_;
    settings.lambda = lambda_;
    settings.gamma = gamma_;
    network_ = detail::MinMaxNetwork::Train(
        {std::move(points), std::move(classes.numbers), classes.labels.size()}, settings,
        normalize_);
    classes_ = std::move(classes.labels);
  }

  /// The labels in ascending order, which is that of the columns of `Scores`.
  const std::vector<Label>& Classes() const { return classes_; }

  /// Each sample's score for each class; 0 for a class without a box.
  template <class It>
  Table<double> Scores(It first, It last) const {
    return Evaluate(first, last).second;
  }

  std::size_t getNumHyperboxes() const { return network_.Boxes().size(); }
  std::vector<Hyperbox> MMModel() const {
    const detail::MinMaxSettings& used = network_.Settings();
    std::vector<Hyperbox> boxes;
    for (const auto& box : network_.Boxes())
      boxes.push_back({box.low, box.high, classes_[box.label], used.shape, used.gamma});
    return boxes;
  }
  /// Feature k is scaled to (x - Offsets()[k]) / Ranges()[k], or to 0 where the range is 0.
  const std::vector<double>& Offsets() const { return network_.Scaling().offsets; }
  const std::vector<double>& Ranges() const { return network_.Scaling().ranges; }

  /// Writes the trained network, without the settings for the next `Learn`.
  void Save(std::ostream& out) const {
    RequireLearnt();
    const detail::MinMaxSettings& used = network_.Settings();
    detail::WriteLabels(out, classes_);
    detail::WriteReals(out, {static_cast<double>(used.shape), used.gamma,
                             static_cast<double>(getNumHyperboxes())});
    detail::WriteReals(out, Offsets());
    detail::WriteReals(out, Ranges());
    for (const auto& box : network_.Boxes()) {
      detail::WriteReals(out, {static_cast<double>(box.label)});
      detail::WriteReals(out, box.low);
      detail::WriteReals(out, box.high);
    }
  }
  void Load(std::istream& in) {
    auto classes = detail::ReadLabels<Label>(in);
    const auto head = detail::ReadReals(in, 3);
    detail::MinMaxSettings used;
    used.shape = static_cast<MembershipShape>(head[0] != 0);
    used.gamma = detail::Positive("MMNet: gamma", head[1]);
    detail::FeatureScaling scaling{detail::ReadReals(in), detail::ReadReals(in)};
    std::vector<detail::OwningBox> boxes;
    while (static_cast<double>(boxes.size()) < head[2]) {
      const auto label =
          detail::WholeNumber(kName, "a class", detail::ReadReals(in, 1)[0], 0, classes.size() - 1);
      boxes.push_back({detail::ReadReals(in), detail::ReadReals(in), label, {}});
    }
    network_ = {std::move(scaling), std::move(boxes), classes.size(), used};
    classes_ = std::move(classes);
  }

  /// `Save` to a file.
  void WriteMMModel(const std::string& fileName) const {
    RequireLearnt();
    std::ofstream file(fileName, std::ios::binary);
    Save(file);
    if (!file.flush()) throw SpareRuntimeError("MMNet: cannot write " + fileName);
  }

 private:
  friend detail::Classifier<MMNet, Label>;
  static constexpr const char* kName = "MMNet";

  void RequireLearnt() const {
    if (classes_.empty()) detail::Fail("MMNet: call Learn first");
  }

  template <class It>
  std::pair<std::vector<std::size_t>, Table<double>> Evaluate(It first, It last) const {
    RequireLearnt();
    const Table<double> points = detail::FiniteRows(kName, first, last, network_.Dimension());
    std::vector<std::size_t> winners(points.rows);
    Table<double> scores(points.rows, classes_.size());
    network_.Classify(points.values.data(), points.rows, winners.data(), scores.values.data());
    return {std::move(winners), std::move(scores)};
  }

  /// Reliability is the lead over the next class, and the dissimilarity 1 less the best score.
  template <class It, class Write>
  void Classify(It first, It last, const Write& write) const {
    const auto [winners, scores] = Evaluate(first, last);
    for (std::size_t i = 0; i < winners.size(); ++i) {
      double second = 0;
      for (std::size_t c = 0; c < scores.columns; ++c)
        if (c != winners[i]) second = std::max(second, scores(i, c));
      const Label& label = classes_[winners[i]];
      write(&label, {scores(i, winners[i]) - second, 1 - scores(i, winners[i])});
    }
  }

  detail::MinMaxSettings settings_;
  RealParameter lambda_ = detail::Fraction("MMNet: lambda", 0.5);
  RealParameter gamma_ = detail::Positive("MMNet: gamma", 1);
  bool normalize_ = true;
  std::vector<Label> classes_;
  detail::MinMaxNetwork network_;
};

}  // namespace spare
