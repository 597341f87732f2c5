#pragma once
// Answers about the past, as people read them.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

std::string render_why(const Explanation& why, const Layout& layout);
/// Where a replay has stopped: the card as it stood, and what the engine wanted next.
std::string render_state(const Explanation& why, Style style);
std::string render_blame(const Blame& blame, const Layout& layout);
std::string render_disc(const Disc& disc, const Layout& layout);
/// A long text under a heading, safe and otherwise as it is. Nothing if it is empty.
std::string render_section(std::string_view heading, std::string_view text, Style style);
/// `supposed` holds the settings of `--with`.
std::string render_check(const CheckResult& result, const std::vector<std::string>& supposed,
                         const Layout& layout);

/// The hunks of a unified diff between two texts.
std::string line_diff(std::string_view before, std::string_view after);

}  // namespace grid::cli
