// Loops on the CPU. backend.hpp has the contract.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/detail/group.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

using this_backend = backend<device_kind::cpu>;

inline device this_device() { return device::cpu(); }

/// A number that threads share if they share a cache. On the CPU each thread has its own.
inline std::size_t locality_index() { return thread_number(); }

/// Runs body(begin, end) over [0, count) in stretches of `length`, on all threads.
template <class Body>
void for_each_stretch(std::size_t count, std::size_t length, const Body& body) {
  std::size_t reached = 0;
  const progress_counter counter("items of a pass", reached, count);
  check_interruption();
  share_stretches(count, length, [&](std::size_t begin, std::size_t end) {
    body(begin, end);
    if (end == count || thread_number() > 0) return;
    reached = end;
    check_interruption();
  });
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
  grid(group lanes, std::size_t index, team_barrier& barrier)
      : lanes_(lanes), index_(index), barrier_(&barrier) {}

  [[nodiscard]] group lanes() const { return lanes_; }
  [[nodiscard]] std::size_t groups() const { return barrier_->threads(); }
  [[nodiscard]] std::size_t group_index() const { return index_; }
  void sync() const {
    lanes_.sync();
    // An exception cannot leave the fibers of an emulated warp.
    if (lanes_.rank() == 0) group::size == 1 ? barrier_->wait_interruptibly() : barrier_->wait();
    lanes_.sync();
  }

 private:
  group lanes_;
  std::size_t index_;
  team_barrier* barrier_;
};

inline std::size_t resident_groups() { return cpu_threads(); }

template <class Local, class Body>
void run_resident(std::size_t most_groups, const Body& body) {
  check_interruption();
  const std::size_t threads = start_team(most_groups);
  team_barrier barrier(threads);
  run_on_team(threads, [&] {
    Local local;
    const std::size_t index = threads > 1 ? thread_number() : 0;
    run_group([&](group lanes) { body(grid(lanes, index, barrier), local); });
  });
}

template <class T, class Compute>
T evaluate(const Compute& compute) {
  return compute();
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
