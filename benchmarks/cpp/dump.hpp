#pragma once

// Reads the data sets that benchmarks/dump.py writes: a flat file of doubles.

#include <chrono>
#include <cstddef>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "spare/graph/graph.hpp"

namespace bench {

class Dump {
 public:
  explicit Dump(const std::string& path) : file_(path, std::ios::binary) {}

  std::vector<double> Reals(std::size_t count) {
    std::vector<double> values(count);
    file_.read(reinterpret_cast<char*>(values.data()),
               static_cast<std::streamsize>(count * sizeof(double)));
    if (!file_) throw std::runtime_error("The dump is missing or cut short");
    return values;
  }
  std::size_t Count() { return static_cast<std::size_t>(Reals(1)[0]); }

  std::vector<spare::VectorGraph> Graphs() {
    std::vector<spare::VectorGraph> graphs(Count());
    const std::size_t vertexDimension = Count();
    const std::size_t edgeDimension = Count();
    for (auto& graph : graphs) {
      graph = spare::VectorGraph(static_cast<spare::Direction>(Count()));
      for (std::size_t left = Count(); left > 0; --left) graph.AddVertex(Reals(vertexDimension));
      for (std::size_t left = Count(); left > 0; --left) {
        const std::size_t from = Count();
        const std::size_t to = Count();
        graph.AddEdge(from, to, Reals(edgeDimension));
      }
    }
    return graphs;
  }

  std::vector<std::vector<double>> Arrays() {
    std::vector<std::vector<double>> arrays(Count());
    for (auto& array : arrays) array = Reals(Count());
    return arrays;
  }

 private:
  std::ifstream file_;
};

/// Runs `work`, which returns values, until it has taken `budget` seconds. Writes the best time
/// and then the values to `path`.
template <class Work>
void Report(const std::string& path, double budget, const Work& work) {
  std::vector<double> values;
  double best = 1e300;
  for (double spent = 0; spent <= budget;) {
    const auto start = std::chrono::steady_clock::now();
    values = work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
    spent += taken.count();
  }
  values.insert(values.begin(), best);
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size() * sizeof(double)));
}

}  // namespace bench
