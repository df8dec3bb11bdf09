// The functions of the NVIDIA driver that Vespid calls directly: those that the runtime lacks, and
// those whose twin in the runtime would open a context on the current GPU. They are looked up by
// name, so that the library still loads on a machine without a driver.
#pragma once

#include <cuda.h>

namespace vespid::detail {

/// Whether the process has loaded the driver. If not, it holds no GPU memory.
bool driver_is_loaded();

/// The address of one of the driver's functions. Throws device_error if there is none.
void* driver_symbol(const char* name);

// cuda.h defines some names as macros for their versioned symbols, hence the two steps.
// NOLINTBEGIN(bugprone-macro-parentheses): it makes a declaration, not an expression.
#define VESPID_DRIVER_SYMBOL(member, symbol) \
  decltype(symbol)* member = reinterpret_cast<decltype(symbol)*>(driver_symbol(#symbol))
#define VESPID_DRIVER_FUNCTION(member, name) VESPID_DRIVER_SYMBOL(member, name)
// NOLINTEND(bugprone-macro-parentheses)

struct driver_functions {
  /// Every toolkit declares cuCtxCreate in another way, but every driver has this version.
  // NOLINTNEXTLINE(readability-identifier-naming)
  static CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice gpu);

  VESPID_DRIVER_FUNCTION(error_text, cuGetErrorString);
  VESPID_DRIVER_FUNCTION(device_at, cuDeviceGet);
  VESPID_DRIVER_FUNCTION(device_attribute, cuDeviceGetAttribute);
  VESPID_DRIVER_FUNCTION(pointer_attributes, cuPointerGetAttributes);
  VESPID_DRIVER_FUNCTION(wait_for_stream, cuStreamSynchronize);

  VESPID_DRIVER_FUNCTION(primary_context_state, cuDevicePrimaryCtxGetState);
  VESPID_DRIVER_FUNCTION(retain_primary_context, cuDevicePrimaryCtxRetain);
  VESPID_DRIVER_SYMBOL(create_context, cuCtxCreate_v2);
  VESPID_DRIVER_FUNCTION(destroy_context, cuCtxDestroy);
  VESPID_DRIVER_FUNCTION(push_context, cuCtxPushCurrent);
  VESPID_DRIVER_FUNCTION(pop_context, cuCtxPopCurrent);

  VESPID_DRIVER_FUNCTION(granularity, cuMemGetAllocationGranularity);
  VESPID_DRIVER_FUNCTION(reserve, cuMemAddressReserve);
  VESPID_DRIVER_FUNCTION(unreserve, cuMemAddressFree);
  VESPID_DRIVER_FUNCTION(create, cuMemCreate);
  VESPID_DRIVER_FUNCTION(release, cuMemRelease);
  VESPID_DRIVER_FUNCTION(map, cuMemMap);
  VESPID_DRIVER_FUNCTION(unmap, cuMemUnmap);
  VESPID_DRIVER_FUNCTION(set_access, cuMemSetAccess);
};

#undef VESPID_DRIVER_FUNCTION
#undef VESPID_DRIVER_SYMBOL

const driver_functions& driver();

/// Throws out_of_memory or device_error, naming `action`, unless `status` is success.
void check_driver(CUresult status, const char* action);

/// The driver's handle of GPU `index`.
CUdevice driver_device(int index);

}  // namespace vespid::detail
