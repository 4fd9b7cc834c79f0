#pragma once

// Progress and cancellation of long calls.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <utility>

namespace spare {

class Monitor;

namespace detail {

/// What the calls on one thread know about the job that they are part of.
struct ThreadContext {
  Monitor* monitor = nullptr;                    ///< Set on the monitored thread alone.
  const std::atomic<bool>* abandoned = nullptr;  ///< Set inside a parallel loop.
  std::size_t threads = 1;                       ///< How many threads a parallel loop may use.
  bool progressClaimed = false;                  ///< An outer loop reports the progress.
};

inline ThreadContext& Context() {
  thread_local ThreadContext context;
  return context;
}

/// Sets a variable until the end of the scope.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

/// Unwinds a task whose parallel loop has already failed on another thread.
struct Abandoned {};

}  // namespace detail

/// While it lives, the library calls on this thread report to `callback` about 20 times a second,
/// with the fraction done. The callback runs on this thread, and cancels the call by throwing.
class Monitor {
 public:
  static constexpr std::chrono::milliseconds kInterval{50};

  explicit Monitor(std::function<void(double)> callback)
      : callback_(std::move(callback)), installed_(detail::Context().monitor, this) {}

  void Poll() {
    const auto now = std::chrono::steady_clock::now();
    if (due_ == Time{}) due_ = now + kInterval;
    if (now < due_) return;
    due_ = now + kInterval;
    callback_(static_cast<double>(done_.load()) / static_cast<double>(total_));
  }

  void Restart(std::size_t total) {
    total_ = total > 0 ? total : 1;
    done_ = 0;
  }
  void Advance(std::size_t steps) { done_.fetch_add(steps, std::memory_order_relaxed); }

 private:
  using Time = std::chrono::steady_clock::time_point;

  std::function<void(double)> callback_;
  Time due_;
  std::size_t total_ = 1;
  std::atomic<std::size_t> done_{0};
  detail::Override<Monitor*> installed_;
};

/// Throws if the job has been cancelled. Long loops call it at least every few milliseconds.
inline void Checkpoint() {
  const detail::ThreadContext& context = detail::Context();
  if (context.abandoned != nullptr && context.abandoned->load(std::memory_order_relaxed))
    throw detail::Abandoned{};
  if (context.monitor != nullptr) context.monitor->Poll();
}

namespace detail {

/// Calls `Checkpoint` once per million or so units of work, for loops too tight to call it always.
class Pacer {
 public:
  void Worked(std::size_t units) {
    sinceCheck_ += units;
    if (sinceCheck_ < kUnitsPerCheck) return;
    sinceCheck_ = 0;
    Checkpoint();
  }

 private:
  static constexpr std::size_t kUnitsPerCheck = 1U << 20U;
  std::size_t sinceCheck_ = 0;
};

/// Counts the steps of a loop for the monitor, if there is one and no outer loop already does.
class Progress {
 public:
  explicit Progress(std::size_t steps)
      : monitor_(Context().progressClaimed ? nullptr : Context().monitor),
        claim_(Context().progressClaimed, true) {
    if (monitor_ != nullptr) monitor_->Restart(steps);
  }

  /// Safe from any thread.
  void Advance(std::size_t steps = 1) const {
    if (monitor_ != nullptr) monitor_->Advance(steps);
  }

 private:
  Monitor* monitor_;
  Override<bool> claim_;
};

}  // namespace detail
}  // namespace spare
