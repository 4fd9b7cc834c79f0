#pragma once

// Edit distances between graphs.
//
// Each finds a one-to-one map between some vertices of G and some of H. Mapped vertices are
// substituted, and so is an edge whose image is an edge. All else of G is deleted, and all else of
// H inserted. They model Dissimilarity, and throw between a directed and an undirected graph.
//
// A measure on labels may also have `InsertionCost(label)` and `DeletionCost(label)`, which
// multiply the weights of those edits.

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>

#include "spare/core/parameters.hpp"
#include "spare/engine/graphs/edits/graph_edit_set.hpp"
#include "spare/graph/dissimilarity/edit_bounds.hpp"

namespace spare {

class Euclidean;

namespace detail::ged {

template <class M>
using IndelMembers = decltype(void(&M::InsertionCost), void(&M::DeletionCost));
template <class M>
inline constexpr bool kHasIndels = kCompiles<IndelMembers, M>;
template <class M, class T>
using InsertionCall = decltype(Some<M>().InsertionCost(Some<T>()));
template <class M, class T>
using DeletionCall = decltype(Some<M>().DeletionCost(Some<T>()));

template <class M, class T>
EditLabels LabelsUnder(const M& measure, const SampleList<T>& labels) {
  static_assert(RequireDissimilarity<M, T>());
  EditLabels described{SplitDiss(measure, labels), {}, {}};
  if constexpr (!std::is_same_v<M, Euclidean>) {  // whose reals say all
    described.keys.reserve(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i)
      if (const auto key = ColourUnder(measure, labels[i])) described.keys.push_back(*key);
    if (described.keys.size() < labels.size()) described.keys.clear();
  }
  if constexpr (kCompiles<InsertionCall, M, T> || kCompiles<DeletionCall, M, T>) {
    static_assert(kHasIndels<M>,
                  "Costs that depend on the label need both `double InsertionCost(const Label&) "
                  "const` and `double DeletionCost(const Label&) const`, neither a template.");
    for (std::size_t i = 0; i < labels.size(); ++i)
      described.factors.push_back({static_cast<double>(measure.InsertionCost(labels[i])),
                                   static_cast<double>(measure.DeletionCost(labels[i]))});
  }
  return described;
}

/// What all edit distances offer. `Self` supplies `Rule()`.
template <class Self, class VerticesDiss, class EdgesDiss>
class EditDistance {
 public:
  SPARE_ACCESSOR(VerticesDissAgent, vertices_)
  SPARE_ACCESSOR(EdgesDissAgent, edges_)
  /// Takes the vertices in a canonical order, so that their numbers do not matter. If off, ties go
  /// to the lower number.
  SPARE_ACCESSOR(Canonical, canonical_)

  template <class G, class = VertexLabelOf<G>>
  RealType Diss(const G& g, const G& h) const {
    return Comparison(One(g), One(h)).At(0, 0);
  }

  /// The map, the operations, and how far their cost may be from the least.
  template <class G>
  EditPath Match(const G& g, const G& h) const {
    return One(g)->PathTo(*One(h));
  }

  /// Bounds on the cheapest path from each graph of `x` to each of `y`; the upper one is this
  /// measure's path. No pair is too hard for it. 0 threads means every usable core.
  template <class X, class Y, class = ElementOf<Y>>
  EditBounds Bounds(const X& x, const Y& y, std::size_t threads = 0) const {
    const ThreadScope scope(threads);
    return GraphEditSet::Bounds(Prepare(ListOf(x)), Prepare(ListOf(y)));
  }
  template <class X>
  EditBounds Bounds(const X& x, std::size_t threads = 0) const {
    const ThreadScope scope(threads);
    const auto set = Prepare(ListOf(x));
    return GraphEditSet::Bounds(set, set);
  }

  bool Symmetric() const {
    return Settings().SymmetricOnSymmetricLabels() && IsSymmetric(vertices_) && IsSymmetric(edges_);
  }
  auto Parameters() const {
    return std::tuple_cat(std::tie(vertices_, edges_), Settings().Parameters());
  }

  template <class G>
  Prepared PrepareDiss(const SampleList<G>& graphs) const {
    return Prepare(graphs);
  }

  /// The measure and some graphs as the engine takes them.
  EditRule Settings() const {
    EditRule rule = static_cast<const Self&>(*this).Rule();
    rule.canonical = canonical_;
    rule.byLabel = !rule.blended && (kHasIndels<VerticesDiss> || kHasIndels<EdgesDiss>);
    rule.equalFactors = !rule.byLabel;
    return rule;
  }
  template <class G>
  EditInput InputOf(const SampleList<G>& graphs) const {
    return {Topology(graphs), LabelsUnder(vertices_, VertexLabels(graphs)),
            LabelsUnder(edges_, EdgeLabels(graphs))};
  }

 private:
  friend Self;
  EditDistance() = default;

  template <class G>
  std::shared_ptr<const GraphEditSet> One(const G& graph) const {
    return Prepare(SampleList<G>::Borrow(graph));
  }

  template <class G>
  std::shared_ptr<const GraphEditSet> Prepare(const SampleList<G>& graphs) const {
    return std::make_shared<GraphEditSet>(Settings(), InputOf(graphs), Symmetric());
  }

  VerticesDiss vertices_;
  EdgesDiss edges_;
  bool canonical_ = true;
};

/// A flag that starts out automatic. Assign a `bool`, or `std::nullopt` to make it so again.
class AutomaticFlag {
 public:
  AutomaticFlag& operator=(std::optional<bool> value) {
    value_ = value;
    return *this;
  }

  bool IsAutomatic() const { return !value_; }
  operator bool() const { return value_.value_or(false); }

 private:
  std::optional<bool> value_;
};

/// The six weights of the distances that are the cost of a path.
class EditWeights {
 public:
  /// A substitution costs its weight times the dissimilarity of the two labels.
  SPARE_ACCESSOR(PVertexSubstitution, vertexSubstitution_)
  SPARE_ACCESSOR(PVertexInsertion, vertexInsertion_)
  SPARE_ACCESSOR(PVertexDeletion, vertexDeletion_)
  SPARE_ACCESSOR(PEdgeSubstitution, edgeSubstitution_)
  SPARE_ACCESSOR(PEdgeInsertion, edgeInsertion_)
  SPARE_ACCESSOR(PEdgeDeletion, edgeDeletion_)
  /// Divides the cost by the sum of the two orders.
  SPARE_ACCESSOR(Normalize, normalize_)

 protected:
  EditRule RuleFor(Method method) const {
    EditRule rule;
    rule.method = method;
    rule.weights = {{vertexSubstitution_, vertexInsertion_, vertexDeletion_},
                    {edgeSubstitution_, edgeInsertion_, edgeDeletion_}};
    rule.perVertex = normalize_;
    return rule;
  }

 private:
  static RealParameter Weight(const char* name) { return {name, 1, 0, kHuge}; }

  RealParameter vertexSubstitution_ = Weight("The weight of a vertex substitution");
  RealParameter vertexInsertion_ = Weight("The weight of a vertex insertion");
  RealParameter vertexDeletion_ = Weight("The weight of a vertex deletion");
  RealParameter edgeSubstitution_ = Weight("The weight of an edge substitution");
  RealParameter edgeInsertion_ = Weight("The weight of an edge insertion");
  RealParameter edgeDeletion_ = Weight("The weight of an edge deletion");
  bool normalize_ = false;
};

/// The three fractions of the distances from 0 to 1:
///
///     (1 - α)·[(1 - β)·Sv + β·((1 - γ)·Se + γ·Re)] + α·Rv
///
/// Sv and Se are the mean dissimilarities, each capped at 1, of the substituted vertices and edges.
/// Rv and Re are the shares of all vertices, and of all edges, that are deleted or inserted. A
/// graph without vertices is at 1 from any other.
class EditBlend {
 public:
  SPARE_ACCESSOR(PAlpha, alpha_)
  SPARE_ACCESSOR(PBeta, beta_)
  SPARE_ACCESSOR(PGamma, gamma_)

 protected:
  EditRule RuleFor(Method method) const {
    EditRule rule;
    rule.method = method;
    rule.blended = true;
    rule.alpha = alpha_;
    rule.beta = beta_;
    rule.gamma = gamma_;
    return rule;
  }

 private:
  RealParameter alpha_ = Fraction("alpha", 0.5);
  RealParameter beta_ = Fraction("beta", 0.5);
  RealParameter gamma_ = Fraction("gamma", 0.5);
};

}  // namespace detail::ged

/// Best matching first: the vertices of G in turn take the free vertex of H with the nearest label,
/// the earliest on a tie. Under `Canonical()` exact matches go first, then vertices of high degree,
/// then near matches. It is not symmetric.
template <class VerticesDiss, class EdgesDiss>
class BMF : public detail::ged::EditDistance<BMF<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
            public detail::ged::EditWeights {
 public:
  detail::ged::EditRule Rule() const { return RuleFor(detail::ged::Method::kGreedy); }
};

/// The cheapest of `NShuffles()` runs of `BMF`: first `BMF` itself, then with G's vertices in
/// shuffled orders, which depend only on `Seed()` and the number of vertices.
template <class VerticesDiss, class EdgesDiss>
class sBMF
    : public detail::ged::EditDistance<sBMF<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
      public detail::ged::EditWeights {
 public:
  SPARE_ACCESSOR(NShuffles, shuffles_)
  SPARE_ACCESSOR(Seed, seed_)

  detail::ged::EditRule Rule() const {
    auto rule = RuleFor(detail::ged::Method::kGreedy);
    rule.runs = shuffles_;
    rule.seed = seed_;
    return rule;
  }

 private:
  NaturalParameter shuffles_{"The number of shuffles", 10, 1};
  std::uint64_t seed_ = 1;
};

/// The triple-weight edit cost: the map of `BMF`, valued from 0 to 1.
template <class VerticesDiss, class EdgesDiss>
class TWEC
    : public detail::ged::EditDistance<TWEC<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
      public detail::ged::EditBlend {
 public:
  detail::ged::EditRule Rule() const { return RuleFor(detail::ged::Method::kGreedy); }
};

/// An optimal assignment of the smaller graph's vertices on their labels, valued from 0 to 1.
template <class VerticesDiss, class EdgesDiss>
class HGED
    : public detail::ged::EditDistance<HGED<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
      public detail::ged::EditBlend {
 public:
  detail::ged::EditRule Rule() const { return RuleFor(detail::ged::Method::kLabelAssignment); }
};

/// An upper bound on the exact distance, from an optimal assignment of vertices with their edges
/// (BRANCH; Blumenthal and Gamper, 2018), and a search for a better map. The lower bound is the
/// assignment's own cost, or what a search of high effort proves.
template <class VerticesDiss, class EdgesDiss>
class BipartiteGED : public detail::ged::EditDistance<BipartiteGED<VerticesDiss, EdgesDiss>,
                                                      VerticesDiss, EdgesDiss>,
                     public detail::ged::EditWeights {
 public:
  /// Whether to search for a better map. By default it does, briefly, where labels tie.
  SPARE_ACCESSOR(Refine, refine_)
  /// How long to search if `Refine()` is on: 1 is a few milliseconds for molecules, and 0 only
  /// exchanges vertices. It counts steps, so the result is the same on any machine.
  SPARE_ACCESSOR(Effort, effort_)

  detail::ged::EditRule Rule() const {
    using detail::ged::Method;
    constexpr double kBriefEffort = 1e-4;
    auto rule = RuleFor(refine_ ? Method::kRefined : Method::kBipartite);
    if (refine_) rule.effort = effort_;
    if (refine_.IsAutomatic()) rule.method = Method::kRefinedIfTied, rule.effort = kBriefEffort;
    return rule;
  }

 private:
  detail::ged::AutomaticFlag refine_;
  RealParameter effort_{"The effort", 1, 0, detail::ged::kHuge};
};

/// The exact edit distance: the cost of the cheapest map, by branch and bound.
template <class VerticesDiss, class EdgesDiss>
class PGED
    : public detail::ged::EditDistance<PGED<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
      public detail::ged::EditWeights {
 public:
  /// The most steps for one pair, of some nanoseconds each. Past it `Diss` and the batch calls
  /// throw a `WorkLimitError`; `Match` and `Bounds` give what is known.
  SPARE_ACCESSOR(WorkLimit, workLimit_)
  /// If set, such pairs are added here instead, and get the cost of their best path.
  SPARE_ACCESSOR(Unfinished, unfinished_)

  detail::ged::EditRule Rule() const {
    auto rule = RuleFor(detail::ged::Method::kExact);
    rule.workLimit = workLimit_;
    rule.unfinished = unfinished_;
    return rule;
  }

 private:
  RealParameter workLimit_{"The work limit", 1e10, 0, kInfinity};
  std::shared_ptr<UnfinishedPairs> unfinished_;
};

}  // namespace spare
