#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/gpu_limits.hpp>

namespace vespid::detail {
namespace {

__global__ void VESPID_BLOCK(1, 0) do_nothing() {}

}  // namespace

const void* probe_kernel() { return reinterpret_cast<const void*>(do_nothing); }

}  // namespace vespid::detail
