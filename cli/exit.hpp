#pragma once

#include "events/schema/common.hpp"

namespace grid::cli {

/// The exit statuses of gridctl. Scripts rely on them.
enum class Exit {
  done = 0,
  failed = 1,
  usage = 2,
  refused = 3,
  checkpoint = 4,
  damaged = 5,
  timeout = 6,
  interrupted = 130,  // What a shell reports for Ctrl+C.
};

constexpr Exit exit_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::usage:
      return Exit::usage;
    case ErrorKind::refused:
      return Exit::refused;
    case ErrorKind::damaged:
      return Exit::damaged;
    case ErrorKind::timeout:
      return Exit::timeout;
    case ErrorKind::failed:
    case ErrorKind::storage:
      break;
  }
  return Exit::failed;
}

}  // namespace grid::cli
