// Columns of ids in Arrow's layout: made from Python's own strings and integers, and looked up in
// the id map or in a file's labels.

#include <algorithm>
#include <charconv>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/limits.hpp>
#include <vespid/datasets/detail/text/utf8.hpp>
#include <vespid/datasets/labels.hpp>
#include <vespid/graph/ids/id_map.hpp>
#include <vespid/parallel/error.hpp>

#include "bindings.hpp"
#include "held_ids.hpp"

namespace vespid::python {
namespace {

struct text_packer {
  explicit text_packer(std::size_t count) {
    offsets.reserve(count + 1);
    offsets.push_back(0);
  }

  void add(std::string_view text) {
    bytes.insert(bytes.end(), text.begin(), text.end());
    end_text();
  }
  void end_text() { offsets.push_back(std::ssize(bytes)); }
  held_ids finish() { return {std::move(offsets), std::move(bytes)}; }

  std::vector<std::int64_t> offsets;
  std::vector<char> bytes;
};

nb::object numpy_type(const char* name) { return nb::module_::import_("numpy").attr(name); }

std::optional<held_ids> pack_texts(const nb::list& items) {
  const nb::object numpy_text = numpy_type("str_");
  text_packer packed(items.size());
  for (const nb::handle item : items) {
    if (!PyUnicode_CheckExact(item.ptr()) && !item.type().is(numpy_text)) return std::nullopt;
    Py_ssize_t size = 0;
    const char* const utf8 = PyUnicode_AsUTF8AndSize(item.ptr(), &size);
    if (utf8 == nullptr) {
      if (PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) == 0) throw nb::python_error();
      PyErr_Clear();
      return std::nullopt;
    }
    packed.add({utf8, utf8 + size});
  }
  return packed.finish();
}

std::optional<held_ids> pack_numbers(const nb::list& items) {
  const nb::object numpy_integer = numpy_type("integer");
  std::vector<std::int64_t> numbers;
  numbers.reserve(items.size());
  for (const nb::handle item : items) {
    // NumPy counts a timedelta64 among its integers, but that is no index.
    const bool is_integer = PyLong_CheckExact(item.ptr()) ||
                            (nb::isinstance(item, numpy_integer) && PyIndex_Check(item.ptr()) != 0);
    if (!is_integer) return std::nullopt;
    int overflow = 0;
    numbers.push_back(PyLong_AsLongLongAndOverflow(item.ptr(), &overflow));
    if (numbers.back() == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    if (overflow != 0) return std::nullopt;
  }
  return held_ids{std::move(numbers), std::nullopt};
}

/// Nothing unless the items are all strings that UTF-8 can hold, or all integers of 64 bits. An
/// instance of a subclass, such as an enum's member, would not come back as itself.
std::optional<held_ids> pack_ids(const nb::list& items) {
  return !items.empty() && nb::isinstance<nb::str>(items[0]) ? pack_texts(items)
                                                             : pack_numbers(items);
}

/// From NumPy's strings of fixed width: a row of code points for each, filled up with zeros.
std::optional<held_ids> pack_code_points(const array& matrix) {
  const std::span<const std::uint32_t> points = matrix.as<std::uint32_t>();
  const strided_view& shape = matrix.view();
  text_packer packed(shape.rows);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    auto text = points.subspan(row * shape.columns, shape.columns);
    while (!text.empty() && text.back() == 0) text = text.first(text.size() - 1);
    for (const std::uint32_t point : text) {
      if (!detail::has_utf8(point)) return std::nullopt;
      for (const char byte : detail::utf8_of(point)) packed.bytes.push_back(byte);
    }
    packed.end_text();
  }
  return packed.finish();
}

array on_host(const array& values) {
  return values.where() == device::cpu() ? values : values.copied_to(device::cpu());
}

/// Calls visit(text) on each id of a column, for as long as that returns true, and says whether it
/// always did. A number's text is its shortest form.
template <class Visit>
bool for_all_texts(const held_ids& ids, Visit visit) {
  const array values = on_host(ids.values);
  if (!ids.bytes) {
    return std::ranges::all_of(values.as<std::int64_t>(),
                               [&](std::int64_t id) { return visit(std::to_string(id)); });
  }
  const array held_bytes = on_host(*ids.bytes);
  const std::span<const char> bytes = held_bytes.as<char>();
  const auto visit_between = [&](auto offsets) {
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
      if (offsets[i] < 0 || offsets[i] > offsets[i + 1] || offsets[i + 1] > std::ssize(bytes)) {
        throw invalid_input("the offsets go backwards at id " + std::to_string(i) +
                            ", or overrun the bytes");
      }
      if (!visit({bytes.data() + offsets[i], bytes.data() + offsets[i + 1]})) return false;
    }
    return true;
  };
  return values.type() == element::int32 ? visit_between(values.as<std::int32_t>())
                                         : visit_between(values.as<std::int64_t>());
}

nb::typed<nb::list, nb::str> as_strings(const held_ids& ids) {
  nb::typed<nb::list, nb::str> texts;
  for_all_texts(ids, [&](std::string_view text) {
    texts.append(decode(text));
    return true;
  });
  return texts;
}

/// Takes 7 and "7" for one id, as a file does. Nothing if numbers are asked for, and a text is not
/// an integer of 64 bits in its shortest form.
std::optional<held_ids> as_kind(const held_ids& ids, id_kind kind) {
  if (ids.column().kind() == kind) return ids;
  if (kind == id_kind::text) {
    text_packer packed(ids.column().size());
    for_all_texts(ids, [&](std::string_view text) {
      packed.add(text);
      return true;
    });
    return packed.finish();
  }
  std::vector<std::int64_t> numbers;
  numbers.reserve(ids.column().size());
  const bool are_numbers = for_all_texts(ids, [&](std::string_view text) {
    const char* const end = text.data() + text.size();
    return detail::is_integer(text) &&
           std::from_chars(text.data(), end, numbers.emplace_back()).ec == std::errc();
  });
  return are_numbers ? std::optional(held_ids{std::move(numbers), std::nullopt}) : std::nullopt;
}

/// Whether a file can hold each of the ids.
bool are_labels(const held_ids& ids) {
  return !ids.bytes || for_all_texts(ids, [](std::string_view text) {
    return !text.empty() && text.size() <= detail::longest_label &&
           text.find('\0') == std::string_view::npos;
  });
}

held_ids ids_at(const id_map& map, const array& positions) {
  id_array found = map.ids_at(positions.ids());
  if (found.kind == id_kind::number) return {std::move(found.values), std::nullopt};
  return {std::move(found.values), std::move(found.bytes)};
}

held_ids labels_at(const vertex_labels& labels, const array& positions) {
  text_packer packed(positions.size());
  const array wanted = on_host(positions);
  for (const vertex_id v : wanted.ids()) packed.add(labels[v]);
  return packed.finish();
}

/// The ids must be labels, distinct and new.
void append_labels(vertex_labels& labels, const held_ids& ids) {
  detail::text_list fresh;
  for_all_texts(ids, [&](std::string_view text) {
    fresh.push_back(text);
    return true;
  });
  detail::label_access::append(labels, fresh);
}

// These keep the GIL: it is what lets a graph and its snapshots share their labels.
void bind_labels(nb::module_& module) {
  nb::class_<vertex_labels>(module, "Labels")
      .def(nb::init<std::uint32_t, vertex_id>())
      .def("__len__", &vertex_labels::size)
      .def_prop_ro("numeric", &vertex_labels::numeric)
      .def_prop_ro("listed_numbers", &vertex_labels::numbers)
      .def("set_numbers", &vertex_labels::set_numbers)
      .def("texts_at", &labels_at)
      .def("append", &append_labels)
      .def("find",
           [](const vertex_labels& labels, const nb::bytes& label) {
             return labels.find({label.c_str(), label.size()}).value_or(absent_vertex);
           })
      .def("add", [](vertex_labels& labels, const nb::bytes& label) {
        return labels.add({label.c_str(), label.size()});
      });
}

/// The arrays of a proposal's positions share it.
struct shared_proposal {
  std::shared_ptr<const id_proposal> proposal;
  device where;

  [[nodiscard]] array share(std::span<const vertex_id> part) const {
    return {proposal, where, {.data = part.data(), .rows = part.size()}, false};
  }
};

shared_proposal propose(id_map& map, const held_ids& sources,
                        const std::optional<held_ids>& targets, const std::optional<array>& kinds,
                        bool sort) {
  return {std::make_shared<id_proposal>(map.propose(
              sources.column(), targets ? targets->column() : id_column(),
              span_or_none<update_kind>(kinds), sort ? id_order::sorted : id_order::first_seen)),
          map.device()};
}

}  // namespace

void bind_ids(nb::module_& module) {
  static_assert(id_map::absent == absent_vertex);
  module.attr("max_id_length") = max_id_length;

  nb::enum_<id_kind>(module, "IdKind")
      .value("number", id_kind::number)
      .value("text", id_kind::text);
  nb::class_<held_ids>(module, "IdColumn")
      .def(nb::init<array, std::optional<array>>(), "values"_a, "bytes"_a = nb::none())
      .def("__len__", [](const held_ids& ids) { return ids.column().size(); })
      .def_prop_ro("kind", [](const held_ids& ids) { return ids.column().kind(); })
      .def_prop_ro("values", [](const held_ids& ids) { return ids.values; })
      .def_prop_ro("bytes",
                   [](const held_ids& ids) {
                     return ids.bytes ? std::optional(ids.bytes->seen_as(element::uint8))
                                      : std::nullopt;
                   })
      .def("texts", &as_strings)
      .def("as_kind", &as_kind, without_gil)
      .def("are_labels", &are_labels, without_gil);
  bind_labels(module);
  module.def("pack_ids", &pack_ids,
             nb::sig("def pack_ids(items: list[typing.Any], /) -> IdColumn | None"));
  module.def("pack_code_points", &pack_code_points, without_gil);

  nb::class_<shared_proposal>(module, "IdProposal")
      .def_prop_ro("new_ids", [](const shared_proposal& self) { return self.proposal->new_ids(); })
      .def_prop_ro("sources",
                   [](const shared_proposal& self) { return self.share(self.proposal->sources()); })
      .def_prop_ro("targets", [](const shared_proposal& self) {
        return self.share(self.proposal->targets());
      });

  nb::class_<id_map>(module, "IdMap")
      .def(nb::init<id_kind, device>())
      .def_static(
          "placed",
          [](device where, const held_ids& ids, const array& positions, vertex_id bound,
             const array& free) {
            return id_map::placed(ids.column().kind(), where, ids.column(), positions.ids(), bound,
                                  free.ids());
          },
          without_gil)
      .def("__len__", &id_map::bound)
      .def_prop_ro("size", &id_map::size)
      .def(
          "taken_positions", [](const id_map& map) { return array(map.taken_positions()); },
          without_gil)
      .def_prop_ro("kind", &id_map::kind)
      .def(
          "find",
          [](const id_map& map, const held_ids& ids) { return array(map.find(ids.column())); },
          without_gil)
      .def("ids_at", &ids_at, without_gil)
      .def("propose", &propose, "sources"_a, "targets"_a.none(), "kinds"_a.none(), "sort"_a,
           without_gil)
      .def(
          "commit",
          [](id_map& map, const shared_proposal& planned, vertex_id most) {
            map.commit(*planned.proposal, most);
          },
          without_gil);
}

}  // namespace vespid::python
