// XXH128 checksums, in hexadecimal.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace binet {

std::string text_digest(std::string_view text);

/// Of a file's bytes, or of the names and bytes of the files that binet wrote into a folder, apart
/// from run.json. Throws InputError if they cannot be read.
std::string path_digest(const std::filesystem::path& path);

/// Of the running program: another build may give other results.
const std::string& program_digest();

/// Of the names and bytes of all files in a folder that has no run.json yet.
std::string fresh_folder_digest(const std::filesystem::path& folder);

}  // namespace binet
