// run, and report.
#include <fmt/format.h>

#include "binet/error.hpp"
#include "cli/command.hpp"
#include "cli/study.hpp"
#include "io/documents.hpp"
#include "report/report.hpp"

namespace binet::cli {
namespace {

class RunCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "run",
            .summary = "Run every stage of a TOML study, and write its report",
            .out = "Folder for the stages and report.html; --force reuses its unchanged stages",
            .positional = "config"};
  }

  Options options() override { return {}; }
  [[nodiscard]] bool shares_work() const override { return true; }

  std::string run(const Invocation& invocation) override {
    const std::filesystem::path& study = invocation.common.config;
    if (study.empty())
      throw InputError("name a study file, as in: binet run study.toml --out results");
    Job job(invocation);
    if (!job.leads()) {
      follow_study(study, invocation);
      return "";
    }
    job.read("study", study, [](InputStream& stream) { return stream.name(); });
    const std::string summary = run_study(study, invocation, job);
    job.finish();
    return fmt::format("{}\nReport: {}\n", summary, (invocation.common.out / report_name).string());
  }
};

class ReportCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "report",
            .summary = "Write one self-contained page for any result folder",
            .out = "An .html file, or a folder for report.html; by default the result folder",
            .positional = "from",
            .default_out = ""};
  }

  Options options() override { return {required(path("from", from_, "Result folder"))}; }

  std::string run(const Invocation& invocation) override {
    const RunRecord record = read_run_record(from_);
    Invocation call = invocation;
    std::filesystem::path& page = call.common.out;
    // A folder's own page holds nothing that the folder does not.
    call.common.force = call.common.force || page.empty();
    if (page.extension() != ".html" && page.extension() != ".htm")
      page = (page.empty() ? from_ : page) / report_name;
    Job job(call, StagedOutput::Kind::document);
    job.progress().begin("report", 0);
    const std::filesystem::path study = text_in(record.options, "config");
    write_report(from_, record.command == "run" ? study.stem().string() : record.command,
                 job.output());
    job.finish();
    return fmt::format("Report: {}\n", page.string());
  }

 private:
  std::filesystem::path from_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }
std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace binet::cli
