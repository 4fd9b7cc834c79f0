#pragma once

#include <svm.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/batch/sweep.hpp"
#include "spare/engine/simd/exp.hpp"
#include "spare/engine/supervised/svm/machines.hpp"
#include "spare/engine/supervised/training_data.hpp"
#include "spare/engine/vectors/vector_set.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace spare::detail {

/// Faulting in a large new array by small pages can take longer than filling it.
inline void AdviseHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

/// libsvm solves, on real vectors. The library's own vectorised kernels serve the predictions, and
/// every problem whose whole matrix fits the cache.
class LibsvmEngine {
 public:
  /// "RBF" is exp(-γ‖u - v‖²), "Linear" u·v, "Polynomial" (γ u·v + r)^d, "Sigmoid" tanh(γ u·v + r).
  SPARE_ACCESSOR(KernelType, kernelType_)
  SPARE_ACCESSOR(Degree, degree_)
  SPARE_ACCESSOR(Gamma, gamma_)
  SPARE_ACCESSOR(Coef0, coef0_)
  /// "On" or "Off": a heuristic that only affects the time to train.
  SPARE_ACCESSOR(Shrinking, shrinking_)

 protected:
  using Sample = std::vector<double>;

  template <class It>
  static SampleList<Sample> Samples(It first, It last, const Sample* like) {
    const Table<double> rows = FiniteRows("SVM", first, last, like != nullptr ? like->size() : 0);
    return SampleList<Sample>::Collect([&](const auto& add) {
      for (std::size_t i = 0; i < rows.rows; ++i)
        add(Sample(rows.Row(i).begin(), rows.Row(i).end()));
    });
  }

  /// A kernel with its parameters fixed.
  struct VectorKernel {
    int type, degree;
    double gamma, coef0;

    Prepared operator()(const SampleList<Sample>& samples) const {
      const Prepared sums =
          PrepareVectors(samples, {type == RBF ? Terms::kSquares : Terms::kProducts});
      return std::make_shared<MappedSet>(sums, [*this](Span<double> values) {
        if (type == LINEAR) return;
        for (double& value : values) value *= gamma;
        if (type == RBF) return ExpOfNegatives(values);
        for (double& value : values)
          value = type == POLY ? std::pow(value + coef0, degree) : std::tanh(value + coef0);
      });
    }
  };

  VectorKernel Kernel() const {
    const char initial = kernelType_.Value().front();
    const int other = initial == 'L' ? LINEAR : initial == 'P' ? POLY : SIGMOID;
    return {initial == 'R' ? RBF : other, degree_, gamma_, coef0_};
  }

  auto Solver(const SampleList<Sample>& samples, double /*megabytes*/) const {
    if (samples.size() > INT_MAX / 2 || samples[0].size() >= INT_MAX)
      Fail("libsvm takes at most ", INT_MAX / 2, " samples");
    const Prepared prepared = Kernel()(samples);
    return [this, samples, within = Comparison(prepared, prepared)](SvmProblem problem) {
      svm_parameter settings = Settings(problem);
      const auto count = static_cast<double>(problem.samples.size());
      const double megabytes = count * (count + 1) * 0x1p-20;  // for each byte of a cell
      Nodes nodes;
      // Beside the nodes, first the sweep and then libsvm may keep a copy of the values.
      if (megabytes * (sizeof(svm_node) + sizeof(double)) <= settings.cache_size) {
        settings.kernel_type = PRECOMPUTED;
        settings.cache_size -= megabytes * sizeof(svm_node);
        nodes = KernelRows(Sweep(within, problem.samples));
      } else {
        const auto chosen = samples.Select(problem.samples);
        nodes = SparseRows(settings.kernel_type == RBF ? NearOrigin(chosen, gamma_) : chosen);
      }
      const auto size = static_cast<int>(nodes.rows.size());
      return Solve({size, problem.targets.data(), nodes.rows.data()}, settings, problem);
    };
  }

 private:
  struct Nodes {
    Scratch<svm_node> memory;
    std::vector<svm_node*> rows;
  };

  /// Each row starts with its own number, from 1.
  static Nodes KernelRows(const Sweep& kernel) {
    Nodes nodes;
    const std::size_t count = kernel.Size() * (kernel.Size() + 1);
    svm_node* node = nodes.memory.Reserve(count);
    AdviseHugePages(node, count * sizeof(svm_node));
    kernel.ForEachRow([&](std::size_t i, Span<const double> row) {
      nodes.rows.push_back(node);
      *node++ = {0, static_cast<double>(i + 1)};
      int index = 0;
      for (const double value : row) *node++ = {++index, value};
    });
    return nodes;
  }

  /// libsvm computes ‖u - v‖² as ‖u‖² + ‖v‖² - 2u·v, which loses the differences among large
  /// values. This gives small values with the same RBF kernel: each large feature starts from 0,
  /// and its gaps shrink to the width across which the kernel is 0 to working precision.
  static SampleList<Sample> NearOrigin(const SampleList<Sample>& samples, double gamma) {
    const double harmless = 1e3 / std::sqrt(gamma);  // leaves an error of 1e-10 in the exponent
    const double widest = std::sqrt(40 / gamma);
    std::vector<Sample> moved;
    for (std::size_t k = 0; k < samples[0].size(); ++k) {
      bool large = false;
      for (std::size_t i = 0; i < samples.size(); ++i) large |= std::abs(samples[i][k]) > harmless;
      if (!large) continue;
      while (moved.size() < samples.size()) moved.push_back(samples[moved.size()]);
      auto order = AllIndices(samples.size());
      std::sort(order.begin(), order.end(),
                [&](std::size_t a, std::size_t b) { return samples[a][k] < samples[b][k]; });
      double position = 0;
      double previous = samples[order[0]][k];
      for (const std::size_t i : order) {
        position += std::min(samples[i][k] - previous, widest);
        previous = samples[i][k];
        moved[i][k] = position;
      }
    }
    if (moved.empty()) return samples;
    return SampleList<Sample>::Collect([&](const auto& add) {
      for (Sample& sample : moved) add(std::move(sample));
    });
  }

  static Nodes SparseRows(const SampleList<Sample>& samples) {
    std::size_t count = samples.size();
    for (std::size_t i = 0; i < samples.size(); ++i)
      for (const double value : samples[i]) count += value != 0 ? 1 : 0;
    Nodes nodes;
    svm_node* node = nodes.memory.Reserve(count);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      nodes.rows.push_back(node);
      for (std::size_t k = 0; k < samples[i].size(); ++k)
        if (samples[i][k] != 0) *node++ = {static_cast<int>(k + 1), samples[i][k]};
      *node++ = {-1, 0};
    }
    return nodes;
  }

  /// libsvm tells its iteration count only in the text that it prints.
  static std::size_t& Iterations() {
    thread_local std::size_t iterations = 0;
    return iterations;
  }
  static void Listen(const char* text) {
    constexpr std::string_view kLead = "#iter = ";
    const std::size_t at = std::string_view(text).find(kLead);
    if (at != std::string_view::npos)
      Iterations() = std::strtoul(text + at + kLead.size(), nullptr, 10);
  }

  svm_parameter Settings(const SvmProblem& problem) const {
    const VectorKernel kernel = Kernel();
    svm_parameter settings{};
    settings.svm_type = problem.byNu ? NU_SVC : C_SVC;
    if (problem.regression) settings.svm_type = problem.byNu ? NU_SVR : EPSILON_SVR;
    settings.kernel_type = kernel.type;
    settings.degree = kernel.degree;
    settings.gamma = kernel.gamma;
    settings.coef0 = kernel.coef0;
    settings.cache_size = std::min(problem.cacheMegabytes, 1e9);
    settings.eps = problem.eps;
    settings.C = problem.c;
    settings.nu = problem.nu;
    settings.p = problem.p;
    settings.shrinking = IsOn(shrinking_) ? 1 : 0;
    return settings;
  }

  static DecisionFunction Solve(const svm_problem& data, const svm_parameter& settings,
                                const SvmProblem& problem) {
    static std::once_flag listening;
    std::call_once(listening, svm_set_print_string_function, Listen);
    if (const char* fault = svm_check_parameter(&data, &settings)) Fail("libsvm: ", fault);
    Iterations() = 0;
    const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&data, &settings), destroy);
    if (Iterations() >= MostSvmIterations(problem.samples.size() * (problem.regression ? 2 : 1)))
      FailToConverge();
    DecisionFunction f{{}, {model->sv_coef[0], model->sv_coef[0] + model->l}, -model->rho[0]};
    for (int i = 0; i < model->l; ++i)
      f.samples.push_back(problem.samples[static_cast<std::size_t>(model->sv_indices[i] - 1)]);
    return f;
  }

  StringSwitch kernelType_{"KernelType", "RBF", {"RBF", "Linear", "Polynomial", "Sigmoid"}};
  BoundedParameter<int> degree_{"Degree", 3, 0};
  RealParameter gamma_ = NonNegative("Gamma", 0.5), coef0_ = Finite("Coef0", 0);
  StringSwitch shrinking_{"Shrinking", "On", {"Off", "On"}};
};

}  // namespace spare::detail
