// The Weisfeiler-Lehman kernel and seriation through the C++ templates.
//
// Usage: graph_representations DUMP RESULT gram|seriation

#include <iostream>
#include <string>
#include <vector>

#include "dump.hpp"
#include "spare/core/matrix.hpp"
#include "spare/graph/seriation/eigen_seriation.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  const bool gram = arguments.at(3) == "gram";
  const auto graphs = bench::Dump(arguments[1]).Graphs();
  bench::Report(arguments[2], 1, [&] {
    if (gram) return spare::Gram(spare::WeisfeilerLehman<>(), graphs, 1).values;
    std::vector<double> walks;
    for (const auto& graph : graphs)
      for (const std::size_t vertex : spare::EigenSeriation<>().Walk(graph))
        walks.push_back(static_cast<double>(vertex));
    return walks;
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
