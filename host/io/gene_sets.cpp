#include "io/gene_sets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/numbers.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/fields.hpp"
#include "io/layout.hpp"
#include "io/line_reader.hpp"
#include "io/table.hpp"

namespace binet {
namespace {

/// A line, as the set that it is if the file is GMT.
struct SetLine {
  std::string_view text;
  std::size_t number = 0;
  GeneSet set;
  std::size_t width = 0;  ///< fields up to the last that is not empty
  bool blank_follows = false;
  std::size_t long_column = 0;  ///< of a name that is past the limit, if there is one

  [[nodiscard]] const std::string& last() const {
    if (!set.genes.empty()) return set.genes.back();
    return width > 1 ? set.description : set.name;
  }
};

/// Tabs, unless a spreadsheet has saved the file with commas or semicolons in their place.
char set_delimiter(std::string_view text) {
  if (text.find('\t') != std::string_view::npos) return '\t';
  return std::ranges::count(text, ';') > std::ranges::count(text, ',') ? ';' : ',';
}

void parse_set(SetLine& line, char delimiter) {
  GeneSet& set = line.set;
  std::uint32_t delimiters = 0;  // a narrow count fills more of a vector register
  for (const char c : line.text) delimiters += c == delimiter ? 1 : 0;
  set.genes.reserve(delimiters);
  FieldReader reader(line.text, {.delimiter = delimiter});
  for (std::size_t column = 1; column == 1 || !reader.record_ended(); ++column) {
    const std::string_view field = reader.field();
    if (!field.empty()) line.width = column;
    if (column != 2 && field.size() > max_id_bytes) line.long_column = column;
    if (column <= 2) {
      (column == 1 ? set.name : set.description) = field;
    } else if (!is_missing(field)) {
      set.genes.emplace_back(field);
    }
  }
}

std::vector<SetLine> set_lines(std::string_view source, std::string_view text) {
  const char delimiter = set_delimiter(text);
  std::vector<SetLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    check_line_count(source, number);
    const std::string_view line = take_line(text);
    if (is_blank(line) || line.starts_with("```")) {
      if (!lines.empty()) lines.back().blank_follows = true;
      continue;
    }
    if (lines.size() == max_sets) {
      throw InputError(
          fmt::format("{} has more lines than the limit of {} sets", source, grouped(max_sets)));
    }
    lines.push_back({.text = line, .number = number, .set = {}});
  }
  for_each_part(lines.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) parse_set(lines[i], delimiter);
  });
  std::erase_if(lines, [](const SetLine& line) {
    return line.width == 0 || (line.set.name.starts_with('#') && line.width < 3);
  });
  for (const SetLine& line : lines) {
    if (line.long_column == 0) continue;
    throw InputError(
        fmt::format("{}, line {}, column {}: a name may have at most {} bytes. Are the genes "
                    "separated by tabs?",
                    source, line.number, line.long_column, max_id_bytes));
  }
  return lines;
}

/// A title above the sets would be an empty set, and one above a list would be a gene.
void drop_heading(std::vector<SetLine>& lines, std::size_t widest) {
  const auto is_narrow = [&](const SetLine& line) {
    return widest < 3 ? line.set.name.find_first_of(" :") != std::string::npos : line.width < 3;
  };
  auto end = lines.begin();
  for (auto line = lines.begin(); line + 1 < lines.end() && is_narrow(*line); ++line) {
    if (line->blank_follows || line->width == 1) end = line + 1;
  }
  const bool header = widest >= 3 && lowercase(end->set.description) == "description" &&
                      !end->set.genes.empty() && lowercase(end->set.genes[0]).starts_with("gene");
  lines.erase(lines.begin(), end + (header && end + 1 < lines.end() ? 1 : 0));
}

GeneSet plain_list(const std::string& source, const std::vector<SetLine>& lines) {
  std::filesystem::path name = std::filesystem::path(source).filename();
  if (name.extension() == ".gz") name = name.stem();
  GeneSet set{.name = name.stem().string(), .genes = {}};
  for (const SetLine& line : lines) {
    const std::string lower = lowercase(line.last());
    const bool header = &line == lines.data() && (names_ids(lower) || lower == "x");
    if (!header && !is_missing(lower)) set.genes.push_back(line.last());
  }
  return set;
}

/// A row of genes would lose its first two, and a table of genes would give sets of numbers.
void refuse_lookalike(std::string_view source, const std::vector<SetLine>& lines) {
  const std::string& last = lines.back().last();
  const std::string& description = lines.back().set.description;
  const bool described = is_missing(description) || description == own_set_description ||
                         description.find_first_of(" :") != std::string::npos;
  const bool figures =
      parse_number(description) || (parse_number(last) && last.find('.') != std::string::npos);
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
  const auto greatest_width = [&] {
    return std::ranges::max_element(lines, {}, &SetLine::width)->width;
  };
  drop_heading(lines, greatest_width());
  const std::size_t widest = greatest_width();
  const bool named_gmt = stream.name().ends_with(".gmt") || stream.name().ends_with(".gmt.gz");
  const bool numbered = widest == 2 && lines[0].set.name.empty();  // as R's write.csv saves a list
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
    GeneSet& set = sets.emplace_back(std::move(line.set));
    if (set.name.empty())
      throw InputError(fmt::format("{}, line {}: the set has no name", stream.name(), line.number));
    if (is_missing(set.description)) set.description.clear();
    if (set.description != own_set_description) continue;
    set.name = decode_id(set.name);
    std::ranges::transform(set.genes, set.genes.begin(), decode_id);
  }
  return sets;
}

}  // namespace binet
