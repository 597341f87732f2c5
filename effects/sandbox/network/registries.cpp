#include "effects/sandbox/network/registries.hpp"

#include "effects/pattern.hpp"
#include "effects/sandbox/network/hosts.hpp"
#include "events/support/text.hpp"

namespace grid::network {
namespace {

using Hosts = std::set<std::string>;

constexpr std::size_t largest_settings = 1 << 20;

std::string text_of(const fs::path& file) {
  if (!file.is_absolute() || !is_file(file)) return {};
  static const RE2 xml_comment("(?s)<!--.*?-->");
  static const RE2 line_comment(R"((?m)(^|\s)(#|;|//).*$)");
  std::string text = valid_utf8(read_file(file, largest_settings).value_or(""));
  RE2::GlobalReplace(&text, xml_comment, "");
  RE2::GlobalReplace(&text, line_comment, "");
  return text;
}

void add_urls(Hosts& hosts, std::string_view text) {
  // A properties file writes a backslash before a colon.
  static const RE2 url(R"((https?)\\?://([^\s/"'<>,|\\)]+))");
  re2::StringPiece rest = to_piece(text);
  for (std::string scheme, authority; RE2::FindAndConsume(&rest, url, &scheme, &authority);) {
    const auto entry = parse_allowed(scheme.append("://").append(authority));
    // Maven blocks a repository by giving it the mirror 0.0.0.0.
    if (entry && !is_pattern(entry->host) && authority != "0.0.0.0") hosts.insert(spell(*entry));
  }
}

/// For a file that is all about packages. A proxy in it would be a way to every host.
void add_settings(Hosts& hosts, const fs::path& file) {
  static const RE2 other_key(
      R"((?i)(^|[^o])proxy|^\s*https?\s*:\s|author|publish|xmlns|schema|scan)");
  const std::string text = text_of(file);
  for (const std::string_view line : lines_of(text)) {
    const std::string key(line.substr(0, line.find("://")));
    if (!line.ends_with(".xsd\">") && !partial_match(key, other_key)) add_urls(hosts, line);
  }
}

/// A manifest names other addresses too, such as the project's home page.
void add_manifest(Hosts& hosts, const fs::path& file) {
  static const RE2 source(
      R"((?m)()"
      R"(^\[\[(?:source|tool\.(?:poetry\.source|pdm\.source|uv\.index))\]\][^\[]*)"  // TOML
      R"(|index-url\s*=\s*(?:\[[^\]]*|.*))"                                          // uv
      R"(|^(?:-i|-f|--index-url|--extra-index-url|--find-links)[ =].*)"              // pip
      R"(|^\s*source[ (]+["'].*)"                                                    // Bundler
      R"(|<(?:repositories|pluginRepositories)>(?s:.*?)</\w*[rR]epositories>)"       // Maven
      R"(|\bmaven\s*(?:\{[^}]*|\(.*))"                                               // Gradle
      R"(|^distributionUrl.*))");                                                    // Wrappers
  const std::string text = text_of(file);
  re2::StringPiece rest = to_piece(text);
  for (std::string part; RE2::FindAndConsume(&rest, source, &part);) add_urls(hosts, part);
}

void add_variables(Hosts& hosts, const Environment& user) {
  for (const auto& [name, value] : user) {
    if (names_a_registry(name)) add_urls(hosts, value);
  }
}

std::vector<fs::path> users_settings(const Environment& user) {
  const fs::path home = value_of(user, "HOME");
  const auto place = [&](const char* variable, const fs::path& usual) {
    return value_of(user, variable).empty() ? usual : fs::path(user.at(variable));
  };
  const fs::path config = place("XDG_CONFIG_HOME", home / ".config");
  const fs::path cargo = place("CARGO_HOME", home / ".cargo");
  const fs::path gradle = place("GRADLE_USER_HOME", home / ".gradle");
  std::vector<fs::path> files = paths_in(gradle / "init.d");
  for (const char* variable : {"NPM_CONFIG_USERCONFIG", "npm_config_userconfig", "PIP_CONFIG_FILE",
                               "UV_CONFIG_FILE", "GOENV", "CONDARC"}) {
    files.emplace_back(value_of(user, variable));
  }
  for (const char* name :
       {".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".pip/pip.conf", ".m2/settings.xml",
        ".sbt/repositories", ".gemrc", ".bundle/config", ".condarc", ".conda/.condarc", ".mambarc",
        ".nuget/NuGet/NuGet.Config", ".composer/config.json"}) {
    files.push_back(home / name);
  }
  for (const char* name : {"pnpm/rc", "pip/pip.conf", "uv/uv.toml", "pypoetry/config.toml",
                           "pdm/config.toml", "go/env", "composer/config.json"}) {
    files.push_back(config / name);
  }
  files.insert(files.end(),
               {cargo / "config.toml", cargo / "config", gradle / "gradle.properties",
                gradle / "init.gradle", gradle / "init.gradle.kts", "/etc/npmrc", "/usr/etc/npmrc",
                "/usr/local/etc/npmrc", "/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/uv/uv.toml",
                "/etc/maven/settings.xml", "/etc/gemrc", "/etc/conda/.condarc"});
  return files;
}

void add_checkout(Hosts& hosts, const fs::path& checkout) {
  for (const char* name : {".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "pip.conf", "uv.toml",
                           "poetry.toml", ".cargo/config.toml", ".cargo/config", ".condarc",
                           ".mvn/settings.xml", ".bundle/config", "nuget.config", "NuGet.Config"}) {
    add_settings(hosts, checkout / name);
  }
  for (const char* name :
       {"pyproject.toml", "Pipfile", "requirements.txt", "requirements-dev.txt", "Gemfile",
        "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts",
        "gradle/wrapper/gradle-wrapper.properties", ".mvn/wrapper/maven-wrapper.properties"}) {
    add_manifest(hosts, checkout / name);
  }
}

}  // namespace

const std::vector<std::string>& common_registries() {
  // clang-format off
  static const std::vector<std::string> hosts = {
      "registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org",
      "jsr.io", "npm.jsr.io",
      "pypi.org", "pypi.python.org", "files.pythonhosted.org",
      "conda.anaconda.org", "repo.anaconda.com",
      "index.crates.io", "static.crates.io", "static.rust-lang.org",
      "proxy.golang.org", "sum.golang.org",
      "repo.maven.apache.org", "repo1.maven.org", "maven.google.com", "dl.google.com",
      "plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org",
      "downloads.gradle.org",
      "rubygems.org", "index.rubygems.org",
      "api.nuget.org", "globalcdn.nuget.org",
      "repo.packagist.org", "packagist.org",
      "repo.hex.pm", "builds.hex.pm",
      // What GitHub only serves. github.com itself would take a push to anybody's repository.
      "codeload.github.com", "raw.githubusercontent.com", "objects.githubusercontent.com",
      "release-assets.githubusercontent.com",
  };
  // clang-format on
  return hosts;
}

std::vector<std::string> own_registries(const Environment& user, const fs::path& checkout) {
  Hosts hosts;
  add_variables(hosts, user);
  for (const fs::path& file : users_settings(user)) add_settings(hosts, file);
  if (!checkout.empty()) add_checkout(hosts, checkout);
  return {hosts.begin(), hosts.end()};
}

bool names_a_registry(std::string_view variable) {
  static const RE2 names(
      R"((?i)(npm_config_|pnpm_config_|yarn_|bun_config_|corepack_).*(registry|registry_server))"
      R"(|(pip|uv)_.*(index|index_url|find_links)|pipenv_pypi_mirror|poetry_repositories_.*_url)"
      R"(|cargo_registries_.*_index|rustup_(dist_server|update_root)|goproxy|gosumdb)"
      R"(|mvnw_repourl|conda_channel(s|_alias)|hex_mirror|pub_hosted_url)"
      R"(|bundle_mirror__.*|(npm_config|nvm|uv)_.*mirror)");
  return full_match(variable, names);
}

}  // namespace grid::network
