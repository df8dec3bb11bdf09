#include <vespid/parallel/detail/forks.hpp>

#include <fmt/core.h>
#include <pthread.h>

#include <chrono>
#include <thread>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

// Only a new child writes it, while that has a single thread.
std::uint32_t forks_so_far = 0;
const int counting_forks = pthread_atfork(nullptr, nullptr, [] { ++forks_so_far; });

}  // namespace

std::uint32_t fork_depth() noexcept { return forks_so_far; }

void refuse_in_forked_child(std::string_view what) {
  throw error(fmt::format("a forked child cannot use {}; make it anew in the child", what));
}

void fork_aware_mutex::lock() {
  // A thread of this process notes the depth just after it has taken the mutex, so the note gets a
  // moment to appear.
  constexpr int most_tries = 1000;
  for (int tries = 0; !try_lock(); ++tries) {
    if (locked_at_depth_.load(std::memory_order_relaxed) == fork_depth()) return mutex_.lock();
    if (tries == most_tries) {
      refuse_in_forked_child("an object that another thread was using at the fork");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace vespid::detail
