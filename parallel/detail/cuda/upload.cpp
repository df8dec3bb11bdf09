// CUDA passes pageable memory through a pinned buffer with one thread, which is slower than the
// bus. Here several threads fill one pinned piece while the piece before it crosses the bus.
#include <vespid/parallel/detail/cuda/upload.hpp>

#include <algorithm>
#include <cstring>

#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/runtime.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t upload_piece_bytes = std::size_t{4} << 20;
constexpr std::size_t upload_stretch_bytes = std::size_t{128} << 10;
constexpr std::size_t least_pinned_upload = std::size_t{1} << 20;
constexpr std::size_t most_upload_threads = 8;

/// Room for two pieces, which the calling thread keeps.
std::byte* pinned_pieces() {
  thread_local const cuda_block pieces = make_pinned_block(2 * upload_piece_bytes);
  return static_cast<std::byte*>(pieces.get());
}

void copy_on_threads(std::byte* to, const std::byte* from, std::size_t bytes) {
  const std::size_t length = std::max(upload_stretch_bytes, (bytes / most_upload_threads) + 1);
  share_stretches(bytes, length, [=](std::size_t begin, std::size_t end) {
    std::memcpy(to + begin, from + begin, end - begin);
  });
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
