// How rank 0 tells the other ranks what to do. Every call is collective, within network::together.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <vespid/datasets/read_options.hpp>
#include <vespid/distributed/detail/network.hpp>

namespace vespid::app {

/// Rank 0's `value`.
template <class T>
T from_first(detail::network& net, const T& value) {
  // A vector of bool would have no data().
  return net.all_gather(std::array<T, 1>{value}).front()[0];
}

/// Rank 0's `values`.
template <class Array>
Array array_from_first(detail::network& net, const Array& values) {
  const auto all = net.send_to_host(net.to_all(net.rank() == 0 ? values.size() : 0), values.data());
  return {all.begin(), all.end()};
}

/// Rank 0's `options`, with a share for each rank. Only rank 0 reports progress.
inline read_options shared_reading(detail::network& net, read_options options) {
  const auto tell = [&](auto&... fields) { ((fields = from_first(net, fields)), ...); };
  tell(options.format, options.directed, options.separator, options.unweighted, options.drop_loops,
       options.max_isolated, options.header, options.bipartite, options.duplicates,
       options.time_unit, options.directed_unless_stated);
  options.columns = array_from_first(net, options.columns);
  options.member = array_from_first(net, options.member);
  options.time_format = array_from_first(net, options.time_format);
  options.from = array_from_first(net, options.from);
  options.to = array_from_first(net, options.to);
  using enum column_role;
  for (const column_role role : {source, target, weight, time, sign}) {
    if (!from_first(net, options.named_columns.contains(role))) continue;
    options.named_columns[role] = array_from_first(net, options.named_columns[role]);
  }
  options.share = {net.rank(), net.size()};
  return options;
}

}  // namespace vespid::app
