// Files, their labels, generators and replay.

#include <nanobind/stl/filesystem.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include <vespid/datasets/generate.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/datasets/read_table.hpp>
#include <vespid/datasets/write_graph.hpp>

#include "bindings.hpp"
#include "player.hpp"

namespace vespid::python {
namespace {

using text_list = nb::typed<nb::list, nb::str>;

text_list decode_all(const std::vector<std::string>& texts) {
  text_list decoded;
  for (const std::string& text : texts) decoded.append(decode(text));
  return decoded;
}

std::string_view text_of(const nb::bytes& label) { return {label.c_str(), label.size()}; }

// Nothing if a label is not an integer of 64 bits.
std::optional<array> numbers_of(const vertex_labels& labels, const array& ids) {
  std::vector<std::int64_t> numbers;
  numbers.reserve(ids.size());
  for (const vertex_id v : ids.to_vector<vertex_id>()) {
    const std::string text = labels[v];
    const auto read =
        std::from_chars(text.data(), text.data() + text.size(), numbers.emplace_back());
    if (read.ec != std::errc()) return std::nullopt;
  }
  return numbers;
}

// These keep the GIL: it is what lets a graph and its snapshots share their labels.
void bind_labels(nb::module_& module) {
  nb::class_<vertex_labels>(module, "Labels")
      .def(nb::init<std::uint32_t, vertex_id>())
      .def("__len__", &vertex_labels::size)
      .def_prop_ro("numeric", &vertex_labels::numeric)
      .def("numbers", &numbers_of)
      .def("texts",
           [](const vertex_labels& labels, const array& ids) {
             text_list texts;
             for (const vertex_id v : ids.to_vector<vertex_id>()) texts.append(decode(labels[v]));
             return texts;
           })
      .def("find",
           [](const vertex_labels& labels, const nb::bytes& label) {
             return labels.find(text_of(label)).value_or(absent_vertex);
           })
      .def("add", [](vertex_labels& labels, const nb::bytes& label) {
        return labels.add(text_of(label));
      });
}

auto column_widths(const graph_data& data) {
  std::vector<std::pair<std::string, std::size_t>> widths;
  widths.reserve(data.columns.size());
  for (const auto& [name, values] : data.columns) {
    widths.emplace_back(name, values.index() == 0 ? 4 : 8);
  }
  return widths;
}

// A graph keeps no times, but it can keep a column of them.
void times_to_column(graph_data& data) {
  if (data.times.empty()) return;
  std::vector<std::uint64_t> bits(data.times.size());
  std::ranges::transform(data.times, bits.begin(),
                         [](double time) { return std::bit_cast<std::uint64_t>(time); });
  data.columns.push_back({.name = "time", .values = std::move(bits)});
  data.times = {};
}

void column_to_times(graph_data& data) {
  const auto column = std::ranges::find(data.columns, "time", &edge_column::name);
  if (column == data.columns.end()) return;
  for (const std::uint64_t bits : std::get<std::vector<std::uint64_t>>(column->values)) {
    data.times.push_back(std::bit_cast<double>(bits));
  }
  data.columns.erase(column);
}

void make_read_options(read_options* self, const std::optional<std::string>& format,
                       std::optional<bool> directed, std::vector<column_role> columns,
                       std::optional<char> separator, bool unweighted, bool drop_loops,
                       std::optional<std::uint64_t> max_isolated) {
  new (self) read_options{.format = format ? std::optional(format_named(*format)) : std::nullopt,
                          .directed = directed,
                          .columns = std::move(columns),
                          .separator = separator,
                          .unweighted = unweighted,
                          .drop_loops = drop_loops,
                          .max_isolated = max_isolated.value_or(read_options().max_isolated),
                          .progress = check_signals};
}

void bind_files(nb::module_& module) {
  nb::enum_<column_role>(module, "ColumnRole")
      .value("source", column_role::source)
      .value("target", column_role::target)
      .value("weight", column_role::weight)
      .value("time", column_role::time)
      .value("skip", column_role::skip)
      .value("sign", column_role::sign);
  nb::class_<read_options>(module, "ReadOptions")
      .def("__init__", &make_read_options, "format"_a.none(), "directed"_a.none(), "columns"_a,
           "separator"_a.none(), "unweighted"_a, "drop_loops"_a, "max_isolated"_a.none());

  nb::class_<graph_data>(module, "GraphData")
      .def_prop_ro("notices", [](const graph_data& data) { return decode_all(data.notices); })
      .def_prop_ro("weighted",
                   [](const graph_data& data) { return data.edges.weights.index() > 0; })
      .def_prop_ro("columns", &column_widths)
      .def("labels", [](const graph_data& data) { return data.labels; })
      .def("records",
           [](const graph_data& data) {
             return std::tuple(array(data.edges.sources), array(data.edges.targets),
                               array::if_any(data.edges.weights), array(data.times));
           })
      .def("times_to_column", &times_to_column, without_gil)
      .def("column_to_times", &column_to_times, without_gil)
      .def("build", &build_graph, without_gil);

  module.def("read_graph", &read_graph, without_gil);
  module.def("export_graph", [](const graph& g, vertex_labels labels) {
    const nb::gil_scoped_release release;
    return export_graph(g, std::move(labels));
  });
  module.def(
      "write_graph",
      [](const path& file, const graph_data& data, const std::optional<std::string>& format) {
        std::vector<std::string> notices;
        {
          const nb::gil_scoped_release release;
          notices = write_graph(
              file, data, {.format = format ? std::optional(format_named(*format)) : std::nullopt});
        }
        return decode_all(notices);
      },
      "file"_a, "data"_a, "format"_a.none());
  module.def(
      "read_table",
      [](const path& file, std::vector<std::string> columns, std::optional<bool> header,
         std::optional<char> separator) {
        table_data table;
        {
          const nb::gil_scoped_release release;
          table = read_table(file, {std::move(columns), header, separator, check_signals});
        }
        return std::tuple(
            decode_all(table.names),
            array(std::move(table.values)).seen_as(element::float32, table.names.size()),
            decode_all(table.notices));
      },
      "file"_a, "columns"_a, "header"_a.none(), "separator"_a.none());
}

void bind_generators(nb::module_& module) {
  nb::enum_<graph_kind>(module, "GraphKind")
      .value("kron", graph_kind::kron)
      .value("urand", graph_kind::urand)
      .value("road", graph_kind::road);
  module.def(
      "generate_pairs",
      [](graph_kind kind, int scale, std::uint64_t seed, bool weighted, device where) {
        auto [sources, targets, weights] = generate_pairs(kind, {scale, seed, weighted}, where);
        return std::tuple(array(std::move(sources)), array(std::move(targets)),
                          array::if_any(std::move(weights)));
      },
      without_gil);
}

void bind_replay(nb::module_& module) {
  nb::class_<replay_step>(module, "Step")
      .def_prop_ro("number", [](const replay_step& step) { return step.batch.number; })
      .def_prop_ro("end", [](const replay_step& step) { return step.batch.end_of_step; })
      .def_prop_ro("changes", [](const replay_step& step) { return step.made; })
      .def_prop_ro("read_time", [](const replay_step& step) { return step.wait_time.count(); })
      .def_prop_ro("update_time", [](const replay_step& step) { return step.update_time.count(); })
      .def_ro("idle", &replay_step::idle);
  nb::class_<player>(module, "Replay")
      .def(nb::init<const path&, const read_options&, std::size_t, std::optional<double>,
                    std::optional<double>, const graph_options&, const std::optional<path>&,
                    std::optional<double>, bool, const graph_data*>(),
           "stream"_a, "reading"_a, "size"_a, "step"_a.none(), "window"_a.none(), "building"_a,
           "checkpoint"_a.none(), "interval"_a.none(), "resume"_a, "start"_a.none(), without_gil)
      .def("next", &player::next, without_gil)
      .def(
          "save", [](player& self) { self.run.save(); }, without_gil)
      .def_rw("note", &player::note)
      .def_prop_ro("graph", [](const player& self) -> const graph& { return self.run.current(); })
      .def_prop_ro("resumed", [](const player& self) { return self.run.resumed(); })
      .def_prop_ro("has_unread_columns",
                   [](const player& self) { return self.run.has_unread_columns(); })
      .def_prop_ro("notices", [](const player& self) { return decode_all(self.run.notices()); })
      .def_prop_ro("totals",
                   [](const player& self) {
                     const replay_totals totals = self.run.totals();
                     return std::tuple(totals.batches, totals.updates, totals.late_records);
                   })
      // The replay's own labels grow without the GIL, so Python reads a copy that it keeps up.
      .def("labels", [](const player& self) { return self.run.labels(); })
      .def("extend", [](const player& self, vertex_labels& copy) {
        const vertex_labels& labels = self.run.labels();
        for (vertex_id v = copy.size(); v < labels.size(); ++v) copy.add(labels[v]);
      });
}

}  // namespace

void bind_datasets(nb::module_& module) {
  bind_labels(module);
  bind_files(module);
  bind_generators(module);
  bind_replay(module);
}

}  // namespace vespid::python
