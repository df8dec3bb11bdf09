// alloc/ and free/: 2^20 threads take one block each and write its first word; another kernel frees
// them. heap/ repeats that for each of the six allocators, and malloc/ for CUDA's own.
#include <array>
#include <string>

#include <vespid/memory/heap.hpp>

#include "cases.hpp"
#include "event_clock.cuh"

namespace vespid::bench {
namespace {

constexpr std::size_t all_threads = std::size_t{1} << 20;
constexpr std::size_t heap_bytes = std::size_t{2} << 30;

struct block_size {
  const char* name;
  unsigned bytes;  ///< 0 for powers of two from 16 to 4,096.
};

constexpr std::array<block_size, 4> sizes = {
    {{"16", 16}, {"128", 128}, {"1024", 1024}, {"mixed", 0}}};

struct cuda_heap {
  __device__ void* allocate(std::size_t bytes) const { return malloc(bytes); }
  __device__ void free(void* block) const { ::free(block); }
};

struct times {
  double first = 0;
  double steady = 0;
  double free = 0;

  [[nodiscard]] std::string note() const {
    return "first " + decimal(first) + ", steady " + decimal(steady) + ", free " + decimal(free);
  }
};

/// Allocates, checks that every thread has a block of its own, and frees.
template <class Ref>
times one_round(Ref heap, unsigned bytes, outcome& result, std::size_t threads = all_threads) {
  auto block_array = detail::make_array<std::size_t*>(threads);
  std::size_t** const blocks = block_array.data();
  const auto allocate = [=] __device__(std::size_t i) {
    blocks[i] =
        static_cast<std::size_t*>(heap.allocate(bytes > 0 ? bytes : 16 << detail::mix(i) % 9));
    if (blocks[i] != nullptr) *blocks[i] = i;
  };
  const auto is_own = [=] __device__(std::size_t i) {
    return std::size_t{blocks[i] != nullptr && *blocks[i] == i};
  };
  const auto release = [=] __device__(std::size_t i) { heap.free(blocks[i]); };

  times took;
  took.steady = device_ms([&] { detail::for_each(threads, allocate); });
  result.expect_equal("blocks", detail::reduce(threads, std::size_t{0}, is_own), threads);
  took.free = device_ms([&] { detail::for_each(threads, release); });
  return took;
}

template <class Heap>
times measure(unsigned bytes, outcome& result) {
  times took;
  took.first = median_of_rounds([&](int) {
    Heap fresh(heap_bytes);
    return one_round(fresh.ref(), bytes, result).steady;
  });
  Heap used(heap_bytes);
  took.steady = median_of_rounds([&](int) { return one_round(used.ref(), bytes, result).steady; });
  took.free = median_of_rounds([&](int) { return one_round(used.ref(), bytes, result).free; });
  result.expect_equal("bytes left in use", used.used_bytes(), 0);
  return took;
}

template <heap_manager Manager, heap_queue Queue>
void add_variant(const std::string& name) {
  for (const block_size& size : sizes) {
    add_case("heap/" + name + "/" + size.name, [size](outcome& result) {
      const times took = measure<heap<Manager, Queue>>(size.bytes, result);
      result.figure = took.steady;
      result.note =
          took.note() + ", tables " +
          decimal(100.0 * heap<Manager, Queue>(heap_bytes).table_bytes() / heap_bytes, 1) + "%";
    });
  }
}

void add_default(const std::string& prefix, double times::* phase) {
  for (const block_size& size : sizes) {
    add_case(prefix + size.name,
             [=](outcome& result) { result.figure = measure<heap<>>(size.bytes, result).*phase; });
  }
}

/// With all the threads it takes many seconds, so it is timed once, with a sixteenth of them.
void measure_malloc(unsigned bytes, outcome& result) {
  static const cudaError_t sized = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * heap_bytes);
  detail::check_cuda(sized, "sizing malloc's heap");
  const times took = one_round(cuda_heap{}, bytes, result, all_threads / 16);
  result.figure = took.steady;
  result.note = "for 65,536 blocks; free " + decimal(took.free);
}

const family heaps([] {
  add_default("alloc/first/", &times::first);
  add_default("alloc/steady/", &times::steady);
  add_default("free/", &times::free);
  add_variant<heap_manager::page, heap_queue::standard>("page/standard");
  add_variant<heap_manager::page, heap_queue::virtualized_array>("page/array");
  add_variant<heap_manager::page, heap_queue::virtualized_list>("page/list");
  add_variant<heap_manager::chunk, heap_queue::standard>("chunk/standard");
  add_variant<heap_manager::chunk, heap_queue::virtualized_array>("chunk/array");
  add_variant<heap_manager::chunk, heap_queue::virtualized_list>("chunk/list");
  for (const block_size& size : sizes) {
    add_case(std::string("malloc/") + size.name,
             [size](outcome& result) { measure_malloc(size.bytes, result); });
  }
});

}  // namespace
}  // namespace vespid::bench
