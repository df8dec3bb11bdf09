// Loops on the CPU, with OpenMP. backend.hpp has the contract.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cstddef>

#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/detail/group.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

using this_backend = backend<device_kind::cpu>;

inline device this_device() { return device::cpu(); }

/// A number that threads share if they share a cache. On the CPU each thread has its own.
inline std::size_t locality_index() { return omp_get_thread_num(); }

/// Runs body(begin, end) over [0, count) in stretches of `length`, on all threads.
template <class Body>
void for_each_stretch(std::size_t count, std::size_t length, const Body& body) {
#pragma omp parallel for schedule(dynamic) if (count > length)
  for (std::size_t begin = 0; begin < count; begin += length) {
    body(begin, std::min(begin + length, count));
  }
}

/// A length of stretch that is long enough to be worth a thread, and short enough that uneven work
/// still balances.
inline std::size_t stretch_length(std::size_t count, std::size_t shortest) {
  constexpr std::size_t stretches_per_thread = 64;
  return std::max(shortest, count / (stretches_per_thread * omp_get_max_threads()));
}

template <class Body>
void for_each(std::size_t count, const Body& body) {
  for_each_stretch(count, stretch_length(count, 2048), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

template <class Body>
void for_each_group(std::size_t count, const Body& body) {
  const std::size_t length = stretch_length(count, 256 / group::size);
  for_each_stretch(count, length, [&](std::size_t begin, std::size_t end) {
    run_group([&](group lanes) {
      for (std::size_t i = begin; i < end; ++i) body(lanes, i);
    });
  });
}

class grid {
 public:
  grid(group lanes, std::size_t index, std::size_t groups)
      : lanes_(lanes), index_(index), groups_(groups) {}

  [[nodiscard]] group lanes() const { return lanes_; }
  [[nodiscard]] std::size_t groups() const { return groups_; }
  [[nodiscard]] std::size_t group_index() const { return index_; }
  void sync() const {
    lanes_.sync();
    if (lanes_.rank() == 0) {
#pragma omp barrier
    }
    lanes_.sync();
  }

 private:
  group lanes_;
  std::size_t index_;
  std::size_t groups_;
};

inline std::size_t resident_groups() { return omp_get_max_threads(); }

template <class Local, class Body>
void run_resident(std::size_t most_groups, const Body& body) {
  const auto threads = static_cast<int>(std::clamp<std::size_t>(most_groups, 1, resident_groups()));
#pragma omp parallel num_threads(threads)
  {
    Local local;
    run_group([&](group lanes) {
      body(grid(lanes, omp_get_thread_num(), omp_get_num_threads()), local);
    });
  }
}

template <class T, class Compute>
T evaluate(const Compute& compute) {
  return compute();
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
