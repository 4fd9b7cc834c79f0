// Edit distances through the C++ templates. Labels are compared by Delta or by Euclidean.
//
// Usage: edit_distances DUMP RESULT euclidean|delta bipartite|refined|exact
//        VERTEX_SUBSTITUTION VERTEX_INSERTION EDGE_SUBSTITUTION EDGE_INSERTION

#include "spare/graph/dissimilarity/edit_distances.hpp"

#include <iostream>
#include <string>
#include <vector>

#include "dump.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"

namespace {

template <class Distance>
void Time(Distance distance, const std::vector<std::string>& arguments) {
  distance.PVertexSubstitution() = std::stod(arguments.at(5));
  distance.PVertexInsertion() = distance.PVertexDeletion() = std::stod(arguments.at(6));
  distance.PEdgeSubstitution() = std::stod(arguments.at(7));
  distance.PEdgeInsertion() = distance.PEdgeDeletion() = std::stod(arguments.at(8));
  bench::Dump dump(arguments[1]);
  const auto rows = dump.Graphs();
  const auto columns = dump.Graphs();
  bench::Report(arguments[2], 1, [&] { return Pairwise(distance, rows, columns, 1).values; });
}

template <class Labels>
void Run(const std::vector<std::string>& arguments) {
  if (arguments.at(4) == "exact") return Time(spare::PGED<Labels, Labels>(), arguments);
  spare::BipartiteGED<Labels, Labels> distance;
  distance.Refine() = arguments[4] == "refined";
  Time(distance, arguments);
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  if (arguments.at(3) == "delta") {
    Run<spare::Delta>(arguments);
  } else {
    Run<spare::Euclidean>(arguments);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
