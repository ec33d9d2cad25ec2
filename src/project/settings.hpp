#pragma once

#include <string_view>

#include "conet/project.hpp"

namespace conet {

/// Underscores may stand for hyphens. The Error gives the nearest names.
const Setting& require_setting(std::string name);

/// The catalogue's files, under the names that the project file has for them.
CatalogueFiles read_catalogue_files(const Project& project);

/// The project's options for its histories, with what the catalogue declares.
HistoryOptions history_options(const Project& project, const CatalogueFiles& files);

}  // namespace conet
