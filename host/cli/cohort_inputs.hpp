// The cohorts of a survival test: one from the options, or a list from a config file.
#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <string>
#include <vector>

#include "binet/error.hpp"
#include "binet/survive.hpp"
#include "cli/inputs.hpp"
#include "core/wording.hpp"

namespace binet::cli {

/// Runs step(settings) for each. An error says which of several it is about, by its shown_name().
template <class Settings, class Step>
void for_each_cohort(std::list<Settings>& listed, const Step& step) {
  for (Settings& settings : listed) {
    try {
      step(settings);
    } catch (const InputError& error) {
      if (listed.size() == 1) throw;
      throw InputError("cohort " + shown(settings.shown_name()) + ": " + error.what());
    }
  }
}

struct CohortSettings {
  std::string name;
  std::filesystem::path expression;
  std::filesystem::path adjust_set;
  MatrixSettings matrix;
  CohortOptions cohort;

  /// Those that say who the patients are, and what became of them.
  Options outcome_options();
  /// With those of the matrix and of the adjusted model.
  Options options();
  [[nodiscard]] std::string shown_name() const;
};

/// The options that decide a split and its significance.
Options split_options(SurviveOptions& options);

class CohortList {
 public:
  /// The options of a new cohort, which starts from the defaults.
  Options add() { return listed_.emplace_back(defaults).options(); }
  [[nodiscard]] bool has_list() const { return !listed_.empty(); }
  [[nodiscard]] std::vector<std::string> names() const;

  /// Throws InputError if a cohort's options are incomplete. With no list, the defaults are a
  /// cohort.
  void resolve();

  /// `adjustment` gives the sets that an --adjust-set stands for.
  std::vector<Cohort> read(
      Job& job,
      const std::function<std::vector<GeneSet>(const std::filesystem::path&)>& adjustment);

  CohortSettings defaults;

 private:
  std::list<CohortSettings> listed_;  ///< options stay bound to them
};

}  // namespace binet::cli
