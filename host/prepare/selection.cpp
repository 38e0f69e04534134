#include "prepare/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "prepare/clinical.hpp"

namespace binet {
namespace {

/// Without the spaces and the quotes around it.
std::string bare_word(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  const bool quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

/// The first of `characters` outside quotes, or the size.
std::size_t find_unquoted(std::string_view text, std::string_view characters) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (characters.find(text[i]) != std::string_view::npos) return i;
    const bool opens =
        (text[i] == '"' || text[i] == '\'') && text.find(text[i], i + 1) != std::string_view::npos;
    if (opens) i = text.find(text[i], i + 1);
  }
  return text.size();
}

}  // namespace

Selection::Selection(std::string_view text, std::string option) : option_(std::move(option)) {
  static constexpr std::array<std::string_view, 7> relations = {
      "<=", ">=", "==", "!=", "<", ">", "="};
  for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
    const std::string_view term = text.substr(begin, find_unquoted(text.substr(begin), "&"));
    begin += term.size() + 1;
    const std::size_t at = find_unquoted(term, "<>=!");
    const auto* relation = std::ranges::find_if(
        relations, [&](std::string_view r) { return term.substr(at).starts_with(r); });
    const std::string_view rest =
        relation == relations.end() ? "" : term.substr(at + relation->size());
    if (bare_word(term.substr(0, at)).empty() || bare_word(rest).empty() ||
        find_unquoted(rest, "<>=|") < rest.size()) {
      throw InputError(fmt::format(
          "{}: {} is not a comparison. Join comparisons with &, as in \"er=1 & age<=50\"", option_,
          shown(term)));
    }
    comparisons_.push_back({.column = bare_word(term.substr(0, at)),
                            .relation = std::string(*relation),
                            .value = bare_word(rest)});
  }
}

std::vector<std::optional<bool>> Selection::evaluate(const Clinical& table,
                                                     Progress& progress) const {
  std::vector<std::optional<bool>> verdicts(table.samples.size(), true);
  for (const Comparison& comparison : comparisons_) {
    const Clinical::Column& column = require_column(table, comparison.column, option_);
    const auto named = [&](const std::string& cell) { return same_value(cell, comparison.value); };
    if (comparison.relation.find_first_of("<>") == std::string::npos &&
        std::ranges::none_of(column.cells, named)) {
      progress.note(fmt::format("{}: nobody has {} in column {}, which holds {}", option_,
                                shown(comparison.value), shown(column.name),
                                examples(distinct_values(column))));
    }
    for (std::size_t row = 0; row < verdicts.size(); ++row) {
      if (column.cells.at(row).empty()) {
        if (verdicts[row] == true) verdicts[row].reset();
      } else if (!holds(comparison, column.cells[row])) {
        verdicts[row] = false;
      }
    }
  }
  return verdicts;
}

bool Selection::holds(const Comparison& comparison, const std::string& cell) const {
  const std::string& relation = comparison.relation;
  if (relation == "!=") return !same_value(cell, comparison.value);
  if (relation[0] == '=') return same_value(cell, comparison.value);
  const std::optional<double> left = parse_number(cell);
  const std::optional<double> right = parse_number(comparison.value);
  if (!left || !right) {
    throw InputError(fmt::format("{}: {} {} compares numbers, and {} is not one", option_,
                                 shown(comparison.column), relation,
                                 shown(left ? comparison.value : cell)));
  }
  if (*left == *right) return relation.size() == 2;
  return (*left < *right) == (relation[0] == '<');
}

}  // namespace binet
