#pragma once
// Where packages come from, as entries of `allow_hosts`.

#include "effects/process/command.hpp"

namespace grid::network {

/// The public ones. Where uploads go to a host of their own, that host is not among them.
const std::vector<std::string>& common_registries();

/// Those that the user's variables and package settings name, and the settings in `checkout`,
/// which no run may be able to write. That may be empty.
std::vector<std::string> own_registries(const Environment& user, const fs::path& checkout);

/// Whether it says where packages come from.
bool names_a_registry(std::string_view variable);

}  // namespace grid::network
