#include "io/documents.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

namespace binet {

bool is_own_document(const std::filesystem::path& file) {
  // SIF has no header, and so is known by the relations that binet names, or by its first node.
  constexpr std::array<std::string_view, 6> marks = {document_mark,      "\ttumor-stroma\t",
                                                     "\tcase-only\t",    "\tcontrol-only\t",
                                                     "\tlearned-edge\t", "id\tlabel\tgene\tside"};
  std::string start(4096, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  const std::string_view text = start;
  if (text == "source\tinteraction\ttarget\tweight\n" ||
      (text.starts_with("tumor:") && text.find('\t') == std::string_view::npos))
    return true;
  return std::ranges::any_of(
      marks, [&](std::string_view mark) { return start.find(mark) != std::string::npos; });
}

}  // namespace binet
