#pragma once

#include <string>

#include "report/contents.hpp"

namespace binet {

/// The JSON that the page's script draws from. It is cut to about 12 MB, and lists what it left
/// out.
std::string page_data(const Contents& contents, const std::string& title);

}  // namespace binet
