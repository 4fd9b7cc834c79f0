#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>

#include "spare/core/monitor.hpp"

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

namespace spare::detail {

/// The process's worker threads. They start on demand, and sleep between jobs.
class ThreadPool {
 public:
  static ThreadPool& Shared() {
    static std::atomic<ThreadPool*> shared{nullptr};
#if __has_include(<pthread.h>)
    // A forked child has none of the threads, and the mutex may be held: it starts afresh.
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { shared = nullptr; });
#endif
    ThreadPool* pool = shared;
    if (pool != nullptr) return *pool;
    // Never destroyed: joining threads at exit can deadlock in a shared library.
    auto* fresh = new ThreadPool;
    if (shared.compare_exchange_strong(pool, fresh)) return *fresh;
    delete fresh;
    return *pool;
  }

  /// Runs `work` here and on up to `helpers` idle workers, and returns when all have finished.
  /// Meanwhile it calls `whileWaiting` now and then. Neither may throw.
  void Run(std::size_t helpers, const std::function<void()>& work,
           const std::function<void()>& whileWaiting) {
    Job job{&work};
    std::unique_lock lock(mutex_);
    Grow(helpers);
    invitations_.insert(invitations_.end(), helpers, &job);
    lock.unlock();
    for (std::size_t i = 0; i < helpers; ++i) invited_.notify_one();
    work();
    lock.lock();
    invitations_.erase(std::remove(invitations_.begin(), invitations_.end(), &job),
                       invitations_.end());
    while (!finished_.wait_for(lock, Monitor::kInterval, [&] { return job.running == 0; })) {
      lock.unlock();
      whileWaiting();
      lock.lock();
    }
  }

 private:
  struct Job {
    const std::function<void()>* work;
    std::size_t running = 0;
  };

  void Grow(std::size_t workers) {
    try {
      for (; workers_ < workers; ++workers_) std::thread([this] { Serve(); }).detach();
    } catch (const std::system_error&) {
      return;  // The system allows no more threads; those that exist do the work.
    }
  }

  [[noreturn]] void Serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      invited_.wait(lock, [&] { return !invitations_.empty(); });
      Job& job = *invitations_.front();
      invitations_.pop_front();
      ++job.running;
      lock.unlock();
      (*job.work)();
      lock.lock();
      if (--job.running == 0) finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable invited_, finished_;
  std::deque<Job*> invitations_;
  std::size_t workers_ = 0;
};

}  // namespace spare::detail
