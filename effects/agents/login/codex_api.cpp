#include <fmt/core.h>

#include "effects/agents/login/cli.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "effects/agents/login/vendors.hpp"

namespace grid {
namespace {

constexpr const char* codexs_token = "CODEX_ACCESS_TOKEN";
/// `codex exec` takes no key from OPENAI_API_KEY.
constexpr const char* api_key = "CODEX_API_KEY";

std::string login(const Environment& variables) {
  if (is_on(variables, codexs_token)) {
    return fmt::format("the ChatGPT subscription in {}", codexs_token);
  }
  const Json stored = read_json_settings(codex_folder(variables) / "auth.json");
  const bool is_key =
      !text_in(stored, "OPENAI_API_KEY").empty() &&
      (text_in(stored, "auth_mode") == "apikey" || member(stored, "tokens").is_null());
  const std::string folder = value_of(variables, "CODEX_HOME");
  return (is_key ? "the API key of " : "") +
         (folder.empty() ? "your Codex login" : "the Codex login in " + folder);
}

/// OpenAI's own way in, which may lead to another address.
void add_openai(ApiAccess& api, std::string_view address, const Variables& variables) {
  const Vendor& openai = *vendor_called("openai");
  const std::string host = host_of(address);
  const bool is_foreign = !host.empty() && !host.ends_with(".openai.com") && host != "chatgpt.com";
  api.addresses.emplace_back(address);
  if (is_foreign && is_on(variables.by_hand, api_key)) {
    api.passed.emplace_back(api_key);
    api.payer = fmt::format("the gateway at {}, by the API key in {}", host, api_key);
    return;
  }
  api.passed.emplace_back(codexs_token);
  add_all(api.addresses, openai.hosts);
  add_all(api.addresses, openai.login_hosts);
  api.payer = is_on(variables.given, api_key) ? fmt::format("the API key in {}", api_key)
                                              : login(variables.by_hand);
  if (is_foreign) api.payer += ", which is sent to " + host;
}

/// One that codex has without being told of it.
bool add_built_in(ApiAccess& api, std::string_view name, const Environment& variables) {
  if (name.starts_with("amazon-bedrock")) {
    add_cloud(api, Cloud::aws, variables);
    api.payer = "your AWS account, by model_provider in codex's settings";
    return true;
  }
  if (name != "ollama" && name != "lmstudio") return false;
  add_all(api.addresses, {value_of(variables, "CODEX_OSS_BASE_URL"),
                          name == "ollama" ? "localhost:11434" : "localhost:1234"});
  api.payer = fmt::format("nobody: {} runs the model", name);
  return true;
}

}  // namespace

ApiAccess codex_api(const std::vector<std::string>& command, const Variables& variables) {
  const Json settings = codex_settings(command, variables.given);
  const std::string name(text_in(settings, "model_provider"));
  const Json& provider = member(member(settings, "model_providers"), name.c_str());
  const std::string_view address = text_in(provider, "base_url");
  ApiAccess api;
  api.addresses.emplace_back(text_in(settings, "chatgpt_base_url"));
  if (name.empty() || name == "openai") {
    add_openai(api, text_in(settings, "openai_base_url"), variables);
    return api;
  }

  api.addresses.emplace_back(address);
  for (const auto& [header, variable] : members_in(provider, "env_http_headers")) {
    if (variable.is_string()) api.passed.push_back(variable.get<std::string>());
  }
  if (add_built_in(api, name, variables.by_hand)) return api;
  const std::string key(text_in(provider, "env_key"));
  if (key.empty() && member(provider, "requires_openai_auth") == true) {
    add_openai(api, address, variables);
    return api;
  }
  if (address.empty()) add_all(api.addresses, vendor_called("openai")->hosts);
  api.passed.push_back(key);
  api.payer = fmt::format("codex's provider \"{}\"{}{}", name,
                          address.empty() ? "" : " at " + host_of(address),
                          key.empty() ? "" : ", by the key in " + key);
  return api;
}

}  // namespace grid
