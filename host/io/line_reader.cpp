#include "io/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/wording.hpp"
#include "io/fields.hpp"
#include "io/layout.hpp"

namespace binet {
namespace {

/// A block and its numbers fit a core's own cache.
constexpr std::size_t text_block_bytes = std::size_t{128} << 10;

bool has_lines(std::string_view text, std::size_t count) {
  for (; count > 0 && !text.empty(); --count) take_line(text);
  return count == 0;
}

}  // namespace

LineReader::LineReader(InputStream& stream)
    : stream_(stream),
      buffer_(stream.next_lines(text_block_bytes)),
      unread_(plain_text(stream.name(), buffer_)) {}

std::string_view LineReader::ahead() {
  constexpr std::size_t enough_lines = 64;
  constexpr std::size_t enough_bytes = std::size_t{2} << 20;
  constexpr std::size_t least_lines = 4;
  while (!has_lines(unread_, unread_.size() < enough_bytes ? enough_lines : least_lines)) {
    const std::string more = stream_.next_lines(std::max(text_block_bytes, unread_.size()));
    if (more.empty()) break;
    buffer_ = std::string(unread_) + more;
    unread_ = buffer_;
  }
  return unread_;
}

void LineReader::pass_to(std::string_view rest, std::size_t lines) {
  unread_ = rest;
  lines_ += lines;
}

std::optional<std::string_view> LineReader::next() {
  while (true) {
    if (unread_.empty()) unread_ = buffer_ = stream_.next_lines(text_block_bytes);
    if (unread_.empty()) return std::nullopt;
    const std::string_view line = take_line(unread_);
    check_line_count(name(), ++lines_);
    head_bytes_ += line.size();
    if (head_bytes_ > max_text_bytes) {
      fail(fmt::format("the text above the table is over the limit of {}",
                       megabytes(max_text_bytes)));
    }
    if (!is_blank(line)) return line;
  }
}

std::string LineReader::next_block() {
  if (!unread_.empty()) return std::string(std::exchange(unread_, {}));
  // Longer blocks keep the other threads busy while one waits for a huge page of a large matrix.
  constexpr std::size_t blocks_per_step = 64;
  return stream_.next_lines(text_block_bytes *
                            std::min<std::size_t>(4, 1 + (blocks_++ / blocks_per_step)));
}

void LineReader::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}, line {}: {}", name(), lines_, cause));
}

void check_line_count(std::string_view source, std::size_t lines) {
  if (lines <= max_lines) return;
  throw InputError(
      fmt::format("{} has more lines than the limit of {}", source, grouped(max_lines)));
}

}  // namespace binet
