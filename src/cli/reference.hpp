// The generated reference documents that `worldfarm help --as FORM` prints.
#pragma once

#include <string>

namespace worldfarm::cli {

/// docs/settings.md
std::string render_settings_markdown();
std::string render_man_page();
std::string render_bash_completion();

}  // namespace worldfarm::cli
