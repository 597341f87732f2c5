#include "cli/context.hpp"

#include "cli/render/feed.hpp"

namespace grid::cli {

Exit Context::answer_with(std::string_view document, std::string_view text) const {
  console.print(json ? std::string(document) + "\n" : std::string(text));
  return Exit::done;
}

Outlet Context::progress(std::string activity) const {
  if (!console.error_style().colour) return {};
  return {.progress = [this, activity = std::move(activity)](std::uint64_t done,
                                                             std::uint64_t total) -> Result<> {
    const Layout layout{console.error_style(), console.columns(Channel::errors)};
    console.show_status(Channel::errors, render_progress(activity, done, total, layout));
    return {};
  }};
}

}  // namespace grid::cli
