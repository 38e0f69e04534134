#include "io/stored_netsam.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "io/stored_table.hpp"

namespace binet {
namespace {

void read_measured(const ResultStore& store, const std::string& group, StoredContrast& stored) {
  const StoredTable measured(store, group + "/measured", "gene");
  Contrast& contrast = stored.contrast;
  contrast.genes = measured.texts("gene");
  contrast.tests.resize(measured.rows());
  const auto tests = pointers_to(contrast.tests);
  fill_from(measured.reals("log2_fold_change"), tests, &GeneTest::log2_fold_change);
  fill_from(measured.reals("log10_p"), tests, &GeneTest::log10_p);

  const StoredTable network(store, group + "/network", "gene");
  contrast.differential = store.indices(group + "/network/measured", measured.rows());
  store.require(contrast.differential.size() == network.rows(), group);
  stored.network.genes.resize(network.rows());
  const auto genes = pointers_to(stored.network.genes);
  fill_from(network.reals("shuffled_mean"), genes, &NetworkGene::shuffled_mean);
  fill_from(network.reals("shuffled_p99"), genes, &NetworkGene::shuffled_p99);
}

void read_network_genes(const ResultStore& store, std::vector<StoredContrast>& cohorts) {
  const StoredTable table(store, "genes", "gene");
  std::vector<NetworkGene*> genes;
  for (StoredContrast& cohort : cohorts) {
    for (NetworkGene& gene : cohort.network.genes) genes.push_back(&gene);
  }
  store.require(genes.size() == table.rows(), "genes");
  fill_from(table.reals("degree"), genes, &NetworkGene::degree);
  fill_from(table.reals("rewiring"), genes, &NetworkGene::rewiring);
  fill_from(table.reals("p"), genes, &NetworkGene::p);
  fill_from(table.log10("q"), genes, &NetworkGene::log10_q);
  fill_from(table.reals("generank"), genes, &NetworkGene::generank);
  fill_from(table.reals("hub"), genes, &NetworkGene::hub);
  fill_from(table.reals("signature"), genes, &NetworkGene::signature);
}

void read_differential_edges(const ResultStore& store, std::vector<StoredContrast>& cohorts) {
  const StoredTable table(store, "edges", "sign");
  const std::vector<std::string> owners = table.texts("cohort");
  const std::vector<std::string> a = table.texts("gene_a");
  const std::vector<std::string> b = table.texts("gene_b");
  const std::vector<double> signs = table.reals("sign");
  const std::vector<double> in_cases = table.reals("case_score");
  const std::vector<double> in_controls = table.reals("control_score");
  std::size_t row = 0;
  for (StoredContrast& cohort : cohorts) {
    std::map<std::string_view, std::uint32_t> positions;
    for (std::uint32_t i = 0; i < cohort.network.genes.size(); ++i) positions[cohort.gene(i)] = i;
    for (; row < table.rows() && owners[row] == cohort.contrast.name; ++row) {
      store.require(positions.contains(a[row]) && positions.contains(b[row]), "edges");
      cohort.network.edges.push_back({positions[a[row]], positions[b[row]], signs[row] > 0 ? 1 : -1,
                                      in_cases[row], in_controls[row]});
    }
  }
}

std::vector<StoredNetsam::Set> read_marked_sets(const ResultStore& store, const std::string& name,
                                                std::size_t cohorts) {
  const StoredTable table(store, name, "name");
  const std::vector<std::uint32_t> owners = store.indices(name + "/cohort", cohorts + 1);
  store.require(owners.size() == table.rows(), name);
  const StoredLists genes = table.lists("genes");
  std::vector<StoredNetsam::Set> sets;
  for (std::string& set : table.texts("name"))
    sets.push_back(
        {{.name = std::move(set), .genes = genes.texts(sets.size())}, owners[sets.size()]});
  return sets;
}

}  // namespace

std::vector<std::string> StoredContrast::network_genes() const {
  std::vector<std::string> genes;
  while (genes.size() < network.genes.size()) genes.push_back(gene(genes.size()));
  return genes;
}

std::vector<std::uint32_t> StoredContrast::top_genes() const {
  constexpr std::size_t count = 50;
  std::vector<std::uint32_t> order(network.genes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) {
    return std::pair(network.genes[i].hub, network.genes[i].generank);
  });
  order.resize(std::min(count, order.size()));
  return order;
}

StoredNetsam read_netsam(const std::filesystem::path& folder) {
  const ResultStore store(folder, "netsam");
  const StoredTable table(store, "cohorts", "cohort");
  store.require(table.rows() > 0, "cohorts");
  StoredNetsam stored;
  stored.cohorts.resize(table.rows());
  std::vector<Groups*> groups;
  std::vector<DifferentialNetwork*> networks;
  for (std::string& name : table.texts("cohort")) {
    StoredContrast& cohort = stored.cohorts[groups.size()];
    cohort.contrast.name = std::move(name);
    groups.push_back(&cohort.contrast.groups);
    networks.push_back(&cohort.network);
    read_measured(store, fmt::format("cohort/{}", groups.size()), cohort);
  }
  fill_from(table.reals("cases"), groups, &Groups::cases);
  fill_from(table.reals("controls"), groups, &Groups::controls);
  fill_from(table.reals("hubs"), networks, &DifferentialNetwork::hubs);
  fill_from(table.reals("expected_hubs"), networks, &DifferentialNetwork::expected_hubs);
  read_network_genes(store, stored.cohorts);
  read_differential_edges(store, stored.cohorts);
  stored.hubs = read_marked_sets(store, "sets", table.rows());
  stored.signatures = read_marked_sets(store, "signatures", table.rows());
  return stored;
}

}  // namespace binet
