#include "io/connector_results.hpp"

#include <algorithm>

#include "io/result_tables.hpp"

namespace binet {
namespace {

struct ConnectorRow {
  const ConnectedSet* set;
  const Connector* connector;
};

void write_connector_sets(const std::filesystem::path& folder,
                          const std::vector<ConnectorRow>& rows,
                          std::span<const std::string> genes) {
  std::vector<std::string> names;
  std::vector<std::vector<std::uint32_t>> members;
  for (const auto& [set, connector] : rows) {
    std::ranges::move(connector_set_names(set->name, genes[connector->gene]),
                      std::back_inserter(names));
    members.emplace_back(set->genes).push_back(connector->gene);
    members.emplace_back(connector->neighbours).push_back(connector->gene);
  }
  write_own_sets(folder, "connectors", names, {.ids = genes, .indices = [&](std::size_t row) {
                                                 return std::span(members[row]);
                                               }});
}

}  // namespace

std::array<std::string, 2> connector_set_names(const std::string& set,
                                               const std::string& connector) {
  return {set + '+' + connector, set + '+' + connector + ":neighbours"};
}

void write_connector_results(const std::filesystem::path& folder, const ConnectResult& result,
                             const SetOrigin& origin) {
  std::vector<ConnectorRow> rows;
  for (const ConnectedSet& set : result.sets) {
    for (const Connector& connector : set.connectors) rows.push_back({&set, &connector});
  }
  using Row = ConnectorRow;
  TableOf out("connectors", rows);
  out.add<Texts>("set", [](const Row& r) { return std::string_view(r.set->name); });
  out.add<Integers>("rank",
                    [](const Row& r) { return r.connector - r.set->connectors.data() + 1; });
  out.add<Texts>("connector",
                 [&](const Row& r) { return std::string_view(result.genes[r.connector->gene]); });
  out.add<Integers>("neighbours", [](const Row& r) { return r.connector->neighbours.size(); });
  out.add<Integers>("degree", [](const Row& r) { return r.connector->degree; });
  out.add<Integers>("set_size", [](const Row& r) { return r.set->in_network; });
  out.add<Integers>("universe", [&](const Row&) { return result.network_genes - 1; });
  out.add<Probabilities>("p", [](const Row& r) { return r.connector->log10_p; });
  out.add<Reals>("log10_p", [](const Row& r) { return r.connector->log10_p; });
  out.add<Probabilities>("q", [](const Row& r) { return r.connector->log10_q; });
  out.add<Texts>("chosen_in", [&](const Row&) { return std::string_view(origin.chosen_in); });
  out.add_lists("genes", result.genes,
                [](const Row& r) { return std::span(r.connector->neighbours); });
  write_tsv(folder, out.table);
  write_tsv(folder, dropped_table({}));
  write_connector_sets(folder, rows, result.genes);

  TableOf sets("sets", result.sets);
  sets.add<Texts>("set", &ConnectedSet::name);
  sets.add_lists("genes", result.genes, &ConnectedSet::genes);
  sets.add_lists("edges", result.genes, &ConnectedSet::inner_edges);
  Hdf5File file(folder / store_name, "connect result", Hdf5File::Checksums::off);
  store(file, out.table);
  store(file, sets.table);
  file.write_texts("genes", origin.universe);
  file.set_attribute("chosen_in", origin.chosen_in);
  file.close();
}

}  // namespace binet
