// Files, their labels, and generators.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/variant.h>

#include <algorithm>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/detail/tables/record_parser.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>
#include <vespid/datasets/detail/tables/typed_table.hpp>
#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/datasets/detail/time_range.hpp>
#include <vespid/datasets/event_data.hpp>
#include <vespid/datasets/generate.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/datasets/read_table.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/graph/detail/unit_check.hpp>

#include "bindings.hpp"
#include "times.hpp"

namespace vespid::python {
namespace {

using std::filesystem::path;
using text_list = nb::typed<nb::list, nb::str>;

text_list decode_all(const std::vector<std::string>& texts) {
  text_list decoded;
  for (const std::string& text : texts) decoded.append(decode(text));
  return decoded;
}

// The times are the last. An array does not say whether it has a sign, but its spec does.
std::vector<std::pair<column_spec, array>> columns_of(const graph_data& data) {
  std::vector<std::pair<column_spec, array>> columns;
  const auto add = [&](const edge_column& column) {
    std::visit([&](const auto& values) { columns.emplace_back(column.spec, values); },
               column.values);
  };
  std::ranges::for_each(data.columns, add);
  if (detail::has_times(data)) add(data.times);
  return columns;
}

void bind_read_options(nb::module_& module) {
  nb::class_<read_options>(module, "ReadOptions")
      .def("__init__",
           [](read_options* self) { new (self) read_options{.progress = check_signals}; })
      .def("set_format",
           [](read_options& self, const std::string& name) { self.format = format_named(name); })
      .def("set_columns", [](read_options& self,
                             const std::vector<std::string>& items) { self.set_columns(items); })
      .def("set_column_type",
           [](read_options& self, const column_spec& spec) {
             self.column_types[spec.name] = spec.type;
           })
      .def_prop_ro("has_roles",
                   [](const read_options& self) {
                     return !self.columns.empty() || !self.named_columns.empty();
                   })
      .def("for_another_file", &read_options::for_another_file)
      .def_rw("directed", &read_options::directed)
      .def_rw("separator", &read_options::separator)
      .def_rw("unweighted", &read_options::unweighted)
      .def_rw("drop_loops", &read_options::drop_loops)
      .def_rw("max_isolated", &read_options::max_isolated)
      .def_rw("device", &read_options::device)
      .def_rw("member", &read_options::member)
      .def_rw("keep", &read_options::keep)
      .def_rw("header", &read_options::header)
      .def_rw("bipartite", &read_options::bipartite)
      .def_rw("duplicates", &read_options::duplicates)
      .def_rw("start", &read_options::from)
      .def_rw("end", &read_options::to)
      .def_rw("time_unit", &read_options::time_unit)
      .def_rw("time_format", &read_options::time_format);
}

// The vertices at `positions` have the values, and all others have none.
vertex_attribute spread(const column_spec& spec, const array& values, const array& positions,
                        vertex_id vertices) {
  vertex_attribute attribute{edge_column::empty_of(spec), std::vector<bool>(vertices, true)};
  const auto places = positions.to_vector<std::int64_t>();
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        const std::vector<T> given = values.to_vector<T>();
        all.resize(vertices);
        for (std::size_t i = 0; i < places.size(); ++i) {
          all.at(places[i]) = given.at(i);
          attribute.missing[places[i]] = false;
        }
      },
      attribute.values.values);
  return attribute;
}

void bind_files(nb::module_& module) {
  nb::class_<graph_data>(module, "GraphData")
      .def_prop_ro("notices", [](const graph_data& data) { return worded(data.notices); })
      .def_prop_ro("weighted",
                   [](const graph_data& data) { return data.edges.weights.index() > 0; })
      .def_prop_ro("directed", [](const graph_data& data) { return data.edges.directed; })
      .def("columns", &columns_of)
      .def("labels", [](const graph_data& data) { return data.labels; })
      .def("records",
           [](const graph_data& data) {
             return std::tuple(array(data.edges.sources), array(data.edges.targets),
                               array::if_any(data.edges.weights));
           })
      .def(
          "merged", [](const graph_data& data) { return merge_repeats(data).data; }, without_gil)
      .def("build", &build_graph, without_gil)
      .def(
          "build_events",
          [](const graph_data& data, std::optional<time_length> window,
             std::optional<on_duplicate> duplicates, const graph_options& options) {
            return build_events(data,
                                {.window = window, .duplicates = duplicates, .graph = options});
          },
          "window"_a.none(), "duplicates"_a.none(), "options"_a, without_gil);

  module.def("read_events", &read_events, without_gil);
  module.def("export_events", [](const event_graph& g, vertex_labels labels) {
    const nb::gil_scoped_release release;
    return export_events(g, std::move(labels));
  });
  module.def("read_graph", &read_graph, without_gil);
  module.def("export_graph", [](const graph& g, vertex_labels labels) {
    const nb::gil_scoped_release release;
    return export_graph(g, std::move(labels));
  });
  module.def(
      "write_graph",
      [](const path& file, const graph_data& data, const std::optional<std::string>& format,
         const std::vector<std::tuple<column_spec, array, array>>& attributes) {
        std::vector<message> notices;
        {
          const nb::gil_scoped_release release;
          write_options options;
          if (format) options.format = format_named(*format);
          for (const auto& [spec, values, positions] : attributes) {
            options.vertex_attributes.push_back(
                spread(spec, values, positions, data.labels.size()));
          }
          notices = write_graph(file, data, options);
        }
        return worded(notices);
      },
      "file"_a, "data"_a, "format"_a.none(), "attributes"_a);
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
            worded(table.notices));
      },
      "file"_a, "columns"_a, "header"_a.none(), "separator"_a.none());
}

// The columns' places by role and by kept name, the direction, and the notices.
auto layout_for(const path& name, std::vector<std::string> column_names,
                std::vector<std::vector<std::string>> first_rows, const read_options& options) {
  const auto [layout, notices] =
      detail::find_typed_layout({name, std::move(column_names), std::move(first_rows)}, options);
  nb::typed<nb::dict, nb::str, nb::int_> roles;
  nb::typed<nb::dict, nb::str, nb::int_> kept;
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    if (layout.columns[i] != column_role::skip) roles[decode(role_name(layout.columns[i]))] = i;
  }
  if (layout.direction_column) roles["direction"] = *layout.direction_column;
  for (const detail::kept_column& column : layout.kept) kept[decode(column.name)] = column.column;
  return std::tuple(roles, kept, layout.directed, worded(notices));
}

// For tables that PyArrow reads and writes.
void bind_typed_tables(nb::module_& module) {
  module.attr("deciding_rows") = detail::deciding_rows;
  module.def("find_layout", &layout_for);
  module.def("time_range", [](const column_spec& times, const read_options& options) {
    const detail::time_range range(options, detail::time_scale::of(times, options));
    return std::pair(as_number(range.from), as_number(range.to));
  });
  module.def("require_seconds", [](const std::string& name, double earliest, double latest) {
    detail::unit_check(name).check(earliest, latest);
  });
  module.def("sign_inserts", [](const path& name, const std::string& sign) {
    const detail::text_origin origin{.name = name};
    return detail::kind_from({"", 0, origin}, sign) == update_kind::insert;
  });
  module.def("write_file", [](const path& file, const nb::bytes& contents) {
    const std::string_view bytes(contents.c_str(), contents.size());
    const nb::gil_scoped_release release;
    output_file out(file);
    out.write(bytes);
    out.commit();
  });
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

}  // namespace

void bind_datasets(nb::module_& module) {
  bind_read_options(module);
  bind_files(module);
  bind_typed_tables(module);
  bind_generators(module);
}

}  // namespace vespid::python
