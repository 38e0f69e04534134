#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <new>
#include <stdexcept>
#include <system_error>

#include "binet/error.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"

namespace binet::cli {
namespace {

enum ExitStatus : std::uint8_t { success = 0, failure = 1, bad_input = 2 };

void validate(const CommonSettings& common) {
  constexpr std::uint64_t most_threads = 4096;
  constexpr std::size_t least_memory = std::size_t{1} << 20;
  if (common.threads < 1 || common.threads > most_threads) {
    throw InputError(
        fmt::format("--threads is {}, but must be from 1 to {}", common.threads, most_threads));
  }
  if (common.memory < least_memory) {
    throw InputError(
        fmt::format("--memory is only {} bytes; add a unit, as in 500M or 8G", common.memory));
  }
  validate(common.device);
}

void run(const std::vector<std::string>& arguments) {
  const std::vector<std::unique_ptr<Command>> commands = all_commands();
  const std::optional<Selection> selection = parse_arguments(arguments, commands);
  if (!selection) return;
  const Invocation& invocation = selection->invocation;
  validate(invocation.common);

  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  invocation.common.threads);
  tbb::task_arena arena(static_cast<int>(invocation.common.threads));
  std::string summary = arena.execute([&] { return selection->command->run(invocation); });
  // A command with a report ends by saying where that is.
  if (!invocation.common.out.empty() && summary.find("Report: ") == std::string::npos)
    summary += fmt::format("Wrote {}\n", invocation.common.out.string());
  if (!(std::cout << summary << std::flush) && errno != EPIPE) {
    throw std::system_error(errno, std::generic_category(),
                            "the work is done, but its summary was not printed");
  }
}

ExitStatus report(std::string_view message, ExitStatus status) {
  std::cerr << "binet: " << message << '\n';
  die_if_signalled();
  return status;
}

}  // namespace
}  // namespace binet::cli

int main(int count, char** arguments) {
  using namespace binet::cli;
  try {
    handle_signals();
    run({arguments + 1, arguments + count});
    return success;
  } catch (const binet::InputError& error) {
    return report(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return report("out of memory. Set --memory to what this machine can spare", failure);
  } catch (const std::logic_error& error) {
    return report(std::string("internal error: ") + error.what(), failure);
  } catch (const std::exception& error) {
    return report(error.what(), failure);
  }
}
