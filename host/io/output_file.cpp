#include "io/output_file.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "core/pipeline.hpp"

namespace binet {

void write_lines(const std::filesystem::path& path, std::string_view header, std::size_t count,
                 const LineFormatter& format) {
  const auto require = [&](bool done) {
    if (!done)
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  };
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wb"), std::fclose);
  require(file != nullptr);
  const auto write = [&](std::string_view text) {
    require(text.empty() || std::fwrite(text.data(), text.size(), 1, file.get()) == 1);
  };
  write(header);

  // A chunk's number of lines follows their length so far.
  constexpr std::size_t chunk_bytes = std::size_t{96} << 10;
  struct LineBlock {
    std::size_t first = 0;
    std::size_t lines = 0;
    TextBuffer text;
  };
  std::atomic<std::size_t> chunk_lines = 16;
  std::size_t next = 0;
  run_pipeline<LineBlock>(
      [&](LineBlock& chunk) {
        chunk.lines = std::min<std::size_t>(count - next, chunk_lines);
        chunk.first = std::exchange(next, next + chunk.lines);
        return chunk.lines > 0;
      },
      [&](LineBlock& chunk) {
        chunk.text.clear();
        for (std::size_t i = 0; i < chunk.lines; ++i) format(chunk.first + i, chunk.text);
        chunk_lines = std::clamp<std::size_t>(chunk.lines * chunk_bytes / (chunk.text.size() + 1),
                                              1, 2 * chunk.lines);
      },
      [&](const LineBlock& chunk) { write({chunk.text.data(), chunk.text.size()}); });
  require(std::fclose(file.release()) == 0);
}

}  // namespace binet
