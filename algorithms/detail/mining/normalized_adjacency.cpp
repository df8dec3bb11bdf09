// A thread computes one entry of a product, so a vertex's threads read its neighbours' rows
// together. A long list's slices after its first are summed beforehand, as in ordered_loop.hpp, so
// every sum has a fixed order.
#include <vespid/algorithms/detail/mining/normalized_adjacency.hpp>

#include <cmath>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/parallel/detail/ordered_loop.hpp>
#include <vespid/parallel/generalized_reduce.hpp>

namespace vespid::detail::mining {
inline namespace VESPID_BACKEND {

/// Dividing by the greatest weight keeps sums finite. With the unit 0, every weight is 1.
struct in_units {
  double unit;

  VESPID_DEVICE double operator()(double weight) const { return unit > 0 ? weight / unit : 1; }
};

struct dot_step {
  struct finding {
    std::uint32_t row;
  };

  const double* other;

  [[nodiscard]] VESPID_DEVICE finding examine(record<double> /*x*/) const { return {0}; }
  [[nodiscard]] VESPID_DEVICE double value(record<double> x, finding /*found*/,
                                           std::uint32_t pair) const {
    return x[pair / x.size] * other[x.index * x.size + pair % x.size];
  }
};

class device_adjacency final : public normalized_adjacency {
 public:
  static constexpr std::uint32_t slice_length = 512;

  /// Sums over the arcs of weight * scale[target] * x[target]. Without x, sums the weights.
  struct arc_sums {
    graph_ref graph;
    double unit;  ///< Weights are divided by this, so that no sum overflows. 0 ignores them.
    const double* scale;
    const double* x;
    std::uint32_t width;

    [[nodiscard]] VESPID_DEVICE double of_slice(vertex_id v, std::size_t slice,
                                                std::size_t column) const {
      const slot_id first = graph.first_slot(v);
      const slot_id end =
          first + minimum{}(std::size_t{graph.degree(v)}, (slice + 1) * slice_length);
      double sum = 0;
      for (slot_id slot = first + slice * slice_length; slot < end; ++slot) {
        const vertex_id target = graph.target(slot);
        const double weight = (unit > 0 ? graph.weight(slot) / unit : 1) * (target == v ? 2 : 1);
        sum += x == nullptr ? weight
                            : weight * scale[target] * x[std::size_t{target} * width + column];
      }
      return sum;
    }
  };

  device_adjacency(const graph& g, bool use_weights)
      : lists_(g, arc_direction::both, false), graph_(g.ref()) {
    const graph_ref graph = g.ref();
    if (use_weights && graph.weights() != weight_type::none) {
      unit_ = maximum{}(greatest_weight(graph, "clustering"), std::numeric_limits<double>::min());
    }
    if (graph.directed()) {
      sums_ = sum_opposite_arcs(graph, lists_.ref(), in_units{unit_});
      graph_ = lists_.with_weights(sums_.data());
      unit_ = 1;
    }
    find_scales();
  }

  void find_scales() {
    const graph_ref graph = graph_;
    later_slices_ = make_slice_table(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
      return std::size_t{(maximum{}(graph.degree(static_cast<vertex_id>(v)), 1U) - 1) /
                         slice_length};
    });

    scale_ = make_array<double>(graph.id_bound());
    double* const scale = scale_.data();
    sum_arcs({graph, unit_, nullptr, nullptr, 1}, {}, scale);
    for_each(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
      scale[v] = scale[v] > 0 ? 1 / std::sqrt(scale[v]) : 0;
    });
    find_members();
  }

  void find_members() {
    const double* const scale = scale_.data();
    members_ = select<vertex_id>(
        scale_.size(), [=] VESPID_DEVICE(std::size_t v) { return scale[v] > 0; },
        [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  }

  void sum_arcs(const arc_sums& sums, recurrence factors, double* y) const {
    const std::uint32_t width = sums.width;
    const slice_table_ref slices = later_slices_.ref();
    const auto later_sums = tabulate<double>(slices.size * width, [=] VESPID_DEVICE(std::size_t i) {
      const auto [v, index] = slices.place_of(i / width);
      return sums.of_slice(static_cast<vertex_id>(v), index + 1, i % width);
    });
    const double* const later = later_sums.data();
    for_each(std::size_t{graph_.id_bound()} * width, [=] VESPID_DEVICE(std::size_t i) {
      const auto v = static_cast<vertex_id>(i / width);
      const std::size_t column = i % width;
      double sum = sums.of_slice(v, 0, column);
      if (slices.size > 0) {
        const auto sum_of = [&](std::size_t slice) { return later[slice * width + column]; };
        sum = slices.fold(v, 0, 1, sum, sum_of, std::plus<>{});
      }
      if (sums.x != nullptr) sum = factors.product * sums.scale[v] * sum + factors.same * sums.x[i];
      y[i] = factors.kept == 0 ? sum : sum + factors.kept * y[i];
    });
  }

  [[nodiscard]] const device_array<vertex_id>& members() const override { return members_; }

  [[nodiscard]] device_array<vertex_id> components() const override {
    auto parent = tabulate<vertex_id>(
        scale_.size(), [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
    const union_find sets{parent.data()};
    const vertex_id* const member = members_.data();
    for_each(members_.size(), [=, graph = graph_, unit = unit_] VESPID_DEVICE(std::size_t i) {
      const vertex_id v = member[i];
      const slot_id end = graph.first_slot(v) + graph.degree(v);
      for (slot_id slot = graph.first_slot(v); slot < end; ++slot) {
        const vertex_id target = graph.target(slot);
        if (target < v && (unit == 0 || graph.weight(slot) / unit > 0)) sets.join(v, target);
      }
    });
    return tabulate<vertex_id>(
        members_.size(), [=] VESPID_DEVICE(std::size_t i) { return sets.root_of(member[i]); });
  }

  void leave_out(std::span<const vertex_id> vertices) override {
    const device_array<vertex_id> stored(this_device(), vertices);
    for_each(stored.size(), [vertex = stored.data(), scale = scale_.data()]
             VESPID_DEVICE(std::size_t i) { scale[vertex[i]] = 0; });
    find_members();
  }

  [[nodiscard]] vector_block random(std::uint32_t width, std::uint64_t seed) const override {
    const double* const scale = scale_.data();
    const auto entry = [=] VESPID_DEVICE(std::size_t i) {
      return scale[i / width] > 0 ? static_cast<double>(mix(mix(seed) + i)) * 0x1p-63 - 1 : 0;
    };
    return {tabulate<double>(scale_.size() * width, entry), width};
  }

  void apply(recurrence factors, const vector_block& x, vector_block& y) const override {
    sum_arcs({graph_, unit_, scale_.data(), x.values.data(), x.width}, factors, y.values.data());
  }

  [[nodiscard]] std::vector<double> dots(const vector_block& x,
                                         const vector_block& y) const override {
    const record_set<double> rows(x.values, x.width, {.device = this_device()});
    const reduction_object<double> pairs{.columns = x.width * x.width};
    return generalized_reduce(rows, pairs, dot_step{y.values.data()}).cells;
  }

  void rotate(std::span<const double> mixes, const vector_block& x,
              vector_block& y) const override {
    const device_array<double> stored(this_device(), mixes);
    for_each(x.values.size(), [mix = stored.data(), in = x.values.data(), out = y.values.data(),
                               width = x.width] VESPID_DEVICE(std::size_t i) {
      const std::size_t column = i % width;
      double sum = 0;
      for (std::uint32_t j = 0; j < width; ++j) sum += in[i - column + j] * mix[column * width + j];
      out[i] = sum;
    });
  }

  void subtract(std::span<const double> values, const vector_block& x,
                vector_block& y) const override {
    const device_array<double> stored(this_device(), values);
    for_each(x.values.size(),
             [value = stored.data(), in = x.values.data(), out = y.values.data(), width = x.width]
             VESPID_DEVICE(std::size_t i) { out[i] -= value[i % width] * in[i]; });
  }

  [[nodiscard]] device_array<float> embed(const vector_block& x,
                                          std::uint32_t columns) const override {
    auto points = make_array<float>(members_.size() * columns);
    for_each(members_.size(), [member = members_.data(), in = x.values.data(), width = x.width,
                               out = points.data(), columns] VESPID_DEVICE(std::size_t i) {
      const double* const row = in + std::size_t{member[i]} * width;
      double squares = 0;
      for (std::uint32_t c = 0; c < columns; ++c) squares += row[c] * row[c];
      const double length = squares > 0 ? std::sqrt(squares) : 1;
      for (std::uint32_t c = 0; c < columns; ++c) {
        out[i * columns + c] = static_cast<float>(row[c] / length);
      }
    });
    return points;
  }

 private:
  arc_lists lists_;
  device_array<double> sums_;  // The weights of `graph_` if the given graph is directed.
  graph_ref graph_;
  double unit_ = 0;
  slice_table later_slices_;    // Every list's slices but its first.
  device_array<double> scale_;  // D^-1/2
  device_array<vertex_id> members_;
};

}  // namespace VESPID_BACKEND

std::unique_ptr<normalized_adjacency> normalize(this_backend /*on*/, const graph& g,
                                                bool use_weights) {
  return std::make_unique<device_adjacency>(g, use_weights);
}

}  // namespace vespid::detail::mining
