#include "io/fields.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/wording.hpp"

namespace binet {

bool is_missing(std::string_view cell) {
  static constexpr auto spellings = std::to_array<std::string_view>(
      {"na", "nan", "n/a", "null", "#n/a", "<na>", "-nan", "[not available]", "[not applicable]",
       "[not evaluated]", "[unknown]", "[discrepancy]"});
  if (cell.empty() || cell == "NA") return true;
  // Most cells are ruled out without a copy.
  const auto is_n = [](char c) { return c == 'n' || c == 'N'; };
  const bool possible = cell.size() <= 4 && (is_n(cell[0]) || (cell.size() == 4 && is_n(cell[1])));
  if (!possible && cell[0] != '[') return false;
  return std::ranges::find(spellings, lowercase(cell)) != spellings.end();
}

bool is_infinite(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::string lower = lowercase(cell);
  return lower == "inf" || lower == "infinity";
}

bool is_blank(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"' || c == '\n' || c == '\r';
  });
}

bool starts_with_key(std::string_view text, std::string_view key) {
  if (text.starts_with('"')) text.remove_prefix(1);
  return text.starts_with(key[0]) && lowercase(text.substr(0, key.size())) == key;
}

std::string_view take_line(std::string_view& text) {
  // In steps, or a file with only one kind of line end would be searched to its end for each line.
  constexpr std::size_t step = 1024;
  std::size_t end = 0;
  for (std::size_t found = step; found == step; end += found) {
    const std::string_view part = text.substr(end, step);
    found = std::min({part.find('\n'), part.find('\r'), part.size()});
  }
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  return line;
}

[[gnu::flatten]] std::string_view FieldReader::field() {
  at_ = after_spaces(at_);
  std::string_view text;
  if (at_ != end_ && *at_ == '"' && unquote()) {
    text = unquoted_;
  } else {
    const char* end = field_end(at_);
    text = {std::exchange(at_, end), end};
    while (text.ends_with(' ')) text.remove_suffix(1);
  }
  pass_separator();
  return text;
}

std::vector<std::string> FieldReader::record() {
  std::vector<std::string> fields = {std::string(field())};
  while (!record_ended_) {
    const std::string_view text = field();
    if (fields.size() < max_fields || (fields.size() == max_fields && !text.empty()))
      fields.emplace_back(text);
  }
  return fields;
}

std::size_t FieldReader::count_fields() {
  std::size_t count = 1;
  for (field(); !record_ended_; field()) ++count;
  return count;
}

bool FieldReader::at_blank_record() const {
  const char* at = at_;
  const char delimiter = dialect_.delimiter;
  while (at != end_ && (*at == delimiter || *at == ' ' || *at == '\t' || *at == '"')) ++at;
  return at == end_ || *at == '\n' || *at == '\r';
}

void FieldReader::skip_line() {
  std::string_view text = rest();
  take_line(text);
  at_ = text.data();
  record_ended_ = true;
  ++lines_;
}

[[gnu::flatten]] std::size_t FieldReader::numbers(double* out, std::size_t count) {
  const fast_float::parse_options format(fast_float::chars_format::general, dialect_.decimal_mark);
  const char delimiter = dialect_.delimiter;
  if (delimiter == dialect_.decimal_mark) return 0;
  const char* at = at_;
  std::size_t done = 0;
  for (; done < count; ++done) {
    const auto [stop, error] = fast_float::from_chars_advanced(at, end_, out[done], format);
    if (error != std::errc() || stop == end_ || *stop != delimiter || !std::isfinite(out[done]))
      break;
    at = stop + 1;
  }
  at_ = at;
  return done;
}

const char* FieldReader::after_spaces(const char* at) const {
  while (at != end_ && *at == ' ') ++at;
  return at;
}

const char* FieldReader::field_end(const char* at) const {
  // Eight bytes at a time, since the length of a field is what a branch cannot foresee.
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (; std::endian::native == std::endian::little && end_ - at >= 8; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, 8);
    const auto marks = [&](char c) { return ((word ^ (ones * c)) - ones) & ~(word ^ (ones * c)); };
    const std::uint64_t found =
        (marks(dialect_.delimiter) | marks('\n') | marks('\r')) & (ones << 7);
    if (found != 0) return at + (std::countr_zero(found) / 8);
  }
  while (!ends_field(at)) ++at;
  return at;
}

[[gnu::noinline]] bool FieldReader::unquote() {
  const bool spaced = dialect_.delimiter == ' ';
  const auto closes = [&](const char* quote) {
    return ends_field(spaced ? quote + 1 : after_spaces(quote + 1));
  };
  unquoted_.clear();
  for (const char* at = at_ + 1; at != end_; ++at) {
    const bool quote_follows = at + 1 != end_ && at[1] == '"';
    if (quote_follows && (*at == '"' || (*at == '\\' && (spaced || !closes(at + 1))))) {
      ++at;
    } else if (*at == '"') {
      if (!closes(at)) return false;
      lines_ += std::ranges::count(unquoted_, '\n');
      at_ = spaced ? at + 1 : after_spaces(at + 1);
      return true;
    } else if (!dialect_.multiline && (*at == '\n' || *at == '\r')) {
      return false;
    }
    unquoted_ += *at;
  }
  return false;
}

void FieldReader::pass_separator() {
  const char* from = at_;
  at_ = after_spaces(at_);
  record_ended_ = at_ == end_ || *at_ == '\n' || *at_ == '\r';
  if (!record_ended_) {
    if (at_ == from) ++at_;
    return;
  }
  ++lines_;
  if (at_ != end_ && *at_ == '\r') ++at_;
  if (at_ != end_ && *at_ == '\n') ++at_;
}

}  // namespace binet
