// What the running suite tests.
#pragma once

#include <vespid/parallel/device.hpp>

namespace vespid::test {

device test_device();

bool on_emulated_warps();

/// Whether large inputs should shrink: on emulated warps, and for a checker that is run with
/// VESPID_SMALL_TESTS set.
bool runs_slowly();
/// Whether a test whose input cannot shrink should be skipped. Emulated warps are some fifty times
/// slower than the CPU back end, and racecheck takes milliseconds for each launch.
bool runs_very_slowly();

}  // namespace vespid::test
