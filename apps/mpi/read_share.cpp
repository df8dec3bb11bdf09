#include "read_share.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <optional>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

#include "orders.hpp"

namespace vespid::app {
namespace {

/// Gives every rank's reader the bytes of a pipe that only rank 0 has. Readers ask for any amounts
/// and from any thread, but all use up the same pieces, and so make the same collective calls.
class pipe_relay {
 public:
  pipe_relay(detail::network& net, const std::string& file, const read_options& options)
      : net_(net) {
    if (net.rank() == 0) pipe_.emplace(file, options.progress, options.member);
  }

  /// The name of what the pipe holds, which may be a member of an archive.
  std::string path() { return array_from_first(net_, pipe_ ? pipe_->path().string() : ""); }

  std::size_t read(std::span<char> into) {
    if (unread_.empty() && !ended_) {
      piece_.resize(pipe_ ? std::size_t{1} << 20 : 0);
      if (pipe_) piece_.resize(pipe_->fill(piece_));
      unread_ = piece_ = array_from_first(net_, piece_);
      ended_ = piece_.empty();
    }
    const std::size_t count = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  detail::network& net_;
  std::optional<detail::byte_source> pipe_;
  std::string piece_;
  std::string_view unread_;
  bool ended_ = false;
};

}  // namespace

graph_data read_share(detail::network& net, const std::string& file, const read_options& options) {
  const std::string name = array_from_first(net, file);
  const read_options own = shared_reading(net, options);
  std::error_code absent;
  if (!from_first(net, name == "-" || std::filesystem::is_other(name, absent))) {
    return read_graph(name, own);
  }
  pipe_relay relay(net, name, own);
  detail::byte_source source(relay.path(), [&](std::span<char> into) { return relay.read(into); });
  return detail::read_graph(source, own);
}

file_survey survey_shares(detail::network& net, const graph_data& share) {
  const edge_list& edges = share.edges;
  std::vector<std::uint8_t> named(detail::divide_up(edges.num_vertices, 8U));
  for (const auto* ends : {&edges.sources, &edges.targets}) {
    for (const vertex_id v : *ends) named[v / 8] |= 1U << v % 8;
  }
  for (std::uint32_t rank = 1; rank < net.size(); ++rank) {
    const auto more =
        net.send_to_host(net.to_one(0, net.rank() == rank ? named.size() : 0), named.data());
    std::ranges::transform(more, named, named.begin(), std::bit_or<>());
  }
  file_survey found{.isolated = edges.num_vertices - share.erased.size()};
  for (const std::uint8_t bits : named) found.isolated -= std::popcount(bits);

  std::vector<exact_time> times;
  if (const auto own = share.times.range()) times = {own->first, own->second};
  times = net.concatenate<exact_time>(times);
  if (!times.empty()) found.times = {std::ranges::min(times), std::ranges::max(times)};
  return found;
}

}  // namespace vespid::app
