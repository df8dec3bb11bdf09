#include <vespid/graph/ids/detail/store.hpp>

#include <random>

namespace vespid::detail::id_mapping {
namespace {

thread_local std::uint64_t kept_hash_bits = ~std::uint64_t{0};

// No position depends on the seed. It is random so that nobody can prepare ids that collide.
std::uint64_t hash_seed() {
  static const std::uint64_t seed = mix(std::random_device{}());
  return seed;
}

}  // namespace

store::store(id_kind held, device on)
    : kind(held), where(on), hash{.seed = hash_seed(), .mask = kept_hash_bits} {}

void keep_hash_bits(std::uint64_t mask) { kept_hash_bits = mask; }

}  // namespace vespid::detail::id_mapping
