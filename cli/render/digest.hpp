#pragma once

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

/// About one screen: each part shows its first few cards, and counts the rest.
std::string render_digest(const Digest& digest, const Layout& layout);
/// The part of it that `status` shows too. Nothing if there are no such cards.
std::string render_to_land(const std::vector<CardView>& cards, const Layout& layout);

}  // namespace grid::cli
