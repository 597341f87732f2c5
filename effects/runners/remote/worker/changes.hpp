#pragma once
// Which of the files that are to come home a job has changed, by their sizes and times.

#include <map>

#include "effects/runners/remote/link/link.hpp"

namespace grid::remote {

class Changes {
 public:
  /// The order must outlive this. `note` carries what is known from one connection to the next.
  Changes(const RemoteOrder& order, fs::path note);

  /// Just before the job starts.
  Result<> begin();
  /// Those since the last call. The first call sends all since `begin`, since it is not known
  /// what an earlier connection has delivered.
  Result<> send(Link& link);

 private:
  using Stamps = std::map<std::string, std::string>;  // An empty one differs from any.

  Result<Stamps> look() const;
  Result<> write_note() const;

  const RemoteOrder& order_;
  fs::path note_;
  Stamps noted_;  // As at the start, but empty for each that was ever sent.
  Stamps sent_;
};

}  // namespace grid::remote
