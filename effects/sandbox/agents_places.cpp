#include "effects/sandbox/agents_places.hpp"

#include <fmt/core.h>

#include "effects/agents/login/api_access.hpp"
#include "effects/agents/login/aws_profile.hpp"
#include "effects/agents/login/cli.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "effects/pattern.hpp"
#include "effects/sandbox/agents_helpers.hpp"

namespace grid::sandbox {
namespace {

/// The patterns match the names of entries.
struct Folder {
  const char* name;
  fs::path users;
  const char* shown = "";  // The user's.
  const char* kept = "";   // From the last run.
};

/// An agent that finds no folder there might be given one by a test, which shares its home.
Folder shared_skills(const Environment& variables) {
  return {"agents", named_or_usual(variables, "", ".agents"), "skills|plugins"};
}

constexpr const char* opencodes_settings =
    R"(.*\.(jsonc?|md)|(agent|command|mode|plugin|prompt|skill|tool)s?|node_modules)";

bool matches(const fs::path& entry, const char* pattern) {
  return full_match(entry.filename().native(), pattern);
}

class Places {
 public:
  Places(Bounds& bounds, Program& program, Environment variables, const fs::path& state)
      : bounds_(bounds),
        program_(program),
        variables_(std::move(variables)),
        state_(state),
        lent_(lent_files(state)) {}

  Result<> add_claudes() {
    const fs::path users = claude_folder(variables_);
    const fs::path own = GRID_TRY(
        add({"claude", users,
             R"(settings\.json|.*\.(md|sh|py|js)|agents|bin|commands|hooks|output-styles|plugins|)"
             "rules|scripts|skills",
             "projects|tasks|todos"}));
    GRID_TRY(lent_.lend_login(users / ".credentials.json", own / ".credentials.json"));
    Json state = read_json_settings(claude_state_file(variables_));
    for (const char* of_projects : {"projects", "githubRepoPaths", "history"})
      state.erase(of_projects);
    // With this it looks for that file in its folder, and leaves none in the home.
    program_.environment["CLAUDE_CONFIG_DIR"] = users;
    program_.environment.emplace("DISABLE_AUTOUPDATER", "1");
    return lent_.lend(json_line(state), own / ".claude.json");
  }

  Result<> add_codexs(const std::vector<std::string>& projects_rules) {
    const fs::path users = codex_folder(variables_);
    const fs::path own = GRID_TRY(
        add({"codex", users, R"(.*\.(toml|md)|\.env|hooks(\.json)?|agents|plugins|prompts|skills)",
             R"(.*sessions|session_index\.jsonl|.*\.sqlite.*)"}));
    program_.environment.erase("CODEX_SQLITE_HOME");
    for (const char* name : {"auth.json", ".credentials.json"}) {
      GRID_TRY(lent_.lend_login(users / name, own / name));
    }
    GRID_TRY(add(shared_skills(variables_)));
    const fs::path rules = GRID_TRY(add({"codex-rules", users / "rules", ".*"}));
    for (std::size_t place = 0; place < projects_rules.size(); ++place) {
      GRID_TRY(
          replace_file(rules / fmt::format("grid-project-{}.rules", place), projects_rules[place]));
    }
    return {};
  }

  Result<> add_geminis() {
    const fs::path users = gemini_folder(variables_);
    const fs::path own = GRID_TRY(
        add({"gemini", users,
             R"(settings\.json|.*\.md|\.env|agents|commands|extensions|hooks|policies|skills)",
             R"(tmp|projects\.json)"}));
    for (const char* name : {"oauth_creds.json", "google_accounts.json", "mcp-oauth-tokens.json"}) {
      GRID_TRY(lent_.lend_login(users / name, own / name));
    }
    GRID_TRY(add(shared_skills(variables_)));
    return {};
  }

  Result<> add_opencodes() {
    const fs::path users = opencode_data_folder(variables_);
    const fs::path own =
        GRID_TRY(add({"opencode-data", users, "", R"(.*\.db.*|storage|snapshot)"}));
    for (const char* name : {"auth.json", "mcp-auth.json"}) {
      GRID_TRY(lent_.lend_login(users / name, own / name));
    }
    const fs::path state =
        named_or_usual(variables_, "XDG_STATE_HOME", ".local/state") / "opencode";
    for (const Folder& folder : std::initializer_list<Folder>{
             {"opencode-settings", opencode_settings_folder(variables_), opencodes_settings},
             {"opencode-home", named_or_usual(variables_, "", ".opencode"), opencodes_settings},
             {"opencode-named", value_of(variables_, "OPENCODE_CONFIG_DIR"), opencodes_settings},
             {"opencode-state", state, R"(model\.json)"},
             {"opencode-cache", opencode_cache_folder(variables_),
              R"(models.*\.json|bin|packages)"},
             {"opencode-claude", named_or_usual(variables_, "", ".claude"), R"(CLAUDE\.md|skills)"},
             shared_skills(variables_)}) {
      if (folder.users.is_absolute()) GRID_TRY(add(folder));
    }
    return cover_opencodes_plugins();
  }

  Result<> add_cloud(Cloud cloud) {
    if (cloud == Cloud::aws) return add_aws();
    if (cloud == Cloud::azure) return add_azure();
    // The one file that it needs shows in here, so that no trace of it is left in the home.
    GRID_TRY(add({"gcloud", named_or_usual(variables_, "CLOUDSDK_CONFIG", ".config/gcloud")}));
    return {};
  }

 private:
  /// Returns where it lies outside.
  Result<fs::path> add(const Folder& folder) {
    const fs::path own = state_ / "folders" / folder.name;
    GRID_TRY(make_folder(own));
    std::error_code ignored;
    fs::permissions(own, fs::perms::owner_all, ignored);
    for (const fs::path& entry : paths_in(own)) {
      if (!matches(entry, folder.kept)) remove_tree(entry);
    }
    bounds_.mounts.push_back({folder.users, Use::write, own});
    for (const fs::path& entry : paths_in(folder.users)) {
      if (matches(entry, folder.shown) && !fs::is_empty(entry, ignored)) show(entry);
    }
    return own;
  }

  /// With what the links in it lead to: skills and rules are often kept elsewhere.
  void show(const fs::path& path) {
    bounds_.mounts.push_back({path});
    if (path.filename() == "node_modules") return;
    for (const fs::path& entry : paths_in(path)) {
      if (kind_of_file(entry) == fs::file_type::symlink) bounds_.mounts.push_back({entry});
    }
  }

  /// It starts a project's plugins even when it is told to ignore the project's settings.
  Result<> cover_opencodes_plugins() {
    for (const char* name : {".opencode/plugin", ".opencode/plugins"}) {
      bounds_.hidden.push_back(program_.folder / name);
    }
    for (const char* name : opencode_project_files) {
      Json settings = read_json_settings(program_.folder / name);
      if (settings.erase("plugin") + settings.erase("plugins") == 0) continue;
      const fs::path cover = state_ / fmt::format("cover-{}.json", bounds_.mounts.size());
      // What a link leads to may be hidden.
      const bool is_plain = real_path(program_.folder / name) == real_path(program_.folder) / name;
      GRID_TRY(replace_file(cover, is_plain ? json_line(settings) : "{}"));
      bounds_.mounts.push_back({program_.folder / name, Use::read, cover});
    }
    return {};
  }

  /// Only the profile in use, and its single sign-on.
  Result<> add_aws() {
    const AwsProfile profile = read_aws_profile(variables_);
    const fs::path users = named_or_usual(variables_, "", ".aws");
    const fs::path own = GRID_TRY(add({"aws", users}));
    GRID_TRY(lent_.lend(profile.config, own / "config"));
    GRID_TRY(lent_.lend(profile.credentials, own / "credentials"));
    program_.environment["AWS_CONFIG_FILE"] = users / "config";
    program_.environment["AWS_SHARED_CREDENTIALS_FILE"] = users / "credentials";
    for (const std::string& command : profile.values("credential_process")) {
      add_files_of_command(bounds_, command, variables_);
    }

    const std::vector<std::string> portals = profile.values("sso_start_url");
    if (portals.empty()) return {};
    const fs::path cache = GRID_TRY(add({"aws-sso", users / "sso/cache"}));
    for (const fs::path& file : paths_in(users / "sso/cache")) {
      if (!contains(portals, text_in(read_json_settings(file), "startUrl"))) continue;
      GRID_TRY(lent_.lend_login(file, cache / file.filename()));
    }
    return {};
  }

  /// `az` must be able to write its files, and an old token of Azure's goes on working.
  Result<> add_azure() {
    const fs::path users = named_or_usual(variables_, "AZURE_CONFIG_DIR", ".azure");
    const fs::path own = GRID_TRY(add({"azure", users}));
    for (const char* name : {"ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_AUTH_TOKEN"}) {
      if (is_on(variables_, name)) return {};
    }
    for (const char* name : {"azureProfile.json", "config", "msal_token_cache.json",
                             "service_principal_entries.json"}) {
      if (const auto text = read_file(users / name)) GRID_TRY(lent_.lend(*text, own / name));
    }
    return {};
  }

  Bounds& bounds_;
  Program& program_;
  const Environment variables_;  // As the agent will see them.
  const fs::path state_;
  const LentFiles lent_;
};

}  // namespace

Result<> add_agents_places(Bounds& bounds, Program& program, const AgentAccount& account,
                           const Guidance& guidance, const fs::path& state) {
  lent_files(state).take_back();
  if (!fs::path(value_of(program.environment, "HOME")).is_absolute()) return {};
  const Cli cli = cli_of(account);
  const ApiAccess api = api_access_of(account, program.environment);
  add_agents_helpers(bounds, account, program.environment);
  for (const fs::path& file : api.files) {
    if (is_file(file)) bounds.mounts.push_back({file});
  }

  Environment variables = program.environment;
  if (cli == Cli::claude) variables = with_claudes_env(variables, claude_settings(variables));
  Places places(bounds, program, std::move(variables), state);
  if (cli == Cli::claude) GRID_TRY(places.add_claudes());
  if (cli == Cli::codex) GRID_TRY(places.add_codexs(guidance.codex_rules));
  if (cli == Cli::gemini) GRID_TRY(places.add_geminis());
  if (cli == Cli::opencode) GRID_TRY(places.add_opencodes());
  for (const Cloud cloud : api.clouds) GRID_TRY(places.add_cloud(cloud));
  return {};
}

LentFiles lent_files(const fs::path& state) {
  return LentFiles(state / "lent");
}

}  // namespace grid::sandbox
