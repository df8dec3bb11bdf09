// Stands in for graphml.cpp in a build without Expat. Writing GraphML needs no library.

#include <vespid/datasets/detail/formats/formats.hpp>

namespace vespid::detail {

graph_data read_graphml(text_file& file, const read_options& /*options*/) {
  throw error(fmt::format("{}: it is GraphML, and this build has no Expat; export it as GML",
                          file.source().name()));
}

}  // namespace vespid::detail
