// A forked child has its parent's memory but only the thread that forked. What would wait there for
// one of the missing threads gives an error instead.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

namespace vespid::detail {

/// How many forks lie between the process that loaded Vespid and this one.
std::uint32_t fork_depth() noexcept;

/// Throws error, saying that `what` cannot be used in a forked child.
[[noreturn]] void refuse_in_forked_child(std::string_view what);

/// A mutex whose lock() throws if a thread of the parent held it at the fork.
class fork_aware_mutex {
 public:
  [[nodiscard]] bool try_lock() noexcept {
    if (!mutex_.try_lock()) return false;
    locked_at_depth_.store(fork_depth(), std::memory_order_relaxed);
    return true;
  }
  void lock();
  void unlock() noexcept { mutex_.unlock(); }

 private:
  std::mutex mutex_;
  std::atomic<std::uint32_t> locked_at_depth_ = fork_depth();
};

/// The deleter of an object that has threads of its own. A forked child leaks the object, since its
/// destructor would wait for them.
class delete_unless_forked {
 public:
  template <class T>
  void operator()(T* object) const {
    if (!was_forked()) std::default_delete<T>()(object);
  }

  [[nodiscard]] bool was_forked() const noexcept { return depth_ != fork_depth(); }

 private:
  std::uint32_t depth_ = fork_depth();
};

template <class T>
using process_bound = std::unique_ptr<T, delete_unless_forked>;

template <class T>
void require_own_process(const process_bound<T>& object, std::string_view what) {
  if (object.get_deleter().was_forked()) refuse_in_forked_child(what);
}

}  // namespace vespid::detail
