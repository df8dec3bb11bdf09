#include <fmt/core.h>

#include <filesystem>
#include <numeric>

#include <vespid/datasets/output_file.hpp>
#include <vespid/datasets/read_table.hpp>

#include "commands.hpp"
#include "support/result.hpp"
#include "support/settings.hpp"
#include "support/with_progress.hpp"
#include "verify/mining.hpp"

namespace vespid::app {
namespace {

/// One of the three ways to mine a table. Its constructor reads the options.
class method {
 public:
  virtual ~method() = default;

  virtual facts run(table_view points) = 0;
  virtual void verify(table_view points) const = 0;
  /// A row for each point.
  virtual void write_points(output_file& out) const = 0;
  virtual void write_model(output_file& out, const std::vector<std::string>& columns) const = 0;
};

void refuse_options(const arguments& given, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (given.has(name))
      throw bad_option(fmt::format("--{} is not for {}", name, given.operands[0]));
  }
}

template <class Options>
Options clustering_options(const arguments& given, const record_set_options& records) {
  const std::optional<std::uint32_t> clusters = given.count("clusters");
  if (!clusters) throw bad_option(fmt::format("{} needs --clusters K", given.operands[0]));
  Options options{.clusters = *clusters, .records = records};
  options.max_iterations = given.count("iterations").value_or(options.max_iterations);
  options.tolerance = given.number("tolerance").value_or(options.tolerance);
  options.seed = given.whole_number("seed").value_or(options.seed);
  return options;
}

facts with_convergence(facts all, std::uint32_t iterations, bool converged) {
  if (!converged) {
    print_notice(fmt::format("it has not converged after {} iteration{}; --iterations allows more",
                             iterations, iterations == 1 ? "" : "s"));
  }
  append(all, {{"iterations", iterations}, {"converged", converged}});
  return all;
}

void write_labels(output_file& out, const device_array<std::uint32_t>& labels) {
  out.write("row,cluster\n");
  std::size_t row = 0;
  for (const std::uint32_t label : labels.to_host()) out.print("{},{}\n", ++row, label);
}

void write_heading(output_file& out, std::string_view first,
                   const std::vector<std::string>& columns) {
  out.write(first);
  for (const std::string& name : columns) {
    out.write(",");
    out.write_cell(name);
  }
  out.write("\n");
}

template <class T>
void end_with_row(output_file& out, const std::vector<T>& matrix, std::size_t row,
                  std::size_t width) {
  for (std::size_t i = 0; i < width; ++i) out.print(",{}", matrix[row * width + i]);
  out.write("\n");
}

class kmeans_method final : public method {
 public:
  kmeans_method(const arguments& given, const record_set_options& records)
      : options_(clustering_options<kmeans_options>(given, records)) {
    refuse_options(given, {"components", "regularization"});
    options_.starts = given.count("starts").value_or(options_.starts);
  }

  facts run(table_view points) override {
    found_ = kmeans(points, options_);
    return with_convergence({{"clusters", options_.clusters}, {"inertia", found_.inertia}},
                            found_.iterations, found_.converged);
  }
  void verify(table_view points) const override { verify_kmeans(points, found_); }
  void write_points(output_file& out) const override { write_labels(out, found_.label); }

  void write_model(output_file& out, const std::vector<std::string>& columns) const override {
    write_heading(out, "cluster,size", columns);
    for (std::size_t c = 0; c < options_.clusters; ++c) {
      out.print("{},{}", c, found_.sizes[c]);
      end_with_row(out, found_.centers, c, columns.size());
    }
  }

 private:
  kmeans_options options_;
  kmeans_result found_;
};

class em_method final : public method {
 public:
  em_method(const arguments& given, const record_set_options& records)
      : options_(clustering_options<mixture_options>(given, records)) {
    refuse_options(given, {"components", "starts"});
    options_.regularization = given.number("regularization").value_or(options_.regularization);
  }

  facts run(table_view points) override {
    found_ = gaussian_mixture(points, options_);
    return with_convergence(
        {{"clusters", options_.clusters}, {"log_likelihood", found_.log_likelihood}},
        found_.iterations, found_.converged);
  }
  void verify(table_view points) const override { verify_mixture(points, found_); }
  void write_points(output_file& out) const override { write_labels(out, found_.label); }

  void write_model(output_file& out, const std::vector<std::string>& columns) const override {
    const mixture_model& model = found_.model;
    write_heading(out, "cluster,weight,part", columns);
    for (std::size_t c = 0; c < options_.clusters; ++c) {
      out.print("{},{},mean", c, model.weights[c]);
      end_with_row(out, model.means, c, columns.size());
      for (std::size_t i = 0; i < columns.size(); ++i) {
        out.print("{},{},covariance", c, model.weights[c]);
        end_with_row(out, model.covariances, c * columns.size() + i, columns.size());
      }
    }
  }

 private:
  mixture_options options_;
  mixture_result found_;
};

class pca_method final : public method {
 public:
  pca_method(const arguments& given, const record_set_options& records)
      : options_{given.count("components"), given.has("output"), records} {
    refuse_options(given, {"clusters", "iterations", "tolerance", "starts", "regularization"});
  }

  facts run(table_view points) override {
    found_ = pca(points, options_);
    facts variances;
    for (const double variance : found_.variances) {
      variances.emplace_back(fmt::format("pc{}", variances.size() + 1), variance);
    }
    const double kept = std::accumulate(found_.variances.begin(), found_.variances.end(), 0.0);
    return {{"components", std::uint64_t{variances.size()}},
            {"explained", kept < found_.total_variance ? kept / found_.total_variance : 1},
            {"variances", variances}};
  }
  void verify(table_view points) const override { verify_pca(points, found_); }

  void write_points(output_file& out) const override {
    const std::size_t count = found_.variances.size();
    out.write("row");
    for (std::size_t c = 1; c <= count; ++c) out.print(",pc{}", c);
    out.write("\n");
    const std::vector<float> scores = found_.scores.to_host();
    for (std::size_t row = 0; row < scores.size() / count; ++row) {
      out.print("{}", row + 1);
      end_with_row(out, scores, row, count);
    }
  }

  void write_model(output_file& out, const std::vector<std::string>& columns) const override {
    write_heading(out, "part,variance", columns);
    out.print("mean,{}", found_.total_variance);
    end_with_row(out, found_.mean, 0, columns.size());
    for (std::size_t c = 0; c < found_.variances.size(); ++c) {
      out.print("pc{},{}", c + 1, found_.variances[c]);
      end_with_row(out, found_.components, c, columns.size());
    }
  }

 private:
  pca_options options_;
  pca_result found_;
};

std::unique_ptr<method> make_method(const arguments& given, const record_set_options& records) {
  const std::string& name = given.operands[0];
  if (name == "kmeans") return std::make_unique<kmeans_method>(given, records);
  if (name == "em") return std::make_unique<em_method>(given, records);
  if (name == "pca") return std::make_unique<pca_method>(given, records);
  throw bad_option(fmt::format("METHOD is kmeans, em or pca, not '{}'", name));
}

// Returns the one that goes to standard output, if either does.
std::optional<std::string> check_outputs(const arguments& given) {
  std::vector<std::filesystem::path> taken;
  if (given.operands[1] != "-") taken.push_back(std::filesystem::absolute(given.operands[1]));
  std::optional<std::string> shown;
  for (const std::string_view name : {"output", "model"}) {
    const std::optional<std::string> file = given.text(name);
    if (!file) continue;
    check_output(given, *file);
    const std::filesystem::path path = std::filesystem::absolute(*file).lexically_normal();
    for (const std::filesystem::path& other : taken) {
      std::error_code absent;
      if (path == other || std::filesystem::equivalent(path, other, absent)) {
        throw bad_option(fmt::format("--{} would write over {}", name, *file));
      }
    }
    taken.push_back(path);
    if (is_standard_output(*file)) shown = file;
  }
  return shown;
}

table_data read_points(const arguments& given) {
  given.refuse_together("header", "no_header");
  table_options options{.columns = given.list("columns"),
                        .separator = separator_from(given),
                        .progress = show_progress()};
  if (given.has("header") || given.has("no_header")) options.header = given.has("header");
  return read_table(given.operands[1], options);
}

void write_outputs(const arguments& given, const method& job, const table_data& table) {
  std::optional<output_file> points;
  std::optional<output_file> model;
  if (const auto file = given.text("output")) {
    job.write_points(points.emplace(*file));
    points->finish();
  }
  if (const auto file = given.text("model")) {
    job.write_model(model.emplace(*file), table.names);
    model->commit();
  }
  if (points) points->commit();
}

void run_mine(const arguments& given, graph_backend& /*backend*/) {
  const graph_options machine = graph_options_from(given);
  const auto job = make_method(given, {machine.device, machine.max_memory});
  const std::optional<std::string> shown = check_outputs(given);

  stopwatch clock;
  const table_data table = read_points(given);
  print_notices(table.notices);
  clock.lap("read");
  facts all{{"points", std::uint64_t{table.values.size() / table.names.size()}},
            {"columns", std::uint64_t{table.names.size()}},
            {"device", machine.device.name()}};
  append(all, with_progress(given.operands[0], [&] { return job->run(table.view()); }));
  clock.lap(given.operands[0]);
  if (given.has("verify")) {
    job->verify(table.view());
    clock.lap("verify");
    all.emplace_back("verified", true);
  }
  if (given.has("output") || given.has("model")) {
    write_outputs(given, *job, table);
    clock.lap("write");
  }
  all.push_back(clock.times());
  print_result(given, all, shown);
}

}  // namespace

command mine_command() {
  const option_group own{
      "Mining",
      {{"clusters", "K", "For kmeans and em: how many"},
       {"iterations", "N", "Stop after N iterations (default: 300 for kmeans, 100 for em)"},
       {"tolerance", "T", "Stop at a change this small (default: 1e-4 for kmeans, 1e-3 for em)"},
       {"starts", "N", "For kmeans: try N seedings, and keep the best", kmeans_options().starts},
       {"regularization", "R", "For em: added to every variance", mixture_options().regularization},
       {"components", "N", "For pca: how many to keep (default: all)"},
       {"model", "FILE", "Write the centres, the Gaussians or the components as a CSV file"}}};
  const option_group reading{
      "Reading",
      {{"columns", "LIST", "The columns to use, by name or by number from 1 (default: all)"},
       {"separator", "CHAR", "What is between the columns: a character, tab or space"},
       {"header", "", "The first row names the columns (default: if it has no number)"},
       {"no_header", "", "The first row is a point"}}};
  return {.name = "mine",
          .operands = {"METHOD", "TABLE"},
          .summary = "Cluster a table of numbers, or find its principal components",
          .description =
              "Reads a CSV file with a point in each row. METHOD is one of:\n"
              "  kmeans  K centres that the points lie close to\n"
              "  em      a mixture of K Gaussians, for clusters of unequal size and shape\n"
              "  pca     the directions in which the points vary most\n",
          .examples =
              "  vespid mine kmeans points.csv --clusters 8 -o labels.csv --model centres.csv\n"
              "  vespid mine pca iris.csv --columns 1,2,3,4 --components 2 -o plane.csv\n",
          .groups =
              {own, reading,
               reworded(result_options(), "o,output",
                        "Write a CSV file with each row's cluster or scores; - is standard output"),
               reworded(machine_options(), "max_memory",
                        "Stream the table through the device in pieces of this size, such as 8G")},
          .run = run_mine};
}

}  // namespace vespid::app
