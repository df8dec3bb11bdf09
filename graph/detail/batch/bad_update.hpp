// Turns the faults that a batch's kernels found into an exception.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <vespid/graph/detail/batch/status.hpp>
#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

struct bad_update : invalid_input {
  std::size_t index;  ///< The update's place within the batch_view.
  const char* reason;

  bad_update(const batch_view& batch, std::size_t update, const char* why)
      : invalid_input("update " + std::to_string(batch.first_number + update) + " " + why),
        index(update),
        reason(why) {}
};

inline void throw_if_faulty(const batch_faults& faults, const batch_view& batch) {
  const auto refuse = [&](std::uint32_t fault, const char* reason) {
    if (fault != 0) throw bad_update(batch, ~fault, reason);
  };
  refuse(faults.id, "names vertex 4294967295, but ids must be below that");
  refuse(faults.kind, "is neither an insertion nor an erasure");
  refuse(faults.weight, "has a weight that is not a number (NaN)");
  refuse(
      faults.sum,
      "gives its edge a weight that the graph's type cannot hold, or a sum that is not a number");
}

}  // namespace vespid::detail
