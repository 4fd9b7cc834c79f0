#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace spare::detail {

/// Uninitialised scratch memory that starts on a cache line and only ever grows.
template <class T>
class Scratch {
 public:
  /// Room for `count` elements. Earlier contents are lost if it has to grow.
  T* Reserve(std::size_t count) {
    if (count > capacity_ || !memory_) {
      memory_.reset(static_cast<T*>(::operator new(count * sizeof(T), kAlignment)));
      capacity_ = count;
    }
    return memory_.get();
  }
  T* data() const { return memory_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(T* memory) const { ::operator delete(memory, kAlignment); }
  };

  std::unique_ptr<T, Free> memory_;
  std::size_t capacity_ = 0;
};

/// A thread's last scratch memory for one `Use`, which spares the page faults of new memory. It is
/// taken away while in use, since a checkpoint may call code that needs its own.
template <class T, class Use>
class Borrowed {
 public:
  Borrowed() : buffer_(std::move(Spare())) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { Spare() = std::move(buffer_); }

  T* Reserve(std::size_t count) { return buffer_.Reserve(count); }

 private:
  static Scratch<T>& Spare() {
    thread_local Scratch<T> spare;
    return spare;
  }

  Scratch<T> buffer_;
};

}  // namespace spare::detail
