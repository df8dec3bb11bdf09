// What the running suite tests.
#pragma once

#include <vespid/parallel/device.hpp>

namespace vespid::test {

device test_device();

bool on_emulated_warps();

/// Whether large inputs should shrink. Emulated warps are some fifty times slower than the CPU back
/// end, and racecheck takes milliseconds for each launch; for that, set VESPID_SMALL_TESTS.
bool runs_slowly();

}  // namespace vespid::test
