#include "report/page_data.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <map>

#include "binet/version.hpp"

#include "core/wording.hpp"
#include "io/connector_results.hpp"
#include "report/findings.hpp"
#include "report/page_tests.hpp"

namespace binet {
namespace {

constexpr std::size_t page_bytes = 12'000'000;
constexpr std::size_t heat_map_side = 60;

PageJson statements(const std::vector<Statement>& list) {
  PageJson json = PageJson::array();
  for (const auto& [lead, detail, items] : list)
    json.push_back({{"lead", lead}, {"detail", detail}, {"items", items}});
  return json;
}

/// A page is passed around, and so it names files without their folders.
PageJson settings_json(const Settings& settings, const RunRecord& record) {
  const auto without_folder = [&](const std::string& text) {
    const bool is_path = text.starts_with('/') || text.starts_with("../") ||
                         text == text_in(record.options, "out") ||
                         text == text_in(record.options, "config") ||
                         input_at(record, text) != nullptr;
    return is_path ? std::filesystem::path(text).filename().string() : text;
  };
  PageJson json = PageJson::array();
  for (auto [name, value] : settings) {
    if (auto* text = std::get_if<std::string>(&value)) *text = without_folder(*text);
    if (auto* texts = std::get_if<std::vector<std::string>>(&value))
      std::ranges::transform(*texts, texts->begin(), without_folder);
    json.push_back({name, std::visit([](const auto& plain) { return PageJson(plain); }, value)});
  }
  return json;
}

double least_p(const StoredSurvival& survival, std::size_t set) {
  double least = 1;
  for (const CohortScreen& screen : survival.result.screens)
    least = std::fmin(least, screen.tests[set].groups.log10_p);
  return least;
}

class PageWriter {
 public:
  PageWriter(const Contents& contents, const std::string& title)
      : contents_(contents), tests_(page_) {
    const Findings findings = findings_of(contents);
    page_.update({{"title", title},
                  {"version", version},
                  {"findings", statements(findings.results)},
                  {"warnings", statements(findings.warnings)},
                  {"chosenIn", contents.chosen_in},
                  {"heatMapSide", heat_map_side}});
    for (const char* list : {"omitted", "cohorts", "stages", "macros", "tree", "netsam"})
      page_[list] = PageJson::array();
    for (const auto& [stage, record] : contents.records) {
      page_["stages"].push_back({{"name", stage},
                                 {"options", settings_json(record.options, record)},
                                 {"summary", settings_json(record.summary, record)}});
    }
    if (contents.survival) tests_.add_cohorts(contents);
    if (contents.merged) add_macros(*contents.merged, page_);
    if (contents.swept) add_sweep(*contents.swept, page_);
    if (contents.mined && !contents.mined->shuffles.counts.empty())
      page_["shuffles"] = shuffles_json(contents.mined->shuffles, 500);
    if (contents.netsam) add_netsam(contents, page_);
    bytes_ = dumped(page_).size();
  }

  std::string write() {
    add_terms();
    add_connections();
    add_other_sets();
    add_binets();
    std::string text = dumped(page_);
    text.pop_back();
    return text + lists_ + '}';
  }

 private:
  /// Adds item(0), item(1), ... while they fit a share of the room that is left. Returns how many.
  template <class Item>
  std::size_t add_list(std::string_view name, std::size_t count, double share, const Item& item) {
    const std::size_t end =
        bytes_ + static_cast<std::size_t>(
                     share * static_cast<double>(page_bytes - std::min(page_bytes, bytes_)));
    lists_ += fmt::format(",\"{}\":[", name);
    std::size_t added = 0;
    for (; added < count && (added == 0 || bytes_ < end); ++added) {
      const std::string text = dumped(item(added));
      lists_ += (added == 0 ? "" : ",") + text;
      bytes_ += text.size() + (5 * std::ranges::count(text, '<')) + tests_.new_bytes();
    }
    lists_ += ']';
    return added;
  }

  void leave_out(std::size_t shown, std::size_t all, std::string_view noun, std::string_view which,
                 std::string_view file) {
    if (shown == all) return;
    page_["omitted"].push_back(
        fmt::format("The page shows {} of {}, {}, and leaves out {}; {} has them all.",
                    grouped(shown), counted(all, noun), which, grouped(all - shown), file));
  }

  void add_terms() {
    constexpr std::size_t most_genes = 40;
    const std::size_t shown =
        add_list("terms", contents_.terms.size(), 0.15, [&](std::size_t i) -> PageJson {
          const ShownTerm& term = contents_.terms[i];
          return {{"set", term.set},
                  {"side", term.side},
                  {"library", term.library},
                  {"name", term.name},
                  {"label", term.label},
                  {"overlap", brief(term.overlap)},
                  {"size", brief(term.term_size)},
                  {"p", brief(term.log10_p)},
                  {"q", brief(term.log10_q)},
                  {"genes", std::span(term.genes).first(std::min(most_genes, term.genes.size()))}};
        });
    const bool cut = contents_.terms_cut || shown < contents_.terms.size();
    page_["termsCut"] = cut;
    leave_out(shown, contents_.all_terms, "enriched term",
              cut ? "the most significant" : "the best of each set", "enrichment.tsv");
  }

  PageJson connector_sets(const ShownConnection& set, const ShownConnector& connector) {
    PageJson sets = PageJson::array();
    for (const std::string& name : connector_set_names(set.set, connector.gene)) {
      if (!contents_.connector_survival) break;
      const StoredSurvival& survival = *contents_.connector_survival;
      const auto found = survival.positions.find(name);
      if (found != survival.positions.end()) sets.push_back(tests_.set(survival, found->second));
    }
    return sets;
  }

  void add_connections() {
    constexpr std::size_t most_connectors = 25;
    const std::vector<ShownConnection>& sets = contents_.connections;
    const std::size_t shown = add_list(
        "connections", sets.size(), contents_.mined ? 0.15 : 1, [&](std::size_t i) -> PageJson {
          PageJson connectors = PageJson::array();
          for (const ShownConnector& connector : sets[i].connectors) {
            if (connectors.size() == most_connectors) break;
            connectors.push_back({{"gene", connector.gene},
                                  {"neighbours", connector.neighbours},
                                  {"degree", brief(connector.degree)},
                                  {"p", brief(connector.log10_p)},
                                  {"q", brief(connector.log10_q)},
                                  {"sets", connector_sets(sets[i], connector)}});
          }
          return {{"name", sets[i].set},
                  {"genes", sets[i].genes},
                  {"edges", sets[i].edges},
                  {"connectors", std::move(connectors)}};
        });
    leave_out(shown, sets.size(), "connected set", "the first by name", "connectors.tsv");
  }

  void add_other_sets() {
    std::vector<std::size_t> sets = contents_.other_sets;
    std::ranges::stable_sort(sets, {},
                             [&](std::size_t set) { return least_p(*contents_.survival, set); });
    const std::size_t shown =
        add_list("sets", sets.size(), contents_.mined ? 0.2 : 1,
                 [&](std::size_t i) { return tests_.set(*contents_.survival, sets[i]); });
    leave_out(shown, sets.size(), "gene set", "those with the least p", "survival.tsv");
  }

  PageJson binet_json(std::size_t index, std::size_t macro) {
    const PreparedPair& pair = contents_.mined->pair;
    const BiNet& binet = contents_.mined->networks[index];
    const auto set = contents_.set_of_binet.find(index);
    PageJson json = set != contents_.set_of_binet.end()
                        ? tests_.set(*contents_.survival, set->second)
                        : PageJson{{"tests", PageJson::array()}};
    const auto labels = [&](const Tissue& tissue, std::span<const std::uint32_t> rows) {
      PageJson list = PageJson::array();
      for (const std::uint32_t row : rows) {
        const std::string& gene = pair.genes[tissue.genes[row]];
        list.push_back(tissue.ids[row].starts_with(gene)
                           ? tissue.ids[row]
                           : fmt::format("{} ({})", gene, tissue.ids[row]));
      }
      return list;
    };
    const double sign = text_in(contents_.record("mine")->options, "sign") == "negative" ? -1 : 1;
    std::vector<std::uint8_t> correlations;  // in hundredths, from -1
    for (std::size_t x = 0; x < std::min(heat_map_side, binet.tumor.size()); ++x) {
      for (std::size_t y = 0; y < std::min(heat_map_side, binet.stroma.size()); ++y)
        correlations.push_back(
            100 + std::lround(100 * sign * edge_weight(pair, binet.tumor[x], binet.stroma[y])));
    }
    json.update({{"name", contents_.mined->name(index)},
                 {"number", index + 1},
                 {"genes", binet.genes.size()},
                 {"density", brief(binet.density)},
                 {"share", brief(binet.top_sample_share)},
                 {"patient", pair.tumor.samples[binet.top_sample]},
                 {"macro", macro},
                 {"fdr", brief(binet.fdr)},
                 {"tumor", labels(pair.tumor, binet.tumor)},
                 {"stroma", labels(pair.stroma, binet.stroma)},
                 {"r", base64(correlations)}});
    return json;
  }

  void add_binets() {
    std::vector<std::pair<double, std::size_t>> kept;
    for (std::size_t i = 0; contents_.mined && i < contents_.mined->networks.size(); ++i) {
      if (!contents_.mined->networks[i].kept) continue;
      const auto set = contents_.set_of_binet.find(i);
      kept.emplace_back(
          set == contents_.set_of_binet.end() ? 1 : least_p(*contents_.survival, set->second), i);
    }
    std::ranges::sort(kept);
    std::map<std::size_t, std::size_t> macro_of;
    for (std::size_t i = 0; contents_.merged && i < contents_.merged->members.size(); ++i) {
      for (const std::uint32_t number : contents_.merged->members[i]) macro_of[number - 1] = i + 1;
    }
    const std::size_t shown = add_list("binets", kept.size(), 1, [&](std::size_t i) {
      return binet_json(kept[i].second, macro_of[kept[i].second]);
    });
    leave_out(shown, kept.size(), "kept BiNet",
              contents_.survival ? "those with the least p in any cohort"
                                 : "those with the strongest seeds",
              "binets.tsv");
  }

  const Contents& contents_;
  PageJson page_ = PageJson::object();
  TestWriter tests_;
  std::string lists_;  ///< more members of the page's object, as text
  std::size_t bytes_ = 0;
};

}  // namespace

std::string base64(std::span<const std::uint8_t> bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters =
      iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
  return {Letters(bytes.data()), Letters(bytes.data() + bytes.size())};
}

std::string page_data(const Contents& contents, const std::string& title) {
  return PageWriter(contents, title).write();
}

}  // namespace binet
