#pragma once

#include <span>
#include <string_view>

namespace conet::server {

struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

/// The files of web/page, and openapi.json. embed.cmake writes the definition.
std::span<const EmbeddedFile> embedded_files();

}  // namespace conet::server
