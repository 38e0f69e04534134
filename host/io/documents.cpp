#include "io/documents.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

namespace binet {

bool is_own_document(const std::filesystem::path& file) {
  // A SIF file has no header, and so is known by the relations that binet names.
  constexpr std::array<std::string_view, 7> marks = {document_mark,
                                                     "\ttumor-stroma\t",
                                                     "\tcase-only\t",
                                                     "\tcontrol-only\t",
                                                     "\tco-expressed\t",
                                                     "id\tlabel\tgene\tside",
                                                     "source\tinteraction\ttarget\tweight\n"};
  std::string start(4096, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return std::ranges::any_of(
      marks, [&](std::string_view mark) { return start.find(mark) != std::string::npos; });
}

}  // namespace binet
