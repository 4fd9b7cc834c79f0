#pragma once

// What the programs share. `Bench.cpp` in harness.py runs each as PROGRAM DUMP RESULT WORD...,
// where both files are flat arrays of doubles. A program's own comment lists its words.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/graph/graph.hpp"

namespace bench {

using Values = std::vector<double>;

class Job {
 public:
  explicit Job(std::vector<std::string> arguments)
      : arguments_(std::move(arguments)),
        file_(arguments_.at(1), std::ios::binary),
        budget_(Reals(1)[0]),
        cpuTime_(Count() != 0) {}

  const std::string& Word(std::size_t i) const { return arguments_.at(3 + i); }
  double Number(std::size_t i) const { return std::stod(Word(i)); }

  /// Runs the case that word `i` names.
  void Choose(std::size_t i, const std::map<std::string, std::function<void()>>& cases) const {
    cases.at(Word(i))();
  }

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

  /// Times `work` as `Bench.time` does. Writes its best seconds, and then its result flattened.
  template <class Work>
  void Report(const Work& work) const {
    // Called through a volatile pointer, so that the compiler cannot hoist it out of the loop.
    const std::function<decltype(work())()> erased = work;
    const auto* volatile opaque = &erased;
    decltype(work()) result{};
    double best = 1e300;
    double spent = 0;
    for (int calls = 1, rounds = 0; spent < (rounds == 1 ? std::max(1.0, budget_) : budget_);
         ++rounds) {
      const double start = Now();
      for (int call = 0; call < calls; ++call) result = (*opaque)();
      const double taken = Now() - start;
      spent += taken;
      best = std::min(best, taken / calls);
      if (taken < 1e-3) calls *= 4;
    }
    Values values{best};
    Append(result, values);
    std::ofstream(arguments_.at(2), std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size() * sizeof(double)));
  }

  /// Times a learner's "fit" or "predict", as word 1 says. The dump has the samples, their
  /// targets, and the queries. `learn` takes the first two.
  template <class Label, class Learner, class Learn>
  void ReportLearner(const Learner& learner, const Learn& learn) {
    const auto samples = Arrays();
    const Values targets = Arrays().at(0);
    const std::vector<Label> labels(targets.begin(), targets.end());
    const auto queries = Arrays();
    const auto fit = [&] { return learn(samples, labels), Values{}; };
    if (Word(1) == "fit") return Report(fit);
    fit();
    Report([&] {
      std::vector<Label> outputs(queries.size());
      learner.Process(queries.begin(), queries.end(), outputs.begin());
      return outputs;
    });
  }

  template <class Label, class Learner>
  void ReportSupervised(Learner learner) {
    ReportLearner<Label>(learner, [&](const auto& samples, const auto& labels) {
      learner.Learn(samples.begin(), samples.end(), labels.begin());
    });
  }

 private:
  double Now() const {
    if (cpuTime_) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  template <class T>
  static void Append(const T& result, Values& values) {
    if constexpr (std::is_arithmetic_v<T>) {
      values.push_back(static_cast<double>(result));
    } else {
      std::for_each_n(result.data(), result.size(), [&](const auto& x) { Append(x, values); });
    }
  }

  std::vector<std::string> arguments_;
  std::ifstream file_;
  double budget_;
  bool cpuTime_;
};

/// The cluster of each sample.
template <class Algorithm, class Samples>
std::vector<std::size_t> Clusters(Algorithm& algorithm, const Samples& samples) {
  std::vector<std::size_t> labels(samples.size());
  algorithm.Process(samples.begin(), samples.end(), labels.begin());
  return labels;
}

inline int Main(int count, char** words, void (*run)(Job&)) try {
  Job job({words, words + count});
  run(job);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace bench
