// Runs a reduction's groups on the CPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/reduction/worker.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The number of groups is fixed, so that the rounding does not depend on the number of threads.
template <class Job>
std::size_t most_groups(const Job& /*job*/) {
  return group::size == 1 ? 256 : 8;
}

inline std::size_t bytes_for_copies() { return std::size_t{256} << 20; }

inline std::byte* pinned_buffer_for(std::size_t /*bytes*/) { return nullptr; }

template <class Job>
void run_groups(const Job& job) {
  constexpr std::size_t cache_line = 64;
  const std::size_t stride = job.plan.shared_bytes + cache_line;
  auto shared = make_array<std::byte>(job.groups * stride);
  for_each_stretch(job.groups, 1, [&](std::size_t index, std::size_t /*end*/) {
    run_group([&](group lanes) {
      reduction_worker<Job, false>(job, lanes, static_cast<std::uint32_t>(index),
                                   shared.data() + index * stride)
          .run();
    });
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
