#!/bin/sh
# The harness's agent.sh, posing as claude or codex. Usage: streams.sh FOLDER ARGUMENT...
#
# Its scripts also have the functions below, which print hand-made lines of those programs' output.
# Each run leaves its arguments in FOLDER/argvRUN.
if [ "$2" = --version ]; then
  echo 9.0.0
  exit
fi
echo "$*" >"$1/argv$GRID_RUN"
# On a terminal a person has taken over, and FOLDER/script/person.1 says what they do.
if [ -t 0 ]; then
  T=$1 sh "$1/script/person.1"
  exit
fi

# Standard input as a JSON string. It must hold no quote and no backslash.
as_json() {
  printf '"%s"' "$(sed 's/$/\\n/' | tr -d '\n')"
}

claude_begins() {
  printf '{"type":"system","subtype":"init","session_id":"%s"}\n' "${1:-session-$GRID_CONVERSATION}"
}

# The report is standard input. Like claude, it gives the run's cost and the conversation's.
claude_reports() {
  printf '{"type":"result","subtype":"success","is_error":false,"result":%s,' "$(as_json)"
  printf '"total_cost_usd":%s,"model_usage_since_last_result":{"m":{"costUSD":%s}}}\n' \
    "${2:-0}" "${1:-0}"
}

# The argument is more members of the result. The subtype and the exit status say success.
claude_fails() {
  printf '{"type":"result","subtype":"success","is_error":true,"result":"API Error",%s}\n' "$1"
}

claude_error() {
  printf '{"type":"assistant","error":"%s","message":{"content":[]}}\n' "$1"
}

claude_limited_until() {
  printf '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%s}}\n' "$1"
  claude_fails '"api_error_status":429'
}

# The report is standard input, and the argument the conversation's input tokens so far.
codex_reports() {
  echo '{"type":"thread.started","thread_id":"0199a213-81c0-7800-8aa1-bbab2a035a53"}'
  printf '{"type":"item.completed","item":{"type":"agent_message","text":%s}}\n' "$(as_json)"
  printf '{"type":"turn.completed","usage":{"input_tokens":%s,"output_tokens":1}}\n' "$1"
}

# shellcheck source=/dev/null
. "$(dirname "$0")/../harness/agent.sh"
