#pragma once
// A workspace whose programs die if they take too much memory or CPU time, and its doors.

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// Far beyond both caps on memory.
inline constexpr std::uintmax_t huge_bytes = std::uintmax_t{64} << 30;

/// It has one card, in Inbox.
class Capped : public Workspace {
 public:
  explicit Capped(const Json& settings = Json::object());
  Capped(const Capped&) = delete;
  Capped& operator=(const Capped&) = delete;
  /// Checks that the capped daemon is still the one that answers.
  ~Capped();

  // Each of these three returns the reply.

  /// `source` is shell code, whose output becomes standard input.
  std::string by_cli(const Words& arguments, const std::string& source = "true",
                     const std::string& input = {}) const;
  std::string by_http(const std::string& request, const std::string& body,
                      std::optional<std::uintmax_t> claimed_length = {}) const;
  std::string by_mcp(const std::string& tool, const Json& arguments) const;

  /// Saves card 1's file, and returns the card's new problem.
  std::string by_file(const std::string& text, std::optional<std::uintmax_t> size = {}) const;

  /// Takes no room on the disk.
  fs::path huge_file() const;

  /// From now on, no event may be added.
  void mark();
  /// That the reply names the limit, and that nothing was stored since the mark.
  void expect_refusal(const std::string& reply, const std::string& limit) const;

 private:
  Json last_seq() const;

  int daemon_ = 0;
  Json marked_;
};

}  // namespace grid::test
