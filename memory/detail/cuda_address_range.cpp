// Address ranges on a GPU, by CUDA's virtual memory management.
#include <vespid/memory/detail/address_range.hpp>
#include <vespid/parallel/detail/cuda/driver.hpp>
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/runtime.hpp>

namespace vespid::detail {
namespace {

// Returns false if the device is out of memory, and throws for any other failure.
bool succeeded(CUresult status, const char* action) {
  if (status != CUDA_ERROR_OUT_OF_MEMORY) check_driver(status, action);
  return status == CUDA_SUCCESS;
}

class cuda_mapping final : public address_range::mapping {
 public:
  explicit cuda_mapping(device where) : where_(where) {
    const device_scope scope(where_);
    device_bytes = current_cuda_context().memory_bytes;
    properties_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties_.location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = where.index()};
    check_driver(functions_.granularity(&granule, &properties_, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
                 "reading the page size");
  }
  cuda_mapping(const cuda_mapping&) = delete;
  cuda_mapping& operator=(const cuda_mapping&) = delete;

  ~cuda_mapping() override {
    if (start == nullptr || gpus_are_lost_to_fork()) return;
    const device_scope scope(where_);
    retract(0);
    functions_.unreserve(address_, reserved);
  }

 private:
  std::byte* take_addresses(std::size_t bytes) override {
    const device_scope scope(where_);
    if (!succeeded(functions_.reserve(&address_, bytes, 0, 0, 0), "reserving addresses")) {
      return nullptr;
    }
    return reinterpret_cast<std::byte*>(address_);  // NOLINT(performance-no-int-to-ptr)
  }

  bool map(std::size_t offset, std::size_t bytes) override {
    const device_scope scope(where_);
    if (!try_to_map(address_ + offset, bytes)) {
      reclaim_memory(where_);
      if (!try_to_map(address_ + offset, bytes)) return false;
    }
    scope->fill_bytes(start + offset, 0, bytes);
    return true;
  }

  void unmap(std::size_t offset, std::size_t bytes) noexcept override {
    // Unmapping, unlike cudaFree, does not wait for kernels that still use the memory.
    const device_scope scope(where_);
    cudaStreamSynchronize(cudaStreamPerThread);
    functions_.unmap(address_ + offset, bytes);
  }

  bool try_to_map(CUdeviceptr piece, std::size_t bytes) {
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
};

}  // namespace

std::unique_ptr<address_range::mapping> make_cuda_mapping(device where) {
  return std::make_unique<cuda_mapping>(where);
}

}  // namespace vespid::detail
