#include "report/report.hpp"

#include <string_view>

#include "io/output_file.hpp"
#include "report/contents.hpp"
#include "report/page_data.hpp"

namespace binet {

/// The files of report/page as one, made by cmake/page.cmake.
const char* report_page();

void write_report(const std::filesystem::path& folder, const std::string& title,
                  const std::filesystem::path& page) {
  constexpr std::string_view slot = "{{data}}";
  const std::string_view frame = report_page();
  std::string text(frame.substr(0, frame.find(slot)));
  // In JSON, < stands only within strings. With none left, no text can end the element.
  for (const char letter : page_data(read_contents(folder), title)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  text += frame.substr(frame.find(slot) + slot.size());
  write_lines(page, text);
}

}  // namespace binet
