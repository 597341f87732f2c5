#pragma once
// A client of the Agent Client Protocol, version 1. It is the program of a run's job, so the talk
// goes on without a daemon: `grid-supervisor acp ERRAND PROGRAM [ARGUMENT...]`, with the prompt on
// standard input. It prints what happens, one JSON object a line, each with a `type`:
//
//   session    id, version, model     The prompt is about to be sent.
//   text       text                   A piece of a message.
//   break                             That message is over.
//   tool       kind, title            A tool has begun.
//   refused    title                  The run may not do that.
//   progress                          Any other sign of life.
//   malformed                         The agent was sent a protocol error.
//   cost       micros, total          Of this run so far, and of its conversation.
//   capped                            That is all it may spend, and it was told to stop.
//   end        reason, usage
//   error      step, code, message    The agent refused a request, or cannot do what is asked.
//   gone       step, message          It ended without answering.

#include "effects/process/command.hpp"

namespace grid::acp {

inline constexpr std::string_view client_mode = "acp";

struct Errand {
  bool may_act = false;
  bool may_fetch = false;
  std::string model;  // These two are empty for the agent's default.
  std::string effort;
  std::string resumes;
  std::int64_t cap_micros = 0;      // 0 is none.
  std::int64_t earlier_micros = 0;  // What the conversation has cost, unless the agent says.
  std::string instructions;         // The path of the project's, for a new conversation.
};

std::string encode_errand(const Errand& errand);

/// Returns the exit status.
int run_client(std::string_view errand, const std::vector<std::string>& command);

}  // namespace grid::acp
