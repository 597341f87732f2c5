#pragma once
// The daemon's other replies as people read them.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// What work in a project would start from, where it would go and who would pay.
std::string render_briefing(const Briefing& briefing, Style style);
std::string render_server(const ServerStatus& status);
std::string render_settings(const std::vector<SettingView>& settings, Style style);
/// For a terminal: safe, with added and removed lines in colour.
std::string render_diff(std::string_view diff, Style style);
std::string render_branches(const std::vector<BranchView>& branches, Style style);
std::string render_branch(const BranchView& branch, Style style);
/// The files that it has in common with another card.
std::string overlap_phrase(const SimilarCard& card);
std::string render_suggestions(const Suggestions& guesses, Style style);

}  // namespace grid::cli
