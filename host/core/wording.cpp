#include "core/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace binet {

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string grouped(std::size_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string approximate(double count) {
  if (count < 0.001) return "under 0.001";
  if (count < 10) return fmt::format("{:.2g}", count);
  return grouped(static_cast<std::size_t>(std::llround(count)));
}

std::string probability(double log10, int digits) {
  // A double's own digits serve as far as it reaches. Past that, they serve a shifted value.
  if (log10 > -300) return fmt::format("{:.{}g}", std::pow(10.0, log10), digits);
  const double shift = std::ceil(log10) + 100;
  const std::string shifted = probability(log10 - shift, digits);
  const std::size_t mark = shifted.find('e');
  return fmt::format("{}e{:.0f}", shifted.substr(0, mark),
                     std::stod(shifted.substr(mark + 1)) + shift);
}

std::string bare(std::string_view text) {
  std::string quoted = shown(text);
  return quoted.erase(quoted.rfind('"'), 1).substr(1);
}

std::string megabytes(std::size_t bytes) {
  constexpr std::size_t unit = std::size_t{1} << 20;
  return fmt::format("{}M", (bytes + unit - 1) / unit);
}

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string examples(std::span<const std::string> ids, std::size_t most) {
  std::string text;
  for (const std::string& id : ids.first(std::min(most, ids.size()))) {
    text += (text.empty() ? "" : ", ") + shown(id);
  }
  if (ids.size() > most) text += fmt::format(" and {} more", grouped(ids.size() - most));
  return text;
}

}  // namespace binet
