#pragma once

#include <iterator>
#include <span>

#include "binet/mine.hpp"
#include "io/result_tables.hpp"

namespace binet {

/// The columns that BiNets and macro networks share.
template <class Network>
void add_network_columns(TableOf<Network>& out, const PreparedPair& pair) {
  out.add_lists("tumor", pair.tumor.ids, &BiNet::tumor);
  out.add_lists("stroma", pair.stroma.ids, &BiNet::stroma);
  out.template add<Integers>("tumor_size", [](const BiNet& n) { return std::ssize(n.tumor); });
  out.template add<Integers>("stroma_size", [](const BiNet& n) { return std::ssize(n.stroma); });
  out.template add<Integers>("distinct_genes", [](const BiNet& n) { return std::ssize(n.genes); });
  out.template add<Texts>("top_sample", [&pair](const BiNet& n) {
    return std::string_view(pair.tumor.samples[n.top_sample]);
  });
  out.template add<Reals>("top_sample_share", &BiNet::top_sample_share);
}

}  // namespace binet
