#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <fstream>
#include <functional>
#include <thread>

#include "spare/core/monitor.hpp"
#include "spare/core/types.hpp"
#include "spare/engine/batch/thread_pool.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace spare {

/// The cores that this process may use, within its affinity mask and its container's quota.
inline std::size_t UsableCores() {
  static const std::size_t usable = [] {
    std::size_t cores = std::thread::hardware_concurrency();
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
      cores = static_cast<std::size_t>(CPU_COUNT(&allowed));
    std::ifstream limit("/sys/fs/cgroup/cpu.max");
    std::size_t quota = 0;
    std::size_t period = 0;
    if (limit >> quota >> period && period > 0)
      cores = std::min(cores, detail::DivideUp(quota, period));
#endif
    return std::max<std::size_t>(cores, 1);
  }();
  return usable;
}

/// While it lives, library calls on this thread may use `threads` threads; 0 means every usable
/// core. Outside any scope they use one.
class ThreadScope {
 public:
  explicit ThreadScope(std::size_t threads)
      : threads_(detail::Context().threads, threads == 0 ? UsableCores() : threads) {}

 private:
  detail::Override<std::size_t> threads_;
};

namespace detail {

/// As `NThreads`, makes a threaded class use as many threads as its caller's scope allows.
inline constexpr std::size_t kScopeThreads = ~std::size_t{0};

/// The scope of a class with an `NThreads` argument. The serial twins, whose argument is 1, leave
/// the choice to the caller's scope.
template <std::size_t NThreads>
ThreadScope ClassThreads() {
  return ThreadScope(NThreads == 1 || NThreads == kScopeThreads ? Context().threads : NThreads);
}

/// Calls `task(0)` ... `task(count - 1)`, on as many threads as the scope allows.
///
/// A loop inside a parallel loop runs serially. The first exception ends the loop, and reaches
/// the caller once every thread has stopped.
inline void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& task) {
  const std::size_t threads = Context().abandoned != nullptr ? 1 : Context().threads;
  if (threads == 1 || count <= 1) {
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0) Checkpoint();
      task(i);
    }
    return;
  }
  std::atomic<std::size_t> next{0};
  std::atomic<bool> abandoned{false};
  std::exception_ptr failure;
  const auto guarded = [&](const auto& step) {
    try {
      const Override<const std::atomic<bool>*> inside(Context().abandoned, &abandoned);
      step();
    } catch (...) {
      if (!abandoned.exchange(true)) failure = std::current_exception();
    }
  };
  const auto takeTasks = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      Checkpoint();
      task(i);
    }
  };
  ThreadPool::Shared().Run(
      std::min(threads, count) - 1, [&] { guarded(takeTasks); }, [&] { guarded(Checkpoint); });
  if (failure) std::rethrow_exception(failure);
}

/// `ParallelFor` over consecutive parts of 0...count-1: calls `task(first, last)`.
template <class Task>
void ParallelChunks(std::size_t count, std::size_t chunk, const Task& task) {
  ParallelFor(DivideUp(count, chunk),
              [&](std::size_t i) { task(i * chunk, std::min(count, (i + 1) * chunk)); });
}

}  // namespace detail
}  // namespace spare
