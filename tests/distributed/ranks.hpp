// The ranks that a test runs on.
#pragma once

#include <functional>

#include <vespid/distributed/communicator.hpp>

namespace vespid::test {

/// Calls `check` on the first rank, on the first two, and so on up to all. A check must not leave
/// early on one rank alone, so it uses EXPECT and not ASSERT.
void for_each_size(const std::function<void(const communicator&)>& check);

}  // namespace vespid::test
