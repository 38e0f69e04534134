#include "cli/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "binet/error.hpp"
#include "cli/study_plan.hpp"
#include "io/digest.hpp"
#include "io/documents.hpp"
#include "report/report.hpp"

namespace binet::cli {
namespace {

namespace fs = std::filesystem;

/// A second name for each file, which costs no space; or else a copy.
void clone_result(const fs::path& from, const fs::path& to) {
  fs::remove_all(to);
  fs::create_directory(to);
  for (const std::string& name : files_of_result(from)) {
    std::error_code no_links;
    fs::create_hard_link(from / name, to / name, no_links);
    if (no_links) fs::copy_file(from / name, to / name);
  }
}

/// With its links set to the folders in `work`, if `linked`.
Invocation invocation_of(const Stage& stage, const Invocation& study, const fs::path& work,
                         bool linked) {
  for (const auto& [option, source] : stage.links) {
    if (linked) stage.option(option).set((work / source).string());
  }
  Invocation call{.command = stage.command->describe().name,
                  .arguments = study.arguments,
                  .common = study.common,
                  .options = {}};
  call.common.out = work / stage.name;
  call.common.force = true;
  if (stage.command->shares_work()) call.ranks = study.ranks;
  for (const Option& option : stage.options) call.options.emplace_back(option.name, option.get());
  call.options.emplace_back("seed", call.common.seed);
  return call;
}

class StudyRun {
 public:
  StudyRun(const fs::path& file, const Invocation& invocation, Job& job)
      : invocation_(invocation), job_(job), stages_(plan_study(file)), work_(job.checkpoints()) {}

  std::string run() {
    job_.progress().begin("check", 0);
    for (Stage& stage : stages_) in_stage(stage, [&] { check(stage); });
    std::string summary;
    for (Stage& stage : stages_) {
      job_.progress().begin(stage.name, 0);
      job_.progress().note(fmt::format("[{}]", stage.name));
      in_stage(stage, [&] { summary += fmt::format("[{}]\n{}", stage.name, perform(stage)); });
      clone_result(work_ / stage.name, job_.output() / stage.name);
    }
    return summary;
  }

 private:
  template <class Step>
  static void in_stage(const Stage& stage, const Step& step) {
    try {
      step();
    } catch (const InputError& error) {
      throw InputError(fmt::format("[{}] {}", stage.name, error.what()));
    }
  }

  /// What a file is to a stage: its name, which tables may show, and its content.
  std::string describe_input(const fs::path& input) {
    job_.protect(input);
    if (fs::is_other(input))
      throw InputError(fmt::format("{} is a pipe or a device, and a study reads its inputs twice",
                                   input.string()));
    const auto [known, fresh] = digests_.try_emplace(input);
    if (fresh && fs::exists(input)) written_[input] = fs::last_write_time(input);
    if (fresh && fs::exists(input))
      known->second = path_digest(input);  // --adjust-set may be a name
    return input.filename().string() + '\n' + known->second;
  }

  /// A checksum of all that decides a stage's result, apart from the earlier stages.
  std::string own_recipe(const Stage& stage) {
    std::string text = fmt::format("{} {}\n", program_digest(), invocation_.common.seed);
    for (const Option& option : stage.options) {
      Setting value = option.get();
      if (option.kind == Option::Kind::path || option.kind == Option::Kind::paths) {
        if (auto* file = std::get_if<std::string>(&value)) *file = describe_input(*file);
        if (auto* files = std::get_if<std::vector<std::string>>(&value)) {
          for (std::string& file : *files) file = describe_input(file);
        }
      }
      text += fmt::format("{}={}\n", option.name, spelled(value));
    }
    return text_digest(text);
  }

  /// The folder of an earlier run whose recipe starts so, and whose files are as it wrote them.
  [[nodiscard]] std::optional<fs::path> earlier_result(const Stage& stage,
                                                       std::string_view recipe) const {
    for (const fs::path& folder : {work_ / stage.name, invocation_.common.out / stage.name}) {
      try {
        const RunRecord record = read_run_record(folder);
        if (record.recipe.starts_with(recipe) && record.content == path_digest(folder))
          return folder;
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it is made again
      }
    }
    return std::nullopt;
  }

  void check(Stage& stage) {
    const std::string& recipe = recipes_[stage.name] = own_recipe(stage);
    if (earlier_result(stage, recipe)) return;
    const Invocation call = invocation_of(stage, invocation_, work_, false);
    Job rehearsal(call, Job::Rehearsal());
    stage.command->rehearse(rehearsal);
  }

  /// A result of other inputs than its recipe names would be reused in their place.
  void require_same_inputs(const fs::path& result) const {
    for (const auto& [input, time] : written_) {
      std::error_code gone;
      if (fs::last_write_time(input, gone) == time) continue;
      fs::remove_all(result);
      throw InputError(
          fmt::format("{} changed while the study ran; run it again to go on", input.string()));
    }
  }

  std::string perform(Stage& stage) {
    std::string sources;
    for (const auto& [option, source] : stage.links)
      sources += option + read_run_record(work_ / source).content;
    Invocation call = invocation_of(stage, invocation_, work_, true);
    call.recipe = recipes_[stage.name] + '-' + text_digest(sources);
    const std::optional<fs::path> earlier = earlier_result(stage, call.recipe);
    if (earlier == call.common.out) return "Done by a run that broke off, and reused.\n";
    fs::remove_all(call.common.out);
    if (!earlier) {
      if (call.ranks != nullptr) call.ranks->share(call.common.out.string(), stop_if_signalled);
      std::string summary = stage.command->run(call);
      require_same_inputs(call.common.out);
      return summary;
    }
    clone_result(*earlier, call.common.out);
    return "Unchanged, and reused.\n";
  }

  const Invocation& invocation_;
  Job& job_;
  std::vector<Stage> stages_;
  fs::path work_;

  std::map<fs::path, std::string> digests_;
  std::map<fs::path, fs::file_time_type> written_;
  std::map<std::string, std::string> recipes_;
};

}  // namespace

void follow_study(const fs::path& file, const Invocation& invocation) {
  const std::vector<Stage> stages = plan_study(file);
  // The leader names the folder of each stage that it wants help with.
  for (fs::path out; !(out = invocation.ranks->share("", stop_if_signalled)).empty();) {
    const auto stage = std::ranges::find(stages, out.filename().string(), &Stage::name);
    if (stage == stages.end()) throw InputError("this rank has another study file than rank 0");
    Invocation call = invocation_of(*stage, invocation, out.parent_path(), true);
    call.recipe = "followed";
    stage->command->run(call);
  }
}

std::string run_study(const fs::path& file, const Invocation& invocation, Job& job) {
  std::string summary = StudyRun(file, invocation, job).run();
  if (invocation.ranks != nullptr) invocation.ranks->share("", stop_if_signalled);
  job.progress().begin("report", 0);
  write_report(job.output(), file.stem().string(), job.output() / report_name);
  return summary;
}

}  // namespace binet::cli
