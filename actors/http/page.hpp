#pragma once
// The bundle of web/, which the build embeds.

#include <string_view>

namespace grid::actors::http::page {

extern const std::string_view index_html;
extern const std::string_view app_js;
extern const std::string_view app_css;

}  // namespace grid::actors::http::page
