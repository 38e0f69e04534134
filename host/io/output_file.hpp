#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>

namespace binet {

using TextBuffer = fmt::memory_buffer;
/// Appends one line, with its line break, or nothing. It is called from several threads.
using LineFormatter = std::function<void(std::size_t line, TextBuffer& out)>;

/// Writes `header` and then `count` lines, which are formatted in parallel.
/// A failure, that of the last flush included, throws std::system_error.
void write_lines(const std::filesystem::path& path, std::string_view header, std::size_t count = 0,
                 const LineFormatter& format = {});

}  // namespace binet
