#include <algorithm>

#include "commands.hpp"
#include "support/plain_graph.hpp"
#include "support/settings.hpp"

namespace vespid::app {
namespace {

std::string weights_name(weight_type type) {
  if (type == weight_type::none) return "none";
  return type == weight_type::float32 ? "float32" : "float64";
}

facts types_of(const std::vector<column_spec>& columns) {
  facts types;
  for (const column_spec& column : columns) {
    types.emplace_back(column.name, std::string(type_name(column.type)));
  }
  return types;
}

class info_analysis final : public analysis {
 public:
  [[nodiscard]] std::string_view name() const override { return "info"; }

  void survey(const graph_data& data) override {
    format_ = data.format;
    survey_ = home().survey(data);
  }

  void run(const graph& g) override { degrees_ = home().degrees(g); }

  facts summarize(const graph& g, const vertex_labels& /*labels*/) override {
    facts all{{"format", std::string(format_name(format_))},
              {"weights", weights_name(g.weights())},
              {"loops", home().counts(g).loops},
              {"isolated", survey_.isolated}};
    if (const auto& times = survey_.times) {
      append(all,
             {{"first_time", time_value(times->first)}, {"last_time", time_value(times->second)}});
    }
    if (!g.columns().empty()) all.emplace_back("columns", types_of(g.columns()));
    all.emplace_back("max_degree", degrees_.empty() ? 0 : std::ranges::max(degrees_));
    all.emplace_back("memory_bytes", home().counts(g).memory_bytes);
    return all;
  }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    const auto degree = [](const auto& list) { return list.size(); };
    confirm(std::ranges::equal(degrees_, arcs_of(edges), {}, {}, degree), "degrees");
  }
  [[nodiscard]] std::string_view column_name() const override { return "degree"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& /*labels*/) const override {
    return std::to_string(degrees_[v]);
  }

 private:
  file_format format_{};
  file_survey survey_;
  std::vector<std::uint32_t> degrees_;
};

}  // namespace

command info_command() {
  return {
      .name = "info",
      .operands = {"FILE"},
      .summary = "Say how a file is read, and what its graph is like",
      .description =
          "Reads a graph, and prints its format, size and kind. Try it first on a new file: the\n"
          "notices say what was merged or left unread. -o writes each vertex's degree.\n",
      .examples =
          "  vespid info wiki-Vote.txt.gz\n"
          "  vespid info calls.csv --columns time,src,dst --directed\n",
      .groups = {reading_options(), result_options(), machine_options()},
      .run = [](const arguments& given) {
        analyse_file(given, std::make_unique<info_analysis>());
      }};
}

}  // namespace vespid::app
