// Address ranges on a GPU, by CUDA's virtual memory management. The driver's functions are reached
// through the runtime, so that the library still loads on a machine without a driver.
#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include <vespid/memory/detail/address_range.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const auto status = cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
  const auto status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  check_cuda(status, "looking up a driver function");
  if (function == nullptr) throw device_error(fmt::format("the NVIDIA driver lacks {}", name));
  return reinterpret_cast<Function*>(function);
}

// NOLINTBEGIN(bugprone-macro-parentheses): it makes a declaration, not an expression.
#define VESPID_DRIVER_FUNCTION(member, name) \
  decltype(name)* member = driver_function<decltype(name)>(#name)
// NOLINTEND(bugprone-macro-parentheses)

struct driver_functions {
  VESPID_DRIVER_FUNCTION(granularity, cuMemGetAllocationGranularity);
  VESPID_DRIVER_FUNCTION(reserve, cuMemAddressReserve);
  VESPID_DRIVER_FUNCTION(unreserve, cuMemAddressFree);
  VESPID_DRIVER_FUNCTION(create, cuMemCreate);
  VESPID_DRIVER_FUNCTION(release, cuMemRelease);
  VESPID_DRIVER_FUNCTION(map, cuMemMap);
  VESPID_DRIVER_FUNCTION(unmap, cuMemUnmap);
  VESPID_DRIVER_FUNCTION(set_access, cuMemSetAccess);
};

const driver_functions& driver() {
  static const driver_functions functions;
  return functions;
}

// Returns false if the device is out of memory, and throws for any other failure.
bool succeeded(CUresult status, const char* action) {
  if (status != CUDA_SUCCESS && status != CUDA_ERROR_OUT_OF_MEMORY) {
    throw device_error(fmt::format("the NVIDIA driver failed with code {} while {}",
                                   static_cast<int>(status), action));
  }
  return status == CUDA_SUCCESS;
}

class cuda_mapping final : public address_range::mapping {
 public:
  cuda_mapping(int index, std::size_t most_bytes) : where_(device::cuda(index)) {
    const device_scope scope(where_);
    const std::size_t device_bytes = current_cuda_context().memory_bytes;
    properties_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties_.location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = index};
    succeeded(functions_.granularity(&granule, &properties_, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
              "reading the page size");
    reserved = round_up(std::min(most_bytes, device_bytes), granule);
    if (!succeeded(functions_.reserve(&address_, reserved, 0, 0, 0), "reserving addresses")) {
      throw_out_of_memory(where_, reserved);
    }
    start = reinterpret_cast<std::byte*>(address_);  // NOLINT(performance-no-int-to-ptr)
  }
  cuda_mapping(const cuda_mapping&) = delete;
  cuda_mapping& operator=(const cuda_mapping&) = delete;

  ~cuda_mapping() override {
    retract(0, std::reduce(pieces_.begin(), pieces_.end()));
    functions_.unreserve(address_, reserved);
  }

  void retract(std::size_t offset, std::size_t end) noexcept override {
    // Unmapping, unlike cudaFree, does not wait for kernels that still use the memory.
    const device_scope scope(where_);
    cudaStreamSynchronize(cudaStreamPerThread);
    for (; end > offset; pieces_.pop_back()) {
      end -= pieces_.back();
      functions_.unmap(address_ + end, pieces_.back());
    }
  }

  bool extend(std::size_t offset, std::size_t bytes) override {
    const device_scope scope(where_);
    if (!map(address_ + offset, bytes)) {
      scope->release_cache();
      if (!map(address_ + offset, bytes)) return false;
    }
    pieces_.push_back(bytes);
    scope->fill_bytes(start + offset, 0, bytes);
    return true;
  }

 private:
  bool map(CUdeviceptr piece, std::size_t bytes) {
    CUmemGenericAllocationHandle memory = 0;
    if (!succeeded(functions_.create(&memory, bytes, &properties_, 0), "allocating")) return false;
    CUresult status = functions_.map(piece, bytes, 0, memory, 0);
    functions_.release(memory);  // The mapping keeps the memory alive.
    if (status == CUDA_SUCCESS) {
      const CUmemAccessDesc access{properties_.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
      status = functions_.set_access(piece, bytes, &access, 1);
      if (status != CUDA_SUCCESS) functions_.unmap(piece, bytes);
    }
    return succeeded(status, "mapping memory");
  }

  const driver_functions& functions_ = driver();
  device where_;
  CUmemAllocationProp properties_{};
  CUdeviceptr address_ = 0;
  std::vector<std::size_t> pieces_;
};

}  // namespace

std::unique_ptr<address_range::mapping> reserve_on_cuda(int index, std::size_t most_bytes) {
  return std::make_unique<cuda_mapping>(index, most_bytes);
}

}  // namespace vespid::detail
