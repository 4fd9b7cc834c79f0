#pragma once

// Edit distances between graphs.
//
// Each finds a one-to-one map between some vertices of G and some of H. Mapped vertices are
// substituted, and so is an edge whose image is an edge. All else of G is deleted, and all else of
// H inserted. They model Dissimilarity, and throw between a directed and an undirected graph.

#include <cstdint>
#include <memory>
#include <tuple>

#include "spare/core/parameters.hpp"
#include "spare/engine/graphs/edits/graph_edit_set.hpp"

namespace spare {
namespace detail::ged {

/// What all edit distances offer. `Self` supplies `Rule()`.
template <class Self, class VerticesDiss, class EdgesDiss>
class EditDistance {
 public:
  SPARE_ACCESSOR(VerticesDissAgent, vertices_)
  SPARE_ACCESSOR(EdgesDissAgent, edges_)

  template <class G, class = VertexLabelOf<G>>
  RealType Diss(const G& g, const G& h) const {
    return Comparison(One(g), One(h)).At(0, 0);
  }

  /// The map, the operations, and how far their cost may be from the least.
  template <class G>
  EditPath Match(const G& g, const G& h) const {
    return One(g)->PathTo(*One(h));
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

 private:
  friend Self;
  EditDistance() = default;

  EditRule Settings() const { return static_cast<const Self&>(*this).Rule(); }

  template <class G>
  std::shared_ptr<const GraphEditSet> One(const G& graph) const {
    return Prepare(SampleList<G>::Borrow(graph));
  }

  template <class G>
  std::shared_ptr<const GraphEditSet> Prepare(const SampleList<G>& graphs) const {
    static_assert(RequireDissimilarity<VerticesDiss, VertexLabelOf<G>>());
    static_assert(RequireDissimilarity<EdgesDiss, EdgeLabelOf<G>>());
    return std::make_shared<GraphEditSet>(Settings(), Topology(graphs),
                                          SplitDiss(vertices_, VertexLabels(graphs)),
                                          SplitDiss(edges_, EdgeLabels(graphs)), Symmetric());
  }

  VerticesDiss vertices_;
  EdgesDiss edges_;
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
/// the earliest on a tie. It depends on the order of the vertices, and is not symmetric.
template <class VerticesDiss, class EdgesDiss>
class BMF : public detail::ged::EditDistance<BMF<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
            public detail::ged::EditWeights {
 public:
  detail::ged::EditRule Rule() const { return RuleFor(detail::ged::Method::kGreedy); }
};

/// The cheapest of `NShuffles()` runs of `BMF`: in the given order of G's vertices, then in
/// shuffled ones, which depend only on `Seed()` and the number of vertices.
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
/// (BRANCH; Blumenthal and Gamper, 2018). The assignment's own cost is the lower bound of `Match`.
template <class VerticesDiss, class EdgesDiss>
class BipartiteGED : public detail::ged::EditDistance<BipartiteGED<VerticesDiss, EdgesDiss>,
                                                      VerticesDiss, EdgesDiss>,
                     public detail::ged::EditWeights {
 public:
  /// Improves the map by local search.
  SPARE_ACCESSOR(Refine, refine_)

  detail::ged::EditRule Rule() const {
    return RuleFor(refine_ ? detail::ged::Method::kRefined : detail::ged::Method::kBipartite);
  }

 private:
  bool refine_ = false;
};

/// The exact edit distance: the cost of the cheapest map, by branch and bound.
template <class VerticesDiss, class EdgesDiss>
class PGED
    : public detail::ged::EditDistance<PGED<VerticesDiss, EdgesDiss>, VerticesDiss, EdgesDiss>,
      public detail::ged::EditWeights {
 public:
  /// The most steps for one pair, of some nanoseconds each. Past it `Diss` throws a
  /// `SpareRuntimeError` with both bounds, and `Match` gives the best path so far.
  SPARE_ACCESSOR(WorkLimit, workLimit_)

  detail::ged::EditRule Rule() const {
    auto rule = RuleFor(detail::ged::Method::kExact);
    rule.workLimit = workLimit_;
    return rule;
  }

 private:
  RealParameter workLimit_{"The work limit", 5e8, 0, kInfinity};
};

}  // namespace spare
