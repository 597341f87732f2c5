#include "effects/git/parts/loose_refs.hpp"

#include "effects/git/parts/layout.hpp"

namespace grid::git {
namespace {

/// No other name leads to a ref's own file.
bool is_plain(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
  return name.starts_with("refs/") && !name.ends_with(".lock") && !has("/.") && !has("//") &&
         !has(std::string_view("\0", 1));
}

/// A link is an old way to write a symbolic ref.
std::string line_in_plain_file(const fs::path& file) {
  return kind_of_file(file) == fs::file_type::regular ? line_in(file) : "";
}

std::optional<std::string> if_full_id(std::string text) {
  if (!is_full_id(text)) return std::nullopt;
  return text;
}

}  // namespace

bool is_full_id(std::string_view text) {
  constexpr std::size_t sha1_digits = 40;
  constexpr std::size_t sha256_digits = 64;
  return (text.size() == sha1_digits || text.size() == sha256_digits) &&
         text.find_first_not_of("0123456789abcdef") == text.npos &&
         text.find_first_not_of('0') != text.npos;  // The HEAD of a half-made worktree.
}

std::optional<std::string> loose_ref(const Repo& repo, std::string_view name) {
  const Result<fs::path> common = common_folder(repo);
  if (!common || !is_plain(name)) return std::nullopt;
  return if_full_id(line_in_plain_file(*common / name));
}

std::optional<std::string> loose_head(const Repo& repo, const fs::path& checkout) {
  constexpr std::string_view symbolic = "ref: ";
  const fs::path git_folder = git_folder_of(checkout);
  if (git_folder.empty()) return std::nullopt;
  const std::string head = line_in_plain_file(git_folder / "HEAD");
  if (!head.starts_with(symbolic)) return if_full_id(head);
  return loose_ref(repo, std::string_view(head).substr(symbolic.size()));
}

}  // namespace grid::git
