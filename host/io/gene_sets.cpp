#include "io/gene_sets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "io/fields.hpp"
#include "io/layout.hpp"
#include "io/table.hpp"

namespace binet {
namespace {

struct SetLine {
  std::vector<std::string> fields;  ///< up to the last that is not empty
  std::size_t number;
};

/// Tabs, unless a spreadsheet has saved the file with commas or semicolons in their place.
char set_delimiter(std::string_view text) {
  if (text.find('\t') != std::string_view::npos) return '\t';
  return std::ranges::count(text, ';') > std::ranges::count(text, ',') ? ';' : ',';
}

std::vector<SetLine> set_lines(std::string_view source, std::string_view text) {
  std::vector<SetLine> lines;
  for (FieldReader reader(text, {.delimiter = set_delimiter(text)}); !reader.at_end();) {
    SetLine line{.fields = {}, .number = reader.lines_read() + 1};
    line.fields = reader.record();
    while (!line.fields.empty() && line.fields.back().empty()) line.fields.pop_back();
    if (line.fields.empty() || (line.fields[0].starts_with('#') && line.fields.size() < 3))
      continue;
    for (std::size_t i = 0; i < line.fields.size(); ++i) {
      if (i == 1 || line.fields[i].size() <= max_id_bytes) continue;
      throw InputError(
          fmt::format("{}, line {}, column {}: a name may have at most {} bytes. Are the genes "
                      "separated by tabs?",
                      source, line.number, i + 1, max_id_bytes));
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

GeneSet plain_list(const std::string& source, std::vector<SetLine>& lines) {
  std::filesystem::path name = std::filesystem::path(source).filename();
  if (name.extension() == ".gz") name = name.stem();
  GeneSet set{.name = name.stem().string(), .genes = {}};
  for (SetLine& line : lines) {
    const std::string lower = lowercase(line.fields.back());
    const bool header = &line == lines.data() &&
                        (lower == "gene" || lower == "genes" || lower == "symbol" || lower == "x");
    if (!header && !is_missing(lower)) set.genes.push_back(std::move(line.fields.back()));
  }
  return set;
}

/// A row of genes would lose its first two, and a table of genes would give sets of numbers.
void refuse_lookalike(std::string_view source, const std::vector<SetLine>& lines) {
  const std::vector<std::string>& last = lines.back().fields;
  const std::string description = last.size() > 1 ? last[1] : "";
  const bool described = is_missing(description) || description == own_set_description ||
                         description.find_first_of(" :") != std::string::npos;
  const bool figures = parse_number(description) ||
                       (parse_number(last.back()) && last.back().find('.') != std::string::npos);
  if (!figures && (described || lines.size() > 1)) return;
  throw InputError(
      fmt::format("{} may be GMT, or a row or table of genes. If it is GMT, end its name in .gmt; "
                  "if not, save one gene on each line",
                  source));
}

}  // namespace

std::vector<GeneSet> read_gene_sets(InputStream& stream) {
  const std::string content = stream.read_all();
  std::vector<SetLine> lines = set_lines(stream.name(), plain_text(stream.name(), content));
  if (lines.empty()) return {};
  const auto width = [](const SetLine& line) { return line.fields.size(); };
  const std::size_t widest = width(std::ranges::max(lines, {}, width));
  const bool named_gmt = stream.name().ends_with(".gmt") || stream.name().ends_with(".gmt.gz");
  const bool numbered = widest == 2 && lines[0].fields[0].empty();  // as R's write.csv saves a list
  if ((widest == 1 || numbered) && !named_gmt) return {plain_list(stream.name(), lines)};
  if (widest < 3) {
    throw InputError(fmt::format(
        "{} has no line with a name, a description and a gene, separated by tabs, as GMT has. "
        "A plain list has one gene on each line, and a name that does not end in .gmt",
        stream.name()));
  }

  if (!named_gmt) refuse_lookalike(stream.name(), lines);

  std::vector<GeneSet> sets;
  for (SetLine& line : lines) {
    std::vector<std::string>& fields = line.fields;
    if (fields[0].empty())
      throw InputError(fmt::format("{}, line {}: the set has no name", stream.name(), line.number));
    if (fields.size() > 1 && fields[1] == own_set_description)
      std::ranges::transform(fields, fields.begin(), decode_id);
    GeneSet& set = sets.emplace_back();
    set.name = std::move(fields[0]);
    if (fields.size() > 1 && !is_missing(fields[1])) set.description = std::move(fields[1]);
    for (std::size_t i = 2; i < fields.size(); ++i) {
      if (!is_missing(fields[i])) set.genes.push_back(std::move(fields[i]));
    }
  }
  return sets;
}

}  // namespace binet
