#include "effects/sandbox/packages.hpp"

#include "effects/pattern.hpp"
#include "effects/sandbox/places.hpp"
#include "events/support/limits.hpp"

namespace grid::sandbox {
namespace {

/// Files that only hold logins, such as Cargo's credentials and .pypirc, are not among them.
constexpr std::array settings = {
    Place{"NPM_CONFIG_GLOBALCONFIG", ".config/npm/npmrc"},
    in_config("pnpm"),
    in_home(".yarnrc"),
    in_home(".yarnrc.yml"),
    in_home(".bunfig.toml"),
    Place{"PIP_CONFIG_FILE", ".pip/pip.conf"},
    in_config("pip/pip.conf"),
    Place{"UV_CONFIG_FILE", ".config/uv/uv.toml"},
    in_config("pypoetry/config.toml"),
    in_config("pdm/config.toml"),
    Place{"CONDARC", ".condarc"},
    in_home(".mambarc"),
    Place{"CARGO_HOME", ".cargo", "config"},
    Place{"CARGO_HOME", ".cargo", "config.toml"},
    Place{"CARGO_HOME", ".cargo", "env"},
    Place{"GOENV", ".config/go/env"},
    in_home(".m2/settings.xml"),
    in_home(".m2/toolchains.xml"),
    in_home(".mavenrc"),
    Place{"GRADLE_USER_HOME", ".gradle", "gradle.properties"},
    Place{"GRADLE_USER_HOME", ".gradle", "init.d"},
    Place{"GRADLE_USER_HOME", ".gradle", "init.gradle"},
    Place{"GRADLE_USER_HOME", ".gradle", "init.gradle.kts"},
    in_home(".sbt/repositories"),
    in_home(".gemrc"),
    Place{"BUNDLE_USER_CONFIG", ".bundle/config"},
    in_config("composer/config.json"),
    in_home(".nuget/NuGet/NuGet.Config"),
};

constexpr std::array certificates_variables = {
    "SSL_CERT_FILE",      "SSL_CERT_DIR",   "NODE_EXTRA_CA_CERTS", "npm_config_cafile", "PIP_CERT",
    "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",      "CARGO_HTTP_CAINFO"};

/// By name, since ~/.cache as a whole holds logins and browsers' data too.
constexpr std::array caches = {
    Place{"npm_config_cache", ".npm", "_cacache"},
    in_data("pnpm/store"),
    in_cache("pnpm"),
    Place{"YARN_CACHE_FOLDER", ".cache/yarn"},
    Place{"YARN_GLOBAL_FOLDER", ".yarn/berry"},
    Place{"BUN_INSTALL", ".bun", "install/cache"},
    Place{"COREPACK_HOME", ".cache/node/corepack"},
    Place{"DENO_DIR", ".cache/deno"},
    in_cache("node-gyp"),
    Place{"PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright"},
    in_cache("puppeteer"),
    in_cache("Cypress"),
    Place{"PIP_CACHE_DIR", ".cache/pip"},
    Place{"UV_CACHE_DIR", ".cache/uv"},
    Place{"POETRY_CACHE_DIR", ".cache/pypoetry"},
    in_cache("pdm"),
    Place{"PRE_COMMIT_HOME", ".cache/pre-commit"},
    in_cache("mise"),
    Place{"CARGO_HOME", ".cargo", "registry"},
    Place{"CARGO_HOME", ".cargo", "git"},
    Place{"GOPATH", "go", "pkg"},
    Place{"GOMODCACHE", "go/pkg"},
    Place{"GOCACHE", ".cache/go-build"},
    in_home(".m2/repository"),
    Place{"MAVEN_USER_HOME", ".m2", "wrapper"},
    Place{"GRADLE_USER_HOME", ".gradle", "caches"},
    Place{"GRADLE_USER_HOME", ".gradle", "wrapper"},
    Place{"GRADLE_USER_HOME", ".gradle", "jdks"},
    in_cache("coursier"),
    in_cache("composer"),
    Place{"NUGET_PACKAGES", ".nuget/packages"},
    Place{"CCACHE_DIR", ".cache/ccache"},
};

/// Folders that tools write to. One that lies outside the home needs a stand-in of its own.
constexpr std::array homes_variables = {
    "XDG_CACHE_HOME", "XDG_DATA_HOME",    "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CARGO_HOME",
    "GOPATH",         "GRADLE_USER_HOME", "BUN_INSTALL",    "MAVEN_USER_HOME", "npm_config_cache"};

fs::path npm_settings(const Environment& variables) {
  const bool is_upper = variables.contains("NPM_CONFIG_USERCONFIG");
  return path_of({is_upper ? "NPM_CONFIG_USERCONFIG" : "npm_config_userconfig", ".npmrc"},
                 variables);
}

std::string text_of(const fs::path& file) {
  return is_file(file) ? read_file(file, limits::mib).value_or("") : "";
}

const RE2& public_npm_login() {
  static const RE2 line(R"((?m)^[ \t]*//registry\.(?:npmjs\.org|yarnpkg\.com)/?:_.*$)",
                        RE2::Latin1);
  return line;
}

/// Its owner's alone, where no run sees it but as the user's own file.
fs::path npm_settings_copy(const Bounds& bounds) {
  return bounds.own_home / "npmrc";
}

void add_npm_settings(View& view, const Bounds& bounds, const Environment& variables) {
  static const RE2 certificates(R"((?m)^[ \t]*cafile[ \t]*=[ \t]*"?([^"\r\n]+))", RE2::Latin1);
  const fs::path file = npm_settings(variables);
  if (std::string named; partial_match(text_of(file), certificates, &named))
    view.offer(expand_home(named, variables), Look::read);
  if (npm_login(variables).empty()) {
    view.offer(file, Look::read);
  } else if (!view.shows(file)) {
    view.put(file, {Look::read, npm_settings_copy(bounds)});
  }
}

}  // namespace

void add_package_managers(View& view, const Bounds& bounds, const Environment& variables) {
  for (const char* name : homes_variables) {
    const fs::path folder = value_of(variables, name);
    if (view.look_at(folder) == Look::hidden || view.look_at(folder) == Look::temporary)
      view.put(folder, {Look::own_home});
  }
  add_npm_settings(view, bounds, variables);
  for (const Place& place : settings) view.offer(path_of(place, variables), Look::read);
  for (const char* name : certificates_variables) view.offer(value_of(variables, name), Look::read);
  for (const Place& place : caches) view.offer(path_of(place, variables), Look::cache);
}

fs::path npm_login(const Environment& variables) {
  const fs::path file = npm_settings(variables);
  return partial_match(text_of(file), public_npm_login()) ? file : fs::path();
}

Result<> copy_npm_settings(const Bounds& bounds, const Environment& variables) {
  const fs::path file = npm_login(variables);
  if (file.empty()) return {};
  std::string text = text_of(file);
  RE2::GlobalReplace(&text, public_npm_login(), "");
  if (text_of(npm_settings_copy(bounds)) == text) return {};
  return replace_file(npm_settings_copy(bounds), text);
}

Result<std::vector<Mount>> package_settings(const Bounds& bounds, const Environment& variables) {
  GRID_TRY(make_folder(bounds.own_home));
  GRID_TRY(copy_npm_settings(bounds, variables));
  std::vector<Mount> files{{npm_settings(variables)}};
  if (!npm_login(variables).empty()) files.front().source = npm_settings_copy(bounds);
  for (const Place& place : settings) files.push_back({path_of(place, variables)});
  std::erase_if(files, [](const Mount& file) { return !is_there(file.path); });
  return files;
}

}  // namespace grid::sandbox
