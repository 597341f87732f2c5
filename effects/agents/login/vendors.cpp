#include "effects/agents/login/vendors.hpp"

namespace grid {

const std::vector<Vendor>& vendors() {
  static const std::vector<Vendor> known = {
      {"anthropic",
       {"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"},
       {"ANTHROPIC_BASE_URL"},
       {"api.anthropic.com"},
       {"platform.claude.com", "console.anthropic.com", "claude.ai"}},
      {"openai",
       {"OPENAI_API_KEY", "CODEX_API_KEY"},
       {"OPENAI_BASE_URL", "OPENAI_API_BASE"},
       {"api.openai.com"},
       {"auth.openai.com", "chatgpt.com"}},
      {"google",
       {"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"},
       {"GOOGLE_GEMINI_BASE_URL"},
       {"generativelanguage.googleapis.com"},
       {"cloudcode-pa.googleapis.com", "oauth2.googleapis.com", "www.googleapis.com"}},
      {"azure", {"AZURE_OPENAI_API_KEY"}, {"AZURE_OPENAI_ENDPOINT"}},
      {"cerebras", {"CEREBRAS_API_KEY"}, {}, {"api.cerebras.ai"}},
      {"deepseek", {"DEEPSEEK_API_KEY"}, {}, {"api.deepseek.com"}},
      {"fireworks-ai", {"FIREWORKS_API_KEY"}, {}, {"api.fireworks.ai"}},
      {"github-copilot", {"COPILOT_GITHUB_TOKEN"}, {}, {"*.githubcopilot.com", "api.github.com"}},
      {"groq", {"GROQ_API_KEY"}, {}, {"api.groq.com"}},
      {"mistral", {"MISTRAL_API_KEY"}, {}, {"api.mistral.ai"}},
      {"moonshotai", {"MOONSHOT_API_KEY"}, {}, {"api.moonshot.ai"}},
      {"ollama", {}, {"OLLAMA_API_BASE", "OLLAMA_HOST"}},
      {"opencode", {"OPENCODE_API_KEY"}, {}, {"opencode.ai"}},
      {"openrouter", {"OPENROUTER_API_KEY"}, {"OPENROUTER_BASE_URL"}, {"openrouter.ai"}},
      {"togetherai", {"TOGETHER_API_KEY"}, {}, {"api.together.xyz"}},
      {"vercel", {"AI_GATEWAY_API_KEY"}, {}, {"ai-gateway.vercel.sh"}},
      {"xai", {"XAI_API_KEY"}, {}, {"api.x.ai"}},
  };
  return known;
}

const Vendor* vendor_called(std::string_view id) {
  for (const Vendor& vendor : vendors()) {
    if (vendor.id == id) return &vendor;
  }
  return nullptr;
}

std::string foreign_address(const Vendor& vendor, const Environment& variables) {
  for (const std::string& name : vendor.moved_by) {
    std::string address = value_of(variables, name);
    if (!address.empty() && !contains(vendor.hosts, host_of(address))) return address;
  }
  return {};
}

bool has_a_key(const Vendor& vendor, const Environment& variables) {
  return std::any_of(vendor.keys.begin(), vendor.keys.end(),
                     [&](const std::string& name) { return !value_of(variables, name).empty(); });
}

void add_gateway(ApiAccess& api, const Vendor& vendor, const Variables& variables) {
  const std::string address = foreign_address(vendor, variables.by_hand);
  if (address.empty()) return;
  api.addresses.push_back(address);
  const bool has_own_set =
      !foreign_address(vendor, variables.own).empty() && has_a_key(vendor, variables.given);
  if (has_own_set) return;
  add_all(api.passed, vendor.keys);
  add_all(api.passed, vendor.moved_by);  // An address may hold a password.
}

void add_vendors_named(ApiAccess& api, const Environment& variables) {
  for (const Vendor& vendor : vendors()) {
    if (std::string address = foreign_address(vendor, variables); !address.empty()) {
      api.addresses.push_back(std::move(address));
    } else if (has_a_key(vendor, variables)) {
      add_all(api.addresses, vendor.hosts);
    }
  }
}

}  // namespace grid
