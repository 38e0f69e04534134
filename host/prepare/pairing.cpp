#include "prepare/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "binet/error.hpp"
#include "core/wording.hpp"
#include "prepare/ordering.hpp"

namespace binet {
namespace {

/// Tumor sample to stroma sample. A pair may be listed twice; a sample may not have two partners.
std::map<std::string_view, std::string_view> partners_of(std::span<const SamplePair> pairs) {
  std::map<std::string_view, std::string_view> forward;
  std::map<std::string_view, std::string_view> backward;
  const auto link = [](auto& partners, std::string_view from, std::string_view to) {
    const std::string_view known = partners.emplace(from, to).first->second;
    if (known == to) return;
    throw InputError(fmt::format("--pairs joins {} to both {} and {}; keep one of them",
                                 shown(from), shown(known), shown(to)));
  };
  for (const SamplePair& pair : pairs) {
    link(forward, pair.tumor, pair.stroma);
    link(backward, pair.stroma, pair.tumor);
  }
  return forward;
}

bool share_an_id(const std::vector<std::string>& ids, const SampleColumns& columns) {
  return std::ranges::any_of(ids, [&](const std::string& id) { return columns.contains(id); });
}

}  // namespace

void leave_out(std::string_view side, const SampleColumns& columns, const std::string& reason,
               std::vector<Dropped>& dropped, Progress& progress) {
  if (columns.empty()) return;
  std::vector<std::string> ids;
  for (const auto& [id, column] : columns) {
    dropped.push_back({.source = std::string(side),
                       .kind = "sample",
                       .id = ids.emplace_back(id),
                       .action = "dropped",
                       .reason = reason});
  }
  progress.note(fmt::format("{}: left out {} with {}: {}", side, counted(ids.size(), "sample"),
                            reason, examples(ids)));
}

SampleColumns filled_columns(std::string_view side, const Expression& expression,
                             std::vector<Dropped>& dropped, Progress& progress) {
  SampleColumns filled;
  SampleColumns empty;
  for (std::size_t i = 0; i < expression.samples.size(); ++i) {
    (has_values(expression, i) ? filled : empty).emplace(expression.samples[i], i);
  }
  if (filled.empty()) throw InputError(fmt::format("{} holds no value at all", expression.source));
  leave_out(side, empty, "no values", dropped, progress);
  return filled;
}

std::vector<Patient> pair_samples(const Expression& tumor, const Expression& stroma,
                                  std::span<const SamplePair> pairs, std::vector<Dropped>& dropped,
                                  Progress& progress) {
  SampleColumns tumor_left = filled_columns("tumor", tumor, dropped, progress);
  SampleColumns stroma_left = filled_columns("stroma", stroma, dropped, progress);
  auto partners = partners_of(pairs);
  if (pairs.empty()) {
    for (const std::string& id : tumor.samples) partners.emplace(id, id);
  }

  std::vector<Patient> patients;
  for (const auto& [x, y] : partners) {
    if (!tumor_left.contains(x) || !stroma_left.contains(y)) continue;
    patients.push_back(
        {.tumor = tumor_left.extract(x).mapped(), .stroma = stroma_left.extract(y).mapped()});
  }

  if (patients.empty()) {
    std::string advice =
        "Samples pair up by equal ids; if theirs differ, list them with --pairs. If a file has "
        "its samples in rows, add --transpose";
    if (!pairs.empty()) {
      advice = fmt::format("--pairs lists a tumor and then a stroma sample, such as {}, {}",
                           shown(pairs.back().tumor), shown(pairs.back().stroma));
    } else if (share_an_id(tumor.rows, stroma_left) || share_an_id(stroma.rows, tumor_left)) {
      advice = "One file has its samples in rows: import that one with --transpose";
    }
    throw InputError(fmt::format("no common samples: {} has {}, and {} has {}. {}", tumor.source,
                                 examples(tumor.samples, 3), stroma.source,
                                 examples(stroma.samples, 3), advice));
  }
  const std::string unmatched = "no partner in the other tissue";
  leave_out("tumor", tumor_left, unmatched, dropped, progress);
  leave_out("stroma", stroma_left, unmatched, dropped, progress);
  return patients;
}

}  // namespace binet
