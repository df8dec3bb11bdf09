// What all phases of one call share.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/leiden/backlog.hpp>
#include <vespid/algorithms/detail/leiden/workspace.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct context {
  null_model model;
  std::uint64_t seed = 0;
  backlog_space space;
  heap<> arenas = make_workspace_heap();

  std::uint64_t next_seed() { return seed = mix(seed); }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
