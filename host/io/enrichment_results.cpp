#include "io/enrichment_results.hpp"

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

class TermTables {
 public:
  TermTables(const EnrichedSets& enriched, std::span<const Library> libraries)
      : genes_(enriched.genes), labels_(libraries) {
    for (const Library& library : libraries) library_names_.push_back(library.name);
    std::size_t term_count = 0;
    for (const EnrichedSet& set : enriched.sets) {
      if (set_names_.empty() || set_names_.back() != set.name) set_names_.push_back(set.name);
      for (std::uint32_t library = 0; library < set.tests.size(); ++library) {
        tests_.push_back({static_cast<std::uint32_t>(set_names_.size() - 1),
                          static_cast<std::uint32_t>(set.side), library, &set.tests[library]});
        term_count += set.tests[library].terms.size();
      }
    }
    rows_.reserve(term_count);
    for (const LibraryRow& of : tests_) {
      for (const EnrichedTerm& term : of.test->terms)
        rows_.push_back({&of, &term, labels_.code(of.library, term.term)});
    }
  }

  [[nodiscard]] Table terms(std::string name) const {
    TableOf out(std::move(name), rows_);
    out.add_labels("set", set_names_, [](const TermRow& r) { return r.of->set; });
    out.add_labels("side", sides_, [](const TermRow& r) { return r.of->side; });
    out.add_labels("library", library_names_, [](const TermRow& r) { return r.of->library; });
    out.add_labels("term", labels_.names, &TermRow::label);
    out.add_labels("description", labels_.descriptions, &TermRow::label);
    out.add<Integers>("overlap", [](const TermRow& r) { return r.term->overlap; });
    out.add<Integers>("query_size", [](const TermRow& r) { return r.of->test->query_size; });
    out.add<Integers>("term_size", [](const TermRow& r) { return r.term->term_size; });
    out.add<Integers>("universe", [](const TermRow& r) { return r.of->test->universe; });
    out.add<Probabilities>("p", [](const TermRow& r) { return r.term->log10_p; });
    out.add<Reals>("log10_p", [](const TermRow& r) { return r.term->log10_p; });
    out.add<Probabilities>("q", [](const TermRow& r) { return r.term->log10_q; });
    out.add_lists("genes", genes_, [](const TermRow& r) {
      return std::span(r.of->test->genes).subspan(r.term->first_gene, r.term->overlap);
    });
    return out.table;
  }

  [[nodiscard]] Table tested() const {
    TableOf out("tested", tests_);
    out.add_labels("set", set_names_, &LibraryRow::set);
    out.add_labels("side", sides_, &LibraryRow::side);
    out.add_labels("library", library_names_, &LibraryRow::library);
    out.add<Integers>("query_size", [](const LibraryRow& r) { return r.test->query_size; });
    out.add<Integers>("universe", [](const LibraryRow& r) { return r.test->universe; });
    out.add<Integers>("terms", [](const LibraryRow& r) { return r.test->tested; });
    out.add<Integers>("enriched", [](const LibraryRow& r) { return r.test->terms.size(); });
    return out.table;
  }

 private:
  std::span<const std::string> genes_;
  std::vector<std::string> sides_ = {"tumor", "stroma", "both"};
  std::vector<std::string> set_names_;
  std::vector<std::string> library_names_;
  TermLabels labels_;
  std::vector<LibraryRow> tests_;
  std::vector<TermRow> rows_;
};

}  // namespace

void write_enrichment_results(const std::filesystem::path& folder, const EnrichedSets& enriched,
                              const EnrichedSets& pathways, std::span<const Library> libraries) {
  const TermTables tables(enriched, libraries);
  const Table terms = tables.terms("enrichment");
  const auto write_store = [&] {
    Hdf5File file(folder / store_name, "enrich result", Hdf5File::Checksums::off);
    store(file, terms);
    store(file, tables.tested());
    store(file, TermTables(pathways, libraries).terms("pathways"));
    file.close();
  };
  tbb::parallel_invoke(write_store, [&] {
    for (const Table& table : {terms, tables.tested(), dropped_table({})}) write_tsv(folder, table);
  });
}

}  // namespace binet
