// ids/: a directed graph of pay21's first 5 x 10^6 payments takes the batches that follow, with its
// accounts as positions, as 64-bit numbers or as names of 19 bytes. Host arrays are not pinned.
#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <vespid/algorithms/components.hpp>
#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/graph/ids/id_map.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

using account_list = std::vector<vertex_id>;

constexpr int account_scale = 21;
constexpr std::size_t first_payments = 5'000'000;

struct payments {
  payments(std::size_t first, std::size_t count) : payers(count), payees(count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto paid = detail::workloads::pay(1, first + i, account_scale);
      payers[i] = paid.src;
      payees[i] = paid.dst;
    }
  }

  account_list payers;
  account_list payees;
};

id_array account_ids(const account_list& accounts, id_kind kind, device where) {
  std::vector<std::int64_t> values(kind == id_kind::text ? 1 : 0);
  std::string names;
  for (const vertex_id account : accounts) {
    const std::uint64_t bits = detail::mix(account);
    if (kind == id_kind::text) {
      names += "ACC";
      for (int shift = 60; shift >= 0; shift -= 4) names += "0123456789ABCDEF"[bits >> shift & 15];
    }
    values.push_back(kind == id_kind::text ? std::ssize(names)
                                           : static_cast<std::int64_t>(bits >> 2));
  }
  return {kind, {where, values}, {where, std::span<const char>(names)}};
}

struct payment_ids {
  payment_ids(const payments& rows, id_kind kind, device where)
      : payers(account_ids(rows.payers, kind, where)),
        payees(account_ids(rows.payees, kind, where)) {}

  id_array payers;
  id_array payees;
};

graph payment_graph(std::span<const vertex_id> payers, std::span<const vertex_id> payees) {
  return graph(edge_batch{.sources = payers, .targets = payees}, {.directed = true});
}

struct mapped_graph {
  explicit mapped_graph(const payment_ids& rows) : ids(rows.payers.kind) {
    const id_proposal ends = ids.propose(rows.payers, rows.payees);
    edges = payment_graph(ends.sources(), ends.targets());
    ids.commit(ends);
  }

  void insert(const payment_ids& rows) {
    const id_proposal ends = ids.propose(rows.payers, rows.payees);
    edges.insert_edges(ends.sources(), ends.targets());
    ids.commit(ends);
  }

  id_map ids;
  graph edges;
};

/// Compares with the first `count` payments, counted on the host.
void expect_payments(outcome& result, const graph& edges, const id_map* ids, std::size_t count) {
  const payments rows(0, count);
  std::vector<std::uint64_t> keys(count);
  std::vector<bool> seen(std::size_t{1} << account_scale);
  for (std::size_t i = 0; i < count; ++i) {
    keys[i] = std::uint64_t{rows.payers[i]} << 32 | rows.payees[i];
    seen[rows.payers[i]] = seen[rows.payees[i]] = true;
  }
  std::ranges::sort(keys);
  result.expect_equal("pairs", edges.num_arcs(), count - std::ranges::unique(keys).size());
  if (ids != nullptr) {
    result.expect_equal("accounts", ids->size(), std::count(seen.begin(), seen.end(), true));
  }
}

void time_numbered(outcome& result, std::size_t size) {
  const payments first(0, first_payments);
  graph edges = payment_graph(first.payers, first.payees);
  result.figure = median_of_rounds([&](int round) {
    const payments rows(first_payments + round * size, size);
    return host_ms([&] { edges.insert_edges(rows.payers, rows.payees); });
  });
  expect_payments(result, edges, nullptr, first_payments + rounds * size);
}

void time_batches(outcome& result, id_kind kind, device where, std::size_t size) {
  mapped_graph g({payments(0, first_payments), kind, where});
  double map_ms = 0;
  result.figure = median_of_rounds([&](int round) {
    const payment_ids rows(payments(first_payments + round * size, size), kind, where);
    const double ms = host_ms([&] { g.insert(rows); });
    map_ms = host_ms([&] { return g.ids.propose(rows.payers, rows.payees); });
    return ms;
  });
  result.note = "copy and look-up alone " + decimal(map_ms);
  expect_payments(result, g.edges, &g.ids, first_payments + rounds * size);
}

void time_build(outcome& result) {
  const payment_ids rows(payments(0, first_payments), id_kind::text, device::cpu());
  const mapped_graph g = time_call(result.figure, [&] { return mapped_graph(rows); });
  expect_payments(result, g.edges, &g.ids, first_payments);
}

struct host_names {
  explicit host_names(const id_array& names)
      : offsets(names.values.to_host()), bytes(names.bytes.to_host()) {}

  std::vector<std::int64_t> offsets;
  std::vector<char> bytes;
};

void time_result(outcome& result) {
  const mapped_graph g({payments(0, first_payments), id_kind::text, device::cpu()});
  const auto [accounts, labels] = time_call(result.figure, [&] {
    account_list all(g.ids.size());
    std::iota(all.begin(), all.end(), 0);
    return std::pair(host_names(g.ids.ids_at(all)),
                     host_names(g.ids.ids_at(connected_components(g.edges).label)));
  });
  result.expect_equal("rows", accounts.offsets.size() - 1, g.ids.size());
  result.expect(g.ids.find(id_column::texts(labels.offsets, labels.bytes)).to_host() ==
                    connected_components(g.edges).label.to_host(),
                "the names are not those of the components' labels");
}

void add_all() {
  add_case("ids/numbered/host/1e6", [](outcome& result) { time_numbered(result, 1'000'000); });
  const auto add = [](const char* form, id_kind kind, bool on_gpu, std::size_t size) {
    add_case(std::string("ids/") + form + power_of_ten(size), [=](outcome& result) {
      time_batches(result, kind, on_gpu ? device::cuda() : device::cpu(), size);
    });
  };
  add("int64/device/", id_kind::number, true, 1'000'000);
  add("int64/host/", id_kind::number, false, 1'000'000);
  add("names/host/", id_kind::text, false, 1'000'000);
  add("names/host/", id_kind::text, false, 1'000);
  add_case("ids/names/build/5e6", time_build);
  add_case("ids/names/result", time_result);
}

const family own_ids(add_all);

}  // namespace
}  // namespace vespid::bench
