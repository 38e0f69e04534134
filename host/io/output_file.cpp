#include "io/output_file.hpp"

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

namespace binet {

void write_lines(const std::filesystem::path& path, std::string_view header, std::size_t count,
                 const LineFormatter& format) {
  const auto require = [&](bool done) {
    if (!done)
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  };
  std::unique_ptr<std::FILE, decltype(&std::fclose)> file(std::fopen(path.c_str(), "wb"),
                                                          std::fclose);
  require(file != nullptr);
  const auto write = [&](std::string_view text) {
    require(text.empty() || std::fwrite(text.data(), text.size(), 1, file.get()) == 1);
  };
  write(header);

  // A chunk's number of lines follows their length so far.
  constexpr std::size_t chunk_bytes = std::size_t{96} << 10;
  using Lines = std::pair<std::size_t, std::size_t>;
  std::atomic<std::size_t> chunk_lines = 16;
  std::size_t next = 0;
  const auto share_out = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    const std::size_t begin = std::exchange(next, std::min(count, next + chunk_lines));
    return Lines(begin, next);
  };
  const auto fill = [&](Lines lines) {
    TextBuffer text;
    text.reserve(chunk_bytes * 5 / 4);
    for (std::size_t line = lines.first; line < lines.second; ++line) format(line, text);
    const std::size_t done = lines.second - lines.first;
    chunk_lines = std::clamp<std::size_t>(done * chunk_bytes / (text.size() + 1), 1, 2 * done);
    return text;
  };
  tbb::parallel_pipeline(
      std::min(2 * tbb::this_task_arena::max_concurrency(), 16),
      tbb::make_filter<void, Lines>(tbb::filter_mode::serial_in_order, share_out) &
          tbb::make_filter<Lines, TextBuffer>(tbb::filter_mode::parallel, fill) &
          tbb::make_filter<TextBuffer, void>(
              tbb::filter_mode::serial_in_order,
              [&](const TextBuffer& text) { write({text.data(), text.size()}); }));
  require(std::fclose(file.release()) == 0);
}

}  // namespace binet
