// A replay with its trackers, whose records may come from a Python function.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/variant.h>

#include <exception>

#include <vespid/streams/tracked_replay.hpp>

#include "bindings.hpp"
#include "held_ids.hpp"
#include "results.hpp"

namespace vespid::python {
namespace {

using std::filesystem::path;
using seconds = std::chrono::duration<double>;
using encoded_column = std::pair<column_spec, array>;

edge_column on_host(const encoded_column& given) {
  edge_column column = edge_column::empty_of(given.first);
  std::visit([&]<class T>(std::vector<T>& all) { all = given.second.to_vector<T>(); },
             column.values);
  return column;
}

/// Keeps alive what record_columns point at.
struct held_records {
  held_ids sources;
  held_ids targets;
  std::optional<array> weights;
  std::optional<array> kinds;
  std::optional<encoded_column> times;
  std::vector<encoded_column> columns;

  [[nodiscard]] record_columns view() const {
    record_columns rows{sources.column(), targets.column(), span_or_none<double>(weights),
                        span_or_none<update_kind>(kinds)};
    if (times) rows.times = on_host(*times);
    for (const encoded_column& column : columns) rows.columns.push_back(on_host(column));
    return rows;
  }
};

/// Gives records, or True if there are none yet, or False at the end.
using python_feed = std::function<std::variant<bool, held_records>()>;

// NOLINTBEGIN(misc-no-recursion): facts hold facts.
struct to_python {
  nb::object operator()(std::monostate /*nothing*/) const { return nb::none(); }
  nb::object operator()(const auto& number) const { return nb::cast(number); }
  nb::object operator()(const std::string& text) const { return decode(text); }
  nb::dict operator()(const facts& all) const {
    nb::dict named;
    for (const fact& next : all)
      named[next.key.c_str()] = std::visit<nb::object>(*this, next.value);
    return named;
  }
  nb::object operator()(const fact_list& list) const {
    nb::list items;
    for (const facts& next : list) items.append((*this)(next));
    return items;
  }
};
// NOLINTEND(misc-no-recursion)

using python_facts = nb::typed<nb::dict, nb::str, nb::any>;

/// A replay that stops for an exception of Python's, from a signal's handler or from the feed. The
/// exception waits until the replay has saved its checkpoint.
class player {
 public:
  player(const std::variant<path, python_feed>& stream, bool is_live,
         const std::vector<tracker_request>& requests, replay_options options,
         const graph_data* start)
      : run_(source_for(stream, is_live), requests, stoppable(std::move(options)),
             start != nullptr ? std::optional(*start) : std::nullopt) {
    has_started_ = true;
  }

  /// The batch's changes and its line, which is empty if it was idle.
  std::optional<std::pair<changes, python_facts>> next() {
    std::optional<tracked_step> step;
    {
      const nb::gil_scoped_release release;
      step = run_.next();
    }
    if (!step && raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
    if (!step) return std::nullopt;
    return std::pair(step->made, python_facts(to_python()(step->line)));
  }

  tracked_replay& run() { return run_; }

 private:
  stream_source source_for(const std::variant<path, python_feed>& stream, bool is_live) {
    if (const path* file = std::get_if<path>(&stream)) return *file;
    return record_feed{[this, feed = std::get<python_feed>(stream)] { return fetch(feed); },
                       is_live};
  }

  std::optional<record_columns> fetch(const python_feed& feed) {
    const nb::gil_scoped_acquire gil;
    try {
      if (raised_) return record_columns();
      held_ = feed();
    } catch (const nb::python_error&) {
      if (!has_started_) throw;
      raised_ = std::current_exception();
      held_ = true;
    }
    if (const auto* records = std::get_if<held_records>(&held_)) return records->view();
    return std::get<bool>(held_) ? std::optional(record_columns()) : std::nullopt;
  }

  replay_options stoppable(replay_options options) {
    options.should_stop = [this] {
      try {
        if (!raised_) check_signals(0, {});
      } catch (const nb::python_error&) {
        raised_ = std::current_exception();
      }
      return raised_ != nullptr;
    };
    return options;
  }

  bool has_started_ = false;
  std::exception_ptr raised_;
  std::variant<bool, held_records> held_;
  tracked_replay run_;
};

array copy_of(player& self, const result_values& values) {
  const device where = self.run().stream().current().device();
  return std::visit(
      [&]<class T>(std::span<const T> all) { return array(device_array<T>(where, all)); }, values);
}

// Each column's name, its heading, a copy of its values, and whether those are vertices.
auto result_of(player& self, const std::string& tracker) {
  const result_table table = self.run().result(tracker);
  std::vector<std::tuple<std::string, std::string, array, bool>> columns;
  columns.reserve(table.columns.size());
  for (const result_column& column : table.columns) {
    columns.emplace_back(column.name, column.heading, copy_of(self, column.values),
                         column.holds == result_column::meaning::vertex);
  }
  return std::pair(columns, python_facts(to_python()(table.details)));
}

std::optional<seconds> as_seconds(std::optional<time_length> length) {
  return length ? std::optional(seconds(length->in(time_unit::s, time_unit::s))) : std::nullopt;
}

void bind_replay_options(nb::module_& module) {
  nb::class_<held_records>(module, "Records")
      .def(nb::init<held_ids, held_ids, std::optional<array>, std::optional<array>,
                    std::optional<encoded_column>, std::vector<encoded_column>>(),
           "sources"_a, "targets"_a, "weights"_a.none(), "kinds"_a.none(), "times"_a.none(),
           "columns"_a);
  nb::class_<tracker_request>(module, "TrackerRequest")
      .def(nb::init<std::string>())
      .def("set_text",
           [](tracker_request& self, const std::string& name, const nb::bytes& text) {
             self.options.texts[name] = {text.c_str(), text.size()};
           })
      .def("set_for_vertices",
           [](tracker_request& self, const std::string& name, named_options::by_vertex values) {
             self.options.vertex_values[name] = std::move(values);
           })
      .def("takes", [](const tracker_request& self, const std::string& option) {
        return std::ranges::count(tracker_named(self.name).options, option, &option_spec::name) > 0;
      });
  nb::class_<replay_options>(module, "ReplayOptions")
      .def(
          "__init__",
          [](replay_options* self, const read_options& reading, const graph_options& building,
             std::optional<std::size_t> size, std::optional<time_length> step,
             std::optional<time_length> window, std::optional<time_length> max_wait,
             const std::string& position, const std::string& origin, const path& checkpoint,
             std::optional<double> interval, bool resume) {
            new (self) replay_options{.reading = reading,
                                      .batches = {size.value_or(batching_options().size), step,
                                                  window, as_seconds(max_wait), position, origin},
                                      .building = building,
                                      .checkpoint = checkpoint,
                                      .checkpoint_interval = as_seconds(interval),
                                      .resume = resume};
          },
          "reading"_a, "building"_a, "size"_a.none(), "step"_a.none(), "window"_a.none(),
          "max_wait"_a.none(), "position"_a, "origin"_a, "checkpoint"_a, "interval"_a.none(),
          "resume"_a);
}

}  // namespace

void bind_replay(nb::module_& module) {
  bind_replay_options(module);
  module.def("saved_position", [](const path& checkpoint) {
    const std::optional<std::string> position = saved_position(checkpoint);
    return position ? std::optional(decode(*position)) : std::nullopt;
  });
  nb::class_<player>(module, "Replay")
      .def(nb::init<const std::variant<path, python_feed>&, bool,
                    const std::vector<tracker_request>&, replay_options, const graph_data*>(),
           "stream"_a, "is_live"_a, "requests"_a, "options"_a, "start"_a.none(), without_gil)
      .def("next", &player::next)
      .def("result", &result_of)
      .def("changed",
           [](player& self, const std::string& tracker) {
             const changed_table rows = self.run().changed(tracker);
             return std::tuple(copy_of(self, rows.vertex), copy_of(self, rows.old_values),
                               copy_of(self, rows.new_values));
           })
      .def("history",
           [](player& self, const std::string& tracker) {
             const changed_table rows = self.run().changed(tracker);
             if (!rows.history) throw invalid_input("only components and cluster have a history");
             return history_rows(rows.history());
           })
      .def(
          "save", [](player& self) { self.run().save(); }, without_gil)
      .def("take_notices", [](player& self) { return worded(self.run().take_notices()); })
      .def_prop_ro("graph",
                   [](player& self) -> const graph& { return self.run().stream().current(); })
      .def_prop_ro(
          "events", [](player& self) { return self.run().stream().events(); },
          nb::sig("def events(self, /) -> Events | None"))
      .def_prop_ro("renaming_rounds",
                   [](player& self) { return self.run().stream().renamed().first; })
      .def_prop_ro("resumed", [](player& self) { return self.run().stream().resumed(); })
      .def_prop_ro("totals",
                   [](player& self) {
                     const replay_totals totals = self.run().stream().totals();
                     return std::tuple(totals.batches, totals.updates, totals.late_records);
                   })
      // The replay's own labels grow without the GIL, so Python reads a copy that it keeps up.
      .def("labels", [](player& self) { return self.run().stream().labels(); })
      // `known` of this round's renamings are in the copy already. Returns how many are then.
      .def("extend", [](player& self, vertex_labels& copy, std::size_t known) {
        const vertex_labels& labels = self.run().stream().labels();
        const std::span<const vertex_id> renamed = self.run().stream().renamed().second;
        for (const vertex_id v : renamed.subspan(known))
          detail::label_access::rename(copy, v, labels[v]);
        detail::text_list fresh;
        for (vertex_id v = copy.size(); v < labels.size(); ++v) fresh.push_back(labels[v]);
        detail::label_access::append(copy, fresh);
        if (copy.numeric() && !labels.numeric()) copy.set_numbers({});
        return renamed.size();
      });
}

}  // namespace vespid::python
