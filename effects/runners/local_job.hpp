#pragma once
// A job on this machine is a process tree under its own supervisor. All that is known of it is in
// its folder.

#include "effects/runners/job.hpp"
#include "effects/runners/output_watch.hpp"

namespace grid {

class LocalJob final : public Job {
 public:
  /// Without a `watch` it can only be polled.
  LocalJob(fs::path folder, std::string token, OutputWatch* watch = nullptr)
      : folder_(std::move(folder)), token_(std::move(token)), watch_(watch) {}

  const fs::path& folder() const { return folder_; }

  bool was_started() const override;
  Result<> start(const JobSpec& spec) const override;
  bool awaits_turn() const override;
  std::string hindrance() const override;
  Result<> bring_work_home() const override;
  void stop() const override;
  JobExit wait() const override;
  std::string input() const override;
  std::string read(Channel channel, std::uint64_t& cursor) const override;
  Time last_output() const override;
  bool on_output(const std::function<void()>& callback) const override;

 private:
  fs::path folder_;
  std::string token_;
  OutputWatch* watch_;
};

/// It must outlive its jobs.
class LocalRunner final : public JobRunner {
 public:
  explicit LocalRunner(fs::path folder) : folder_(std::move(folder)) {}

  JobHandle job(const std::string& name, const std::string& token) override {
    return std::make_shared<LocalJob>(folder_ / name, token, &watch_);
  }

 private:
  fs::path folder_;
  OutputWatch watch_;
};

/// Stops whichever job is in that folder, and waits for its end.
void end_job_in(const fs::path& folder);

}  // namespace grid
