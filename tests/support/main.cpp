#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid::test {

device test_device() {
#ifdef __CUDACC__
  return device::cuda();
#else
  return device::cpu();
#endif
}

bool on_emulated_warps() {
#ifdef VESPID_EMULATED_WARPS
  return true;
#else
  return false;
#endif
}

bool runs_slowly() { return on_emulated_warps() || std::getenv("VESPID_SMALL_TESTS") != nullptr; }

bool runs_very_slowly() {
  return on_emulated_warps() || (runs_slowly() && test_device().kind() == device_kind::cuda);
}

}  // namespace vespid::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    vespid::test::test_device();
  } catch (const vespid::device_error& missing) {
    std::cout << "Skipped: " << missing.what() << '\n';
    return 77;  // CTest reports this status as a skip.
  }
  return RUN_ALL_TESTS();
}
