#include "cli/set_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "binet/error.hpp"
#include "core/wording.hpp"
#include "io/gene_sets.hpp"

namespace binet::cli {

std::vector<GeneSet> read_set_file(const std::string& option, const std::filesystem::path& file,
                                   Job& job) {
  std::vector<GeneSet> sets = job.read(option, file, read_gene_sets);
  if (sets.empty()) throw InputError(fmt::format("{} is empty", file.string()));
  return sets;
}

std::vector<SetSource> read_set_sources(std::span<const std::string> places,
                                        const std::filesystem::path& universe, bool for_enrichment,
                                        Job& job) {
  std::vector<std::string> listed;
  if (!universe.empty()) {
    for (GeneSet& set : read_set_file("universe", universe, job))
      std::ranges::move(set.genes, std::back_inserter(listed));
    if (listed.empty()) throw InputError(fmt::format("{} names no gene", universe.string()));
  }
  std::vector<SetSource> sources;
  for (const std::string& place : places) {
    std::vector<SetSource> found(1);
    if (std::filesystem::is_directory(place)) {
      found = read_stored_sets(place, for_enrichment);  // which may rightly be empty
      job.use_result("sets", place);
    } else {
      found[0].whole.sets = read_set_file("sets", place, job);
    }
    for (SetSource& source : found) {
      if (!listed.empty()) {
        source.whole.universe = listed;
        for (SetCollection& side : source.sides) side.universe = listed;
      }
      const std::size_t genes = source.whole.universe.size();
      job.progress().note(fmt::format(
          "read {}: {}{}", job.recorded_path(place), counted(source.whole.sets.size(), "set"),
          genes == 0 ? "" : ", from a universe of " + counted(genes, "gene")));
      sources.push_back(std::move(source));
    }
  }
  return sources;
}

std::vector<SetCollection> whole_sets(std::span<const SetSource> sources) {
  std::vector<SetCollection> collections(sources.size());
  std::ranges::transform(sources, collections.begin(), &SetSource::whole);
  return collections;
}

}  // namespace binet::cli
