#include "io/ranked_edges.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/gene_pairs.hpp"
#include "io/table.hpp"

namespace binet {

class EdgeReader::File {
 public:
  File(InputStream& stream, EdgeReader& reader)
      : table_(stream), reader_(reader), genes_(gene_pair_columns(table_)) {}

  [[nodiscard]] std::optional<std::size_t> column(
      std::initializer_list<std::string_view> names) const {
    const TextTable::Row& header = table_.header();
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (i != genes_.a && i != genes_.b && std::ranges::count(names, lowercase(header[i])) > 0)
        return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> third_column() const {
    const std::size_t next = std::max(genes_.a, genes_.b) + 1;
    return next < table_.header().size() ? std::optional(next) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> number(const std::string& cell) const {
    return parse_number(cell, table_.decimal_mark());
  }

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    table_.fail(line, cause);
  }

  [[nodiscard]] double required_number(const std::string& cell, std::size_t line) const {
    if (const std::optional<double> value = number(cell)) return *value;
    table_.fail(line,
                fmt::format("{} is no number. Repair it, or add --rank-by order", shown(cell)));
  }

  /// Calls visit(pair, row, line). A header that turns out to be a pair comes last, as line 0.
  template <class Visit>
  void for_each_pair(const Visit& visit) {
    const TextTable::Row& header = table_.header();
    const bool encoded = header[genes_.a] == "gene_a";
    const auto take = [&](const TextTable::Row& row, std::size_t line) {
      const auto gene = [&](const std::string& cell) {
        if (cell.empty()) table_.fail(line, "a gene is missing; a row starts with two genes");
        return reader_.number_of(encoded ? decode_id(cell) : cell);
      };
      visit(RankedPair{.a = gene(row[genes_.a]), .b = gene(row[genes_.b])}, row, line);
    };
    table_.for_each_row(take);
    const auto known = [&](std::size_t i) {
      return reader_.numbers_.contains(lowercase(header[i]));
    };
    const bool numeric = third_column() && number(header[*third_column()]);
    if (genes_.a == 0 && genes_.b == 1 && (known(0) || known(1) || numeric)) take(header, 0);
  }

 private:
  TextTable table_;
  EdgeReader& reader_;
  PairColumns genes_;
};

std::vector<RankedPair> EdgeReader::ranking(InputStream& stream, RankBy rank_by,
                                            std::size_t memory) {
  const double bytes = 3 * stream.expected_bytes().value_or(0);  // the text, and its pairs
  if (bytes > static_cast<double>(memory)) {
    throw InputError(fmt::format("{} takes about {} to rank, and --memory leaves {}. Raise it",
                                 stream.name(), megabytes(static_cast<std::size_t>(bytes)),
                                 megabytes(memory)));
  }
  File file(stream, *this);
  std::optional<std::size_t> scores = file.column({"score", "weight", "importance"});
  const std::optional<std::size_t> ties = file.column({"r"});
  std::vector<RankedPair> pairs;
  file.for_each_pair([&](RankedPair pair, const TextTable::Row& row, std::size_t line) {
    const std::optional<std::size_t> third = file.third_column();
    if (!scores && third && file.number(row[*third])) {
      if (!pairs.empty() && rank_by == RankBy::score)
        file.fail(line, "this row has a score, and those above it have none. Keep one header row");
      scores = third;
    }
    if (scores && rank_by == RankBy::score) {
      pair.score = file.required_number(row[*scores], line);
      pair.tie_break = ties ? std::abs(file.number(row[*ties]).value_or(0)) : 0;
    } else {
      pair.score = -static_cast<double>(line);
    }
    pairs.push_back(pair);
  });
  return pairs;
}

std::vector<RankedPair> EdgeReader::truth(InputStream& stream) {
  const std::size_t ranked_genes = genes();
  bool shares_a_gene = ranked_genes == 0;
  File file(stream, *this);
  std::optional<std::size_t> marks = file.column({"edge"});
  if (!marks) marks = file.third_column();
  std::vector<RankedPair> pairs;
  file.for_each_pair([&](RankedPair pair, const TextTable::Row& row, std::size_t /*line*/) {
    shares_a_gene |= std::min(pair.a, pair.b) < ranked_genes;
    if (!marks || file.number(row[*marks]) != 0.0) pairs.push_back(pair);
  });
  if (!shares_a_gene && !pairs.empty()) {
    throw InputError(fmt::format("no common genes: --edges has {}, and {} has {}. Name them alike",
                                 examples(std::span(names_).first(ranked_genes), 3), stream.name(),
                                 examples(std::span(names_).subspan(ranked_genes), 3)));
  }
  return pairs;
}

std::uint32_t EdgeReader::number_of(const std::string& gene) {
  const auto [entry, added] = numbers_.try_emplace(lowercase(gene), names_.size());
  if (added) names_.push_back(gene);
  return entry->second;
}

}  // namespace binet
