// The incremental objects. Their results are copied, since the next update changes them.

#include <vespid/vespid.hpp>

#include "bindings.hpp"
#include "results.hpp"

namespace vespid::python {
namespace {

std::span<const vertex_id> for_library(const array& ids) { return ids.ids(); }
const auto& for_library(const auto& options) { return options; }

template <class Live, class... Arguments, class Fields>
void bind_live(nb::module_& module, const char* name, Fields fields) {
  nb::class_<Live> live(module, name);
  live.def(
          "__init__",
          [](Live* self, const graph& g, const Arguments&... arguments) {
            new (self) Live(g, for_library(arguments)...);
          },
          nb::keep_alive<1, 2>(), as_algorithm)
      .def(
          "update", [](Live& self, const changes& made) { self.update(made); }, without_gil)
      .def(
          "result", [fields](const Live& self) { return fields(self.result()); }, without_gil)
      .def(
          "changed",
          [](const Live& self) {
            const auto& rows = self.changed();
            return std::tuple(array(rows.vertex), array(rows.old_value), array(rows.new_value));
          },
          without_gil)
      .def_prop_ro("recomputed", [](const Live& self) { return self.recomputed(); });
  if constexpr (requires(const Live& self) { self.save(); })
    live.def("save", &Live::save, without_gil);
  if constexpr (requires(const Live& self) { self.history(); }) {
    live.def("history", [](const Live& self) { return history_rows(self.history()); }, without_gil);
  }
  if constexpr (requires(const Live& self) { self.ids(); }) {
    live.def("ids", [](const Live& self) { return array(self.ids()); }, without_gil);
  }
}

}  // namespace

void bind_incremental(nb::module_& module) {
  nb::class_<saved_state>(module, "SavedState")
      .def("__init__",
           [](saved_state* self, const nb::bytes& bytes) {
             new (self) saved_state{{bytes.c_str(), bytes.size()}};
           })
      .def_prop_ro("bytes", [](const saved_state& self) {
        return nb::bytes(self.bytes.data(), self.bytes.size());
      });
  namespace live = incremental;
  nb::class_<shortest_paths_options>(module, "PathOptions").def(nb::init<bool>());
  bind_live<live::bfs, array, bfs_options>(module, "LiveBfs", bfs_fields);
  bind_live<live::shortest_paths, array, shortest_paths_options>(module, "LivePaths", path_fields);
  bind_live<live::components, saved_state>(module, "LiveComponents", component_fields);
  bind_live<live::pagerank, rank_settings, saved_state>(module, "LivePageRank", rank_fields);
  bind_live<live::triangles>(module, "LiveTriangles", triangle_fields);
  bind_live<live::cores>(module, "LiveCores", core_fields);
  bind_live<live::communities, leiden_options, saved_state>(module, "LiveCommunities",
                                                            community_fields);
}

}  // namespace vespid::python
