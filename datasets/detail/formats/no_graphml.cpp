// Stands in for graphml.cpp in a build without Expat. Writing GraphML needs no library.

#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {

graph_data read_graphml(text_file& file, const read_options& /*options*/) {
  throw error(compose("{}: it is GraphML, and this build has no Expat; export it as GML",
                      message::place{file.source().name()}));
}

}  // namespace vespid::detail
