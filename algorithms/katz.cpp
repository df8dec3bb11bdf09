// Katz centrality. The plain iteration, whose k-th step adds the walks of k arcs, is quick on most
// graphs. It converges slowly where alpha is near its bound, as the default is on a clique or
// beside one heavy edge, and there BiCGSTAB solves the equation instead.
#include <vespid/algorithms/katz.hpp>

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/bicgstab.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The plain iteration takes this many steps before BiCGSTAB is tried.
constexpr std::uint32_t plain_head_start = 50;
/// No value has a greater relative error than the greatest entry of the residual, since the inverse
/// of I - B has no negative entry and maps a vector of ones to the solution.
constexpr double most_residual = 1e-6;
/// If alpha is this fraction of 1 over the greatest entering weight, each step adds at most this
/// fraction of what the step before added. So 200 steps reach the default tolerance on any graph.
constexpr double safe_decay = 0.9;

/// B = alpha * transpose(A). The centralities solve  x = B x + 1.
struct walk_matrix {
  graph_ref graph;
  const list_set& incoming;
  bool weighted;
  double alpha;
};

/// Calls finish(v, entry v of B x) for each id, and returns the sum of what that returns.
template <class Sum = nothing, class Finish>
Sum multiply(const walk_matrix& walks, const double* x, const Finish& finish) {
  return sum_lists<double, Sum>(
      walks.incoming,
      [x, lists = walks.incoming.ref().graph, weighted = walks.weighted, alpha = walks.alpha]
      VESPID_DEVICE(std::size_t, arc a) {
        return (weighted ? alpha * lists.weight(a.slot) : alpha) * x[a.target];
      },
      finish);
}

/// Sets `next` to B x + 1, and returns its sum.
double step(const walk_matrix& walks, const double* x, double* next) {
  return multiply<double>(
      walks, x, [next, graph = walks.graph] VESPID_DEVICE(std::size_t v, double arriving) {
        return next[v] = graph.contains(static_cast<vertex_id>(v)) ? arriving + 1 : 0;
      });
}

/// Sets `product` to (I - B) x.
void subtract_product(const walk_matrix& walks, const double* x, double* product) {
  multiply(walks, x,
           [=] VESPID_DEVICE(std::size_t v, double arriving) { product[v] = x[v] - arriving; });
}

device_array<double> ones_at_vertices(const graph_ref& graph) {
  return tabulate<double>(graph.id_bound(), [graph] VESPID_DEVICE(std::size_t v) {
    return graph.contains(static_cast<vertex_id>(v)) ? 1.0 : 0.0;
  });
}

/// The greatest entry of B times a vector of ones.
double greatest_row_sum(const walk_matrix& walks) {
  const auto ones = ones_at_vertices(walks.graph);
  auto sums = make_array<double>(ones.size());
  multiply(walks, ones.data(),
           [sum = sums.data()] VESPID_DEVICE(std::size_t v, double row) { sum[v] = row; });
  return reduce(sums.size(), 0.0, read_from<double>{sums.data()}, maximum{});
}

/// Goes on with the plain iteration. `sum` is the sum of the values.
void add_walks(const walk_matrix& walks, double tolerance, std::uint32_t last_iteration,
               katz_result& result, double& sum) {
  auto next = make_array<double>(result.centrality.size());
  const progress_counter counter("iterations", result.iterations);
  for (; result.iterations < last_iteration && !result.converged; ++result.iterations) {
    const double grown = step(walks, result.centrality.data(), next.data());
    require(std::isfinite(grown), "alpha", walks.alpha,
            "below 1 over the graph's greatest eigenvalue: the values overflow");
    result.centrality.swap(next);
    // No value ever falls, so the growth of their sum is their whole change.
    result.converged = grown - sum <= tolerance * grown;
    sum = grown;
  }
}

/// Whether the step from `x` to `next` shows that they are the sum of all walks. With too large an
/// alpha the equation may still have a solution, but that solution has a negative entry and so
/// fails here.
bool is_solution(const double* x, const double* next, std::size_t size, double tolerance) {
  constexpr double rounding = std::numeric_limits<double>::epsilon();
  const auto is_off = [=] VESPID_DEVICE(std::size_t v) {
    const double residual = std::fabs(next[v] - x[v]) + rounding * std::fabs(x[v]);
    return vertex_id{!(residual <= tolerance * x[v] && residual <= most_residual)};
  };
  return reduce(size, vertex_id{0}, is_off) == 0;
}

/// Runs BiCGSTAB from `start`, and again from its true residual for as long as that shrinks.
std::optional<katz_result> solve(const walk_matrix& walks, const katz_options& options,
                                 const katz_result& start) {
  device_array<double> values(this_device(), start.centrality);
  const std::size_t size = values.size();
  auto stepped = make_array<double>(size);
  const double* const x = values.data();
  double* const next = stepped.data();
  const auto system = [&](const double* in, double* out) { subtract_product(walks, in, out); };

  double last_squares = std::numeric_limits<double>::infinity();
  for (std::uint32_t iterations = start.iterations; iterations < options.max_iterations;) {
    step(walks, x, next);
    ++iterations;
    if (is_solution(x, next, size, options.tolerance)) {
      return katz_result{std::move(stepped), walks.alpha, iterations, true};
    }
    auto residual =
        tabulate<double>(size, [=] VESPID_DEVICE(std::size_t v) { return next[v] - x[v]; });
    const double squares = dot_product(residual.data(), residual.data(), size);
    if (!(squares < last_squares) || iterations == options.max_iterations) break;
    last_squares = squares;
    iterations +=
        bicgstab(system, values, std::move(residual), minimum{}(options.tolerance, +most_residual),
                 options.max_iterations - iterations - 1);
  }
  return std::nullopt;
}

katz_result centralities(const walk_matrix& walks, const katz_options& options) {
  katz_result result{ones_at_vertices(walks.graph), walks.alpha};
  double sum = reduce(result.centrality.size(), 0.0, read_from<double>{result.centrality.data()});
  add_walks(walks, options.tolerance, minimum{}(options.max_iterations, +plain_head_start), result,
            sum);
  if (result.converged || result.iterations == options.max_iterations) return result;
  if (std::optional<katz_result> solved = solve(walks, options, result)) return *std::move(solved);
  add_walks(walks, options.tolerance, options.max_iterations, result, sum);
  return result;
}

}  // namespace
}  // namespace VESPID_BACKEND

katz_result run_katz(this_backend /*on*/, const graph& g, const katz_options& options) {
  const double given = options.alpha.value_or(0);
  require(given >= 0 && std::isfinite(given), "alpha", given, "finite and not negative");
  require(options.tolerance >= 0, "the tolerance", options.tolerance, "at least 0");
  if (options.use_weights) check_weights(g.ref(), "Katz centrality");
  const arc_lists incoming(g, arc_direction::in, options.use_weights);
  const list_set lists(incoming.ref());
  const auto walks_at = [&](double alpha) {
    return walk_matrix{g.ref(), lists, options.use_weights, alpha};
  };
  if (options.alpha) return centralities(walks_at(given), options);

  // Measured with 1 scaled down to `one`, the weight that enters a vertex cannot overflow.
  constexpr double one = 0x1p-32;
  const double heaviest = greatest_row_sum(walks_at(one));
  katz_result result = centralities(walks_at(one / (one + heaviest)), options);
  if (result.converged || result.alpha * heaviest <= safe_decay * one) return result;
  katz_result safe = centralities(walks_at(safe_decay * one / heaviest), options);
  return std::move(safe.converged ? safe : result);
}

}  // namespace vespid::detail
