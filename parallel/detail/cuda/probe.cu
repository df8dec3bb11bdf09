#include <vespid/parallel/detail/cuda/gpus.hpp>

namespace vespid::detail {
namespace {

__global__ void do_nothing() {}

}  // namespace

const void* probe_kernel() { return reinterpret_cast<const void*>(do_nothing); }

}  // namespace vespid::detail
