#include "effects/steps/product.hpp"

#include <fmt/core.h>

#include "effects/process/loopback.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using List = std::initializer_list<std::string_view>;

bool is_a_view(const fs::path& file) {
  const List views{".html", ".htm", ".jsx", ".tsx",  ".vue",   ".svelte", ".astro",  ".erb",
                   ".ejs",  ".pug", ".hbs", ".twig", ".jinja", ".heex",   ".cshtml", ".razor"};
  const List beside_the_product{"docs",     "doc",    "test",         "tests",   "fixtures",
                                "coverage", "vendor", "node_modules", "examples"};
  const auto is_beside = [&](const fs::path& part) {
    return contains(beside_the_product, part.native());
  };
  return contains(views, file.extension().native()) &&
         std::none_of(file.begin(), file.end(), is_beside);
}

/// A link could lead to any file of the user's, so only plain files count.
std::vector<fs::path> images_in(const fs::path& folder) {
  constexpr int deepest = 2;
  constexpr std::uintmax_t largest = 5 * limits::mib;
  const List images{".png", ".jpg", ".jpeg", ".webp", ".gif"};
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    const std::string name = at->path().filename();
    if (at.depth() >= deepest || name == "node_modules" || name.starts_with('.'))
      at.disable_recursion_pending();
    std::error_code gone;
    if (fs::is_regular_file(at->symlink_status(gone)) && at->file_size(gone) <= largest &&
        contains(images, lower_ascii(at->path().extension().native()))) {
      found.push_back(at->path());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace

bool has_user_interface(const git::Repo& repo, const std::string& commit) {
  const std::string files =
      git::read(repo, repo.root, {"ls-tree", "-r", "-z", "--name-only", commit}).value_or("");
  const std::vector<std::string_view> paths = split(files, '\0');
  return std::any_of(paths.begin(), paths.end(),
                     [](std::string_view path) { return is_a_view(path); });
}

JobHandle server_job(const WorkspaceContext& workspace, CardId card, const std::string& url) {
  return workspace.job_at(workspace.server_folder(card), url);
}

std::string url_of(std::uint16_t port) {
  return fmt::format("http://127.0.0.1:{}", port);
}

std::uint16_t port_of(std::string_view url) {
  return static_cast<std::uint16_t>(parse_count(url.substr(url.rfind(':') + 1)).value_or(0));
}

const std::string& server_url_for(const EffectContext& context) {
  const rules::Card& card = context.card();
  return card.parent == 0 ? card.server_url : context.world().card(card.parent)->server_url;
}

bool server_answers(const std::string& url, Duration patience) {
  return port_of(url) != 0 && answers_http(port_of(url), patience);
}

std::string find_browser(const std::string& path) {
  for (const char* name :
       {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"}) {
    if (const auto found = find_program(name, path)) return found->string();
  }
  return {};
}

std::vector<Attachment> screenshots_in(const fs::path& folder, const std::string& prefix,
                                       Blobs& blobs) {
  constexpr std::size_t most = 12;
  std::vector<Attachment> screenshots;
  std::set<std::string> names;
  for (const fs::path& image : images_in(folder)) {
    const Result<std::string> content = read_file(image);
    if (!content || screenshots.size() == most) continue;
    const std::string stem = slug_of(image.lexically_relative(folder).replace_extension().native());
    const std::string ending = lower_ascii(image.extension().native());
    std::string name = fmt::format("{}{}{}", prefix, stem, ending);
    // Two files may have one slug, and an attachment replaces another of its name.
    for (int twin = 2; !names.insert(name).second; ++twin) {
      name = fmt::format("{}{}-{}{}", prefix, stem, twin, ending);
    }
    screenshots.push_back({name, blobs.add(*content)});
  }
  return screenshots;
}

}  // namespace grid
