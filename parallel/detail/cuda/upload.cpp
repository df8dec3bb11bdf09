// CUDA passes pageable memory through a pinned buffer with one thread, which is slower than the
// bus. Here several threads fill one pinned piece while the piece before it crosses the bus.
#include <vespid/parallel/detail/cuda/upload.hpp>

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/runtime.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t upload_piece_bytes = std::size_t{4} << 20;
constexpr std::size_t upload_stretch_bytes = std::size_t{128} << 10;
constexpr std::size_t least_pinned_upload = std::size_t{1} << 20;
constexpr int most_upload_threads = 8;

struct free_pinned {
  void operator()(void* memory) const noexcept { cudaFreeHost(memory); }
};

/// Room for two pieces, which the calling thread keeps.
std::byte* pinned_pieces() {
  thread_local std::unique_ptr<void, free_pinned> pieces;
  if (!pieces) {
    void* memory = nullptr;
    check_cuda(cudaHostAlloc(&memory, 2 * upload_piece_bytes, cudaHostAllocPortable),
               "pinning memory");
    pieces.reset(memory);
  }
  return static_cast<std::byte*>(pieces.get());
}

void copy_on_threads(std::byte* to, const std::byte* from, std::size_t bytes) {
#pragma omp parallel for num_threads(std::min(most_upload_threads, omp_get_max_threads()))
  for (std::size_t first = 0; first < bytes; first += upload_stretch_bytes) {
    std::memcpy(to + first, from + first, std::min(upload_stretch_bytes, bytes - first));
  }
}

void start_copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread),
             "copying");
}

}  // namespace

void start_upload(std::byte* to, std::span<const std::byte> from) {
  if (from.size() < least_pinned_upload) {
    start_copy(to, from.data(), from.size());
    return;
  }
  std::byte* const pieces = pinned_pieces();
  for (std::size_t first = 0; first < from.size(); first += upload_piece_bytes) {
    std::byte* const piece = pieces + first % (2 * upload_piece_bytes);
    const std::size_t bytes = std::min(upload_piece_bytes, from.size() - first);
    copy_on_threads(piece, from.data() + first, bytes);
    // The other piece is filled next, so its transfer must have finished.
    cuda_runtime().finish();
    start_copy(to + first, piece, bytes);
  }
  // The next upload may be to another GPU, whose stream would not wait for the last piece.
  cuda_runtime().finish();
}

}  // namespace vespid::detail
