#include <numeric>

#include <vespid/algorithms/multiply.hpp>
#include <vespid/datasets/vertex_files.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

void run_multiply(const arguments& given, graph_backend& backend) {
  const multiply_options options{.transposed = given.has("transposed")};
  analysis job(given, backend);
  job.build();
  const std::optional<std::string> file = given.text("vector");
  const std::vector<double> x =
      file ? read_vertex_numbers(*file, job.labels()) : presence_in(backend);
  const auto found = job.timed("multiply", [&] { return multiply(job.graph(), x, options); });
  const std::vector<double> product = found.to_host();
  job.report({{"sum", std::accumulate(product.begin(), product.end(), 0.0)}, job.top(found)},
             {{{"product", "product", product}}}, [&](const edge_list& edges) {
               confirm_close(product, plain_product(arcs_of(edges), x, options.transposed), 1e-9,
                             "products");
             });
}

}  // namespace

command multiply_command() {
  const option_group own{
      "Product",
      {{"vector", "FILE", "Rows of a vertex and its number; others have 0 (default: all 1)"},
       {"transposed", "", "Sum over the edges that enter each vertex"},
       top_option}};
  return {.name = "multiply",
          .operands = {"FILE"},
          .summary = "Multiply the adjacency matrix by a vector",
          .description =
              "For each vertex, the sum over the edges that leave it of the weight times the other "
              "end's\n"
              "number. -o writes the product.\n",
          .examples = "  vespid multiply matrix.mtx --vector x.csv -o y.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_multiply};
}

}  // namespace vespid::app
