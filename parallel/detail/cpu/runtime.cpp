#include <vespid/parallel/detail/runtime.hpp>

#include <cstdlib>
#include <cstring>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/error.hpp>

#if VESPID_WITH_CUDA
#include <vespid/parallel/detail/cuda/runtime.hpp>
#endif

namespace vespid::detail {
namespace {

class host_runtime final : public runtime {
 public:
  earlier_device enter(int /*index*/) override { return {}; }
  void leave(earlier_device /*earlier*/) noexcept override {}
  [[nodiscard]] stream own_stream() const noexcept override { return nullptr; }
  void* try_allocate(std::size_t bytes) override {
    void* memory = nullptr;
    if (posix_memalign(&memory, bytes < huge_page ? alignment : huge_page, bytes) != 0)
      return nullptr;
    prefer_huge_pages(memory, bytes);
    return memory;
  }
  void deallocate(void* memory, std::size_t /*bytes*/) noexcept override { std::free(memory); }
  void release_cache() override {}
  void count_graphs(int /*change*/) noexcept override {}
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void fill_bytes(void* memory, std::uint8_t value, std::size_t bytes) override {
    // Faulting a new page in costs more than filling it, and threads take their faults in parallel.
    share_stretches(bytes, huge_page, [=](std::size_t begin, std::size_t end) {
      std::memset(static_cast<std::byte*>(memory) + begin, value, end - begin);
    });
  }
  void wait_for(stream work) override {
    // A stream can only come from a GPU, whose work may be writing this call's input.
    if (work == nullptr) return;
#if VESPID_WITH_CUDA
    wait_for_cuda_stream(work);
#else
    throw device_error("a CUDA stream was given, but this build of Vespid has no CUDA back end");
#endif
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
