#include "io/fields.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>

#include <cmath>

#include "core/wording.hpp"

namespace binet {

bool is_missing(std::string_view cell) {
  static constexpr std::array<std::string_view, 6> spellings = {"na",   "nan",  "n/a",
                                                                "null", "#n/a", "[not available]"};
  return cell.empty() || std::ranges::find(spellings, lowercase(cell)) != spellings.end();
}

std::string_view FieldReader::field() {
  at_ = after_spaces(at_);
  std::string_view text;
  if (at_ != end_ && *at_ == '"' && unquote()) {
    text = unquoted_;
  } else {
    const char* begin = at_;
    while (!ends_field(at_)) ++at_;
    text = {begin, at_};
    while (text.ends_with(' ')) text.remove_suffix(1);
  }
  pass_separator();
  return text;
}

std::vector<std::string> FieldReader::record() {
  std::vector<std::string> fields = {std::string(field())};
  while (!record_ended_) fields.emplace_back(field());
  return fields;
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

bool FieldReader::unquote() {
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
