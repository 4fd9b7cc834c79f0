#pragma once

#include <cstddef>
#include <optional>

#include "spare/engine/graphs/product/product_graphs.hpp"
#include "spare/engine/labels/label_lanes.hpp"

namespace spare::detail {

/// The weight of a tensor product, and the sum of the source kernel over all pairs of vertices.
struct ProductWeight {
  double arcs = 0, vertices = 0;
};

/// The three label kernels between two lists of graphs.
struct ProductKernels {
  ProductKernels(const ProductGraphs& rowGraphs, const ProductGraphs& columnGraphs,
                 std::size_t mostCells = CodeTable::kMostCells)
      : rows(rowGraphs),
        columns(columnGraphs),
        sources(rows.sources, columns.sources, mostCells),
        edges(rows.edgeLabels, columns.edgeLabels, mostCells) {
    if (rows.targets && columns.targets)
      targets.emplace(*rows.targets, *columns.targets, mostCells);
  }

  bool Symmetric() const {
    return rows.sources.rest->Symmetric() && rows.edgeLabels.rest->Symmetric() &&
           (!rows.targets || rows.targets->rest->Symmetric());
  }

  const ProductGraphs& rows;
  const ProductGraphs& columns;
  LabelKernel sources, edges;
  std::optional<LabelKernel> targets;  ///< Absent if it is the source kernel.
};

}  // namespace spare::detail
