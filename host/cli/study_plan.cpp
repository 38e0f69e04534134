#include "cli/study_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"
#include "cli/config.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"

namespace binet::cli {
namespace {

class Planner {
 public:
  explicit Planner(const std::filesystem::path& file)
      : file_(file),
        study_(file, {"mine", "survive", "sweep", "merge", "connect", "netsam", "enrich"}) {}

  std::vector<Stage> plan() {
    if (study_.has("mine")) add("mine", "mine");
    if (study_.has("survive")) link(add("survive", "survive"), "sets", "mine");
    if (study_.has("sweep")) plan_sweep();
    if (study_.has("merge")) plan_merge();
    if (study_.has("connect")) plan_connect();
    if (study_.has("netsam")) add("netsam", "netsam");
    if (study_.has("enrich")) plan_enrich();
    if (stages_.empty())
      fail("it has no stage; start with a section [mine], [survive], [sweep] or [netsam]");
    for (const Stage& stage : stages_) require_options(stage);
    return std::move(stages_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", file_.string(), cause));
  }

  [[nodiscard]] const Stage* find(std::string_view name) const {
    const auto found = std::ranges::find(stages_, name, &Stage::name);
    return found == stages_.end() ? nullptr : &*found;
  }

  static bool is_set(const Stage& stage, std::string_view option) {
    const Setting value = stage.option(option).get();
    const auto* items = std::get_if<std::vector<std::string>>(&value);
    return items != nullptr ? !items->empty() : !std::holds_alternative<std::nullptr_t>(value);
  }

  Stage& add(std::string name, std::string_view command, Options extra = {}) {
    Stage& stage = stages_.emplace_back();
    stage.name = std::move(name);
    stage.command = make_command(command);
    stage.options = stage.command->options();
    extra.insert(extra.begin(), stage.options.begin(), stage.options.end());
    std::ranges::move(study_.apply(*stage.command, extra), std::back_inserter(stage.options));
    return stage;
  }

  /// Returns whether the study has that stage.
  bool link(Stage& stage, const std::string& option, const std::string& source) const {
    if (find(source) == nullptr) return false;
    if (stage.option(option).kind == Option::Kind::path && is_set(stage, option))
      fail(fmt::format("[{}] takes its {} from [{}]; remove that key", stage.name, option, source));
    stage.links.push_back({.option = option, .stage = source});
    return true;
  }

  /// Where [sweep] is silent, its pair is that of [mine], and its cohorts are those of [survive].
  void plan_sweep() {
    Stage& sweep = add("sweep", "sweep");
    if (const Stage* mine = find("mine"); mine != nullptr && !study_.has("sweep.tumor"))
      inherit(*mine, "", sweep.options, [](const std::string& name) { return name; });
    const Stage* survive = find("survive");
    if (survive == nullptr || study_.has("sweep.cohort") || study_.has("sweep.expression")) return;
    for (const char* name : {"restarts", "min-group", "alpha"}) {
      if (!study_.has(std::string("sweep.") + name))
        copy_value(survive->option(name), sweep.option(name));
    }
    for (std::size_t i = 1; i <= survive->command->cohort_names().size(); ++i) {
      const std::string prefix = fmt::format("cohort.{}.", i);
      Options cohort = sweep.command->add_item("cohort");
      inherit(*survive, study_.has("survive.cohort") ? prefix : "", cohort,
              [&](const std::string& name) {
                return std::ranges::count(sweep.options, "cohort-" + name, &Option::name) > 0
                           ? "cohort-" + name
                           : name;
              });
      for (Option& option : cohort)
        sweep.options.emplace_back(std::move(option)).name.insert(0, prefix);
    }
  }

  /// Copies each option that the source has under `prefix`, unless [sweep] sets key_of(its name).
  template <class KeyOf>
  void inherit(const Stage& source, const std::string& prefix, const Options& options,
               const KeyOf& key_of) const {
    for (const Option& option : options) {
      const auto same = std::ranges::find(source.options, prefix + option.name, &Option::name);
      if (same != source.options.end() && !study_.has("sweep." + key_of(option.name)))
        copy_value(*same, option);
    }
  }

  void plan_merge() {
    Stage& merge = add("merge", "merge");
    link(merge, "from", "mine");
    const bool tested = link(merge, "survival", "survive");
    if (!tested && !is_set(merge, "survival") && merge.option("select").get() != Setting("all"))
      fail("select in [merge] needs survival tests; add a section [survive]");
  }

  void plan_connect() {
    Stage& connect = add("connect", "connect");
    if (is_set(connect, "survival") && !is_set(connect, "best-in"))
      fail("survival in [connect] needs best-in");
    const Setting united = connect.option("union").get();
    for (const std::string& name : std::get<std::vector<std::string>>(united)) {
      if (!is_set(connect, "sets") && !name.starts_with("BiNet") &&
          (!name.starts_with("Macro") || find("merge") == nullptr))
        fail(fmt::format("union in [connect] names {}, which no stage makes", shown(name)));
    }
    if (is_set(connect, "best-in")) {
      link(connect, "sets", "mine");
      if (link(connect, "survival", "survive")) {
        require_cohort("best-in", std::get<std::string>(connect.option("best-in").get()),
                       find("survive")->command->cohort_names());
      } else if (!is_set(connect, "survival")) {
        fail("best-in in [connect] needs survival tests; add a section [survive]");
      }
    } else if (!link(connect, "sets", "merge") || is_set(connect, "union")) {
      link(connect, "sets", "mine");
    }
    if (find("survive") == nullptr) return;

    // The new sets meet the same cohorts, which may be adjusted for one of the old sets.
    Stage& tests = add("survive-connectors", "survive");
    if (const Setting old = tests.option("sets").get(); is_set(tests, "sets")) {
      for (const std::string& file : std::get<std::vector<std::string>>(old))
        tests.option("untested-sets").set(file);
    }
    tests.option("sets").clear();
    link(tests, "untested-sets", "mine");
    link(tests, "sets", "connect");
  }

  void plan_enrich() {
    bool binets = find("merge") == nullptr;
    Stage& enrich = add("enrich", "enrich", {flag("binets", binets, "")});
    link(enrich, "sets", "merge");
    if (binets) link(enrich, "sets", "mine");
    link(enrich, "sets", "netsam");
  }

  void require_options(const Stage& stage) const {
    for (const Option& option : stage.options) {
      if (!option.required || is_set(stage, option.name) ||
          std::ranges::count(stage.links, option.name, &Stage::Link::option) > 0)
        continue;
      fail(fmt::format(
          "[{}] needs {}{}", stage.command->describe().name, option.name,
          option.name == "sets" || option.name == "from" ? ", or a section [mine]" : ""));
    }
  }

  const std::filesystem::path& file_;
  StudyFile study_;
  std::vector<Stage> stages_;
};

}  // namespace

const Option& Stage::option(std::string_view option_name) const {
  const auto found = std::ranges::find(options, option_name, &Option::name);
  if (found == options.end())
    throw std::logic_error(fmt::format("{} has no {}", name, option_name));
  return *found;
}

std::vector<Stage> plan_study(const std::filesystem::path& file) { return Planner(file).plan(); }

}  // namespace binet::cli
