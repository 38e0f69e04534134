#include "io/annotation_results.hpp"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>

#include "io/result_tables.hpp"

namespace binet {
namespace {

/// One set against one library.
struct LibraryRow {
  std::uint32_t set;
  std::uint32_t side;
  std::uint32_t library;
  const Enrichment* test;
};

struct TermRow {
  const LibraryRow* of;
  const EnrichedTerm* term;
  std::uint32_t label;
};

/// The terms that the table shows, in the order in which it first shows them.
class TermLabels {
 public:
  explicit TermLabels(std::span<const Library> libraries) : libraries_(libraries) {
    for (const Library& library : libraries) codes_.emplace_back(library.terms.size(), UINT32_MAX);
  }

  std::uint32_t code(std::size_t library, std::size_t term) {
    std::uint32_t& known = codes_[library][term];
    if (known != UINT32_MAX) return known;
    names.push_back(libraries_[library].terms[term].name);
    descriptions.push_back(libraries_[library].terms[term].description);
    return known = names.size() - 1;
  }

  std::vector<std::string> names;
  std::vector<std::string> descriptions;

 private:
  std::span<const Library> libraries_;
  std::vector<std::vector<std::uint32_t>> codes_;
};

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

void write_enrichment_results(const std::filesystem::path& folder,
                              std::span<const EnrichedSet> sets, std::span<const Library> libraries,
                              std::span<const std::string> genes) {
  const std::vector<std::string> sides = {"tumor", "stroma", "both"};
  std::vector<std::string> set_names;
  std::vector<std::string> library_names;
  for (const Library& library : libraries) library_names.push_back(library.name);
  std::vector<LibraryRow> tests;
  std::size_t term_count = 0;
  for (const EnrichedSet& set : sets) {
    if (set_names.empty() || set_names.back() != set.name) set_names.push_back(set.name);
    for (std::uint32_t library = 0; library < set.tests.size(); ++library) {
      tests.push_back({static_cast<std::uint32_t>(set_names.size() - 1),
                       static_cast<std::uint32_t>(set.side), library, &set.tests[library]});
      term_count += set.tests[library].terms.size();
    }
  }
  TermLabels labels(libraries);
  std::vector<TermRow> rows;
  rows.reserve(term_count);
  for (const LibraryRow& of : tests) {
    for (const EnrichedTerm& term : of.test->terms)
      rows.push_back({&of, &term, labels.code(of.library, term.term)});
  }

  TableOf terms("enrichment", rows);
  terms.add_labels("set", set_names, [](const TermRow& r) { return r.of->set; });
  terms.add_labels("side", sides, [](const TermRow& r) { return r.of->side; });
  terms.add_labels("library", library_names, [](const TermRow& r) { return r.of->library; });
  terms.add_labels("term", labels.names, &TermRow::label);
  terms.add_labels("description", labels.descriptions, &TermRow::label);
  terms.add<Integers>("overlap", [](const TermRow& r) { return r.term->overlap; });
  terms.add<Integers>("query_size", [](const TermRow& r) { return r.of->test->query_size; });
  terms.add<Integers>("term_size", [](const TermRow& r) { return r.term->term_size; });
  terms.add<Integers>("universe", [](const TermRow& r) { return r.of->test->universe; });
  terms.add<Probabilities>("p", [](const TermRow& r) { return r.term->log10_p; });
  terms.add<Reals>("log10_p", [](const TermRow& r) { return r.term->log10_p; });
  terms.add<Probabilities>("q", [](const TermRow& r) { return r.term->log10_q; });
  terms.add_lists("genes", genes, [](const TermRow& r) {
    return std::span(r.of->test->genes).subspan(r.term->first_gene, r.term->overlap);
  });

  TableOf tested("tested", tests);
  tested.add_labels("set", set_names, &LibraryRow::set);
  tested.add_labels("side", sides, &LibraryRow::side);
  tested.add_labels("library", library_names, &LibraryRow::library);
  tested.add<Integers>("query_size", [](const LibraryRow& r) { return r.test->query_size; });
  tested.add<Integers>("universe", [](const LibraryRow& r) { return r.test->universe; });
  tested.add<Integers>("terms", [](const LibraryRow& r) { return r.test->tested; });
  tested.add<Integers>("enriched", [](const LibraryRow& r) { return r.test->terms.size(); });

  tbb::parallel_invoke([&] { write_tsv(folder, terms.table); },
                       [&] {
                         Hdf5File file(folder / store_name, "enrich result",
                                       Hdf5File::Checksums::off);
                         store(file, terms.table);
                         store(file, tested.table);
                         file.close();
                         write_tsv(folder, tested.table);
                         write_tsv(folder, dropped_table({}));
                       });
}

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
