#include <vespid/parallel/detail/runtime.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <vespid/parallel/detail/cpu/memory_hints.hpp>

namespace vespid::detail {
namespace {

class host_runtime final : public runtime {
 public:
  int select(int index) noexcept override { return index; }
  void* try_allocate(std::size_t bytes) override {
    void* memory = nullptr;
    if (posix_memalign(&memory, bytes < huge_page ? alignment : huge_page, bytes) != 0)
      return nullptr;
    prefer_huge_pages(memory, bytes);
    return memory;
  }
  void deallocate(void* memory) noexcept override { std::free(memory); }
  void release_cache() override {}
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void fill_bytes(void* memory, std::uint8_t value, std::size_t bytes) override {
    // Faulting a new page in costs more than filling it, and threads take their faults in parallel.
#pragma omp parallel for if (bytes > huge_page)
    for (std::size_t first = 0; first < bytes; first += huge_page) {
      std::memset(static_cast<std::byte*>(memory) + first, value,
                  std::min(huge_page, bytes - first));
    }
  }
  void wait_for(stream work) override {
    // A stream can only come from a GPU, whose work may be writing this call's input.
    if (work != nullptr) runtime_of(device::cuda()).wait_for(work);
  }
  void finish() override {}

 private:
  static constexpr std::size_t alignment = 256;
};

}  // namespace

runtime& cpu_runtime() {
  // The runtime is never destroyed, since arrays with static lifetime still need it at exit.
  static runtime* const instance = new host_runtime;
  return *instance;
}

}  // namespace vespid::detail
