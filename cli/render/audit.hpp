#pragma once
// What was verified, erased, checked or repaired, as people read it.

#include "cli/render/style.hpp"
#include "events/schema/rpc.hpp"

namespace grid::cli {

std::string render_verified(const Verified& verified, const Layout& layout);
std::string render_redaction(const Redaction& redaction, const Layout& layout);
std::string render_checkup(const Checkup& checkup, const Layout& layout);
std::string render_tried(const Tried& tried, Style style);
std::string render_repair(const Repair& repair, Style style);

}  // namespace grid::cli
