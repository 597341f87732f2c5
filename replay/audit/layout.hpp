#pragma once
// What the writer and the reader of JSON Lines exports agree on. docs/audit.md is the reference.

#include <string>
#include <string_view>

#include "events/support/limits.hpp"

namespace grid::replay::audit::layout {

/// Raise it when a reader of today would misjudge an export. Every format keeps the attributes
/// `gridformat` and `gridchain` as they are, so that an older reader can tell newer from damaged.
inline constexpr std::uint64_t version = 1;

/// Admits all the output of a run, however badly it escapes.
inline constexpr std::size_t longest_line = 8 * limits::output_bytes;

// Inside a JSON string every quote has a backslash before it, so no text can imitate these.
inline constexpr std::string_view evidence_start = R"(,"record":")";
inline constexpr std::string_view chain_start = R"(,"gridchain":")";
inline constexpr std::string_view signature_start = R"(","gridsignature":")";
inline constexpr std::string_view line_end = R"("})";

/// The running hash before the first line. Each line's is the SHA-256, in hex, of the one before
/// and of the line up to `chain_start`.
inline std::string first_chain() {
  return std::string(64, '0');
}

/// No seal begins like this, so neither signature can pass for the other.
inline std::string signed_text(std::string_view last_chain) {
  return "grid-export\n" + std::string(last_chain) + "\n";
}

}  // namespace grid::replay::audit::layout
