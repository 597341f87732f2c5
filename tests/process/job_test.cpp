#include <fcntl.h>
#include <sys/resource.h>

#include <future>

#include "effects/process/command.hpp"
#include "effects/process/output.hpp"
#include "effects/process/record.hpp"
#include "tests/process/bench.hpp"

namespace grid::test {
namespace {

using How = JobExit::How;

struct JobBench : Bench {
  LocalJob job{scratch / "job", "token"};

  JobExit run(const JobSpec& spec) const {
    must(job.start(spec));
    return job.wait();
  }

  /// Changes what the record says of the job's processes.
  template <class Change>
  void forge(Change change) const {
    const Fd file = must(open_file(scratch / "job/record", O_RDWR));
    TreeIdentity tree = read_record(file.get()).tree.value();
    change(tree);
    BOOST_REQUIRE(write_entry(file.get(), tree));
  }
};

/// Leaves behind an orphan with a session of its own, no environment and no output.
const std::string leave_orphan =
    "(setsid env -i sh -c 'echo $$ > orphan; exec /bin/sleep 600' > /dev/null 2>&1 &);"
    "until [ -s orphan ]; do sleep 0.01; done;";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(job, JobBench)

BOOST_AUTO_TEST_CASE(any_handle_sees_the_input_output_and_exit) {
  BOOST_TEST(!job.was_started());
  BOOST_TEST((job.wait().how == How::not_started));
  Program program = shell("cat; echo complaint >&2; exit 7");
  program.input = std::string(300'000, 'p');
  must(job.start({program}));

  const LocalJob adopted(scratch / "job", "token");
  BOOST_TEST(adopted.was_started());
  const JobExit exit = adopted.wait();
  BOOST_TEST((exit.how == How::exited));
  BOOST_TEST(exit.status == 7);
  BOOST_TEST(exit.problem == "");
  BOOST_TEST((adopted.input() == program.input));
  BOOST_TEST((adopted.output(Channel::out) == program.input));
  BOOST_TEST(adopted.output(Channel::err) == "complaint\n");
  BOOST_TEST((adopted.last_output() != Time{}));
  BOOST_TEST(::waitpid(-1, nullptr, WNOHANG) == -1, "no child is left to reap");
}

BOOST_AUTO_TEST_CASE(merged_output_keeps_its_order) {
  run({.program = shell("echo 1; echo 2 >&2; echo 3"), .merge_output = true});
  BOOST_TEST(job.output(Channel::out) == "1\n2\n3\n");
  BOOST_TEST(job.output(Channel::err) == "");
}

BOOST_AUTO_TEST_CASE(a_missing_program_is_recorded) {
  const JobExit exit = run({{.argv = {"no-such-program"}}});
  BOOST_TEST((exit.how == How::not_started));
  BOOST_TEST(has(exit.problem, "no-such-program"));
}

BOOST_AUTO_TEST_CASE(neither_arguments_nor_variables_reach_the_disk) {
  Program program = shell("test \"$KEY\" = hunter2");
  program.environment["KEY"] = "hunter2";
  BOOST_TEST(run({program}).status == 0);
  for (const auto& entry : fs::directory_iterator(scratch / "job")) {
    BOOST_TEST(!has(content_of(entry), "hunter2"));
  }
}

BOOST_AUTO_TEST_CASE(a_job_runs_once_wherever_its_starter_is_killed) {
  for (int step = 0; step < 60; ++step) {
    const std::string name = std::to_string(step);
    const LocalJob attempt(scratch / name, "token");
    const JobSpec spec{shell("echo ran >> runs" + name)};
    const Forked starter([&] { std::ignore = attempt.start(spec); });
    std::this_thread::sleep_for(step * 100us);
    starter.kill();
    must(attempt.start(spec));
    BOOST_TEST((attempt.wait().how == How::exited));
    must(attempt.start(spec));
    BOOST_TEST(content_of(scratch / ("runs" + name)) == "ran\n");
  }
}

BOOST_AUTO_TEST_CASE(many_threads_may_start_and_wait_at_once) {
  const JobSpec spec{shell("echo ran >> runs; sleep 0.1; exit 5")};
  std::vector<std::future<int>> statuses(6);
  for (auto& status : statuses) {
    status =
        std::async(std::launch::async, [&] { return job.start(spec) ? job.wait().status : -1; });
  }
  for (auto& status : statuses) BOOST_TEST(status.get() == 5);
  BOOST_TEST(content_of(scratch / "runs") == "ran\n");
}

BOOST_AUTO_TEST_CASE(another_intents_job_is_ended_and_moved_aside) {
  must(job.start({shell("echo old; echo $$ > pid; exec sleep 600")}));
  const pid_t old = pid_in("pid");
  const LocalJob other(scratch / "job", "other token");
  BOOST_TEST(!other.was_started());
  BOOST_TEST(other.output(Channel::out) == "");

  must(other.start({shell("echo new")}));
  BOOST_TEST(!is_running(old));
  BOOST_TEST((other.wait().how == How::exited));
  BOOST_TEST(other.output(Channel::out) == "new\n");
  BOOST_TEST(must(run_to_end(shell("cat job/earlier-*/out"))).out == "old\n");
}

BOOST_AUTO_TEST_CASE(a_normal_exit_ends_orphans_even_if_they_fork_and_ignore_signals) {
  const JobExit exit = run(
      {shell(leave_orphan + "trap '' TERM; setsid sh -c 'while :; do sleep 600 & echo $! >> forks;"
                            " sleep 0.05; done' & until [ -s forks ]; do sleep 0.01; done")});
  BOOST_TEST((exit.how == How::exited));
  BOOST_TEST(exit.status == 0);
  BOOST_TEST(!is_running(pid_in("orphan")));
  const std::string forks = content_of(scratch / "forks");
  for (const auto pid : lines_of(forks)) BOOST_TEST(!is_running(std::stoi(std::string(pid))));
}

BOOST_AUTO_TEST_CASE(a_stop_interrupts_then_terminates_then_kills) {
  must(
      job.start({shell("trap 'echo INT' INT; trap 'echo TERM' TERM; echo $$ > pid;"
                       "while :; do sleep 1; done")}));
  const pid_t pid = pid_in("pid");
  job.stop();
  const JobExit exit = job.wait();
  BOOST_TEST((exit.how == How::stopped));
  BOOST_TEST(exit.status == 128 + SIGKILL);
  BOOST_TEST(job.output(Channel::out) == "INT\nTERM\n");
  BOOST_TEST(!is_running(pid));
}

BOOST_AUTO_TEST_CASE(a_stop_around_the_start_is_not_lost) {
  job.stop();
  BOOST_TEST((run({shell("touch ran")}).how == How::stopped));
  BOOST_TEST(!is_there(scratch / "ran"));

  for (int step = 0; step < 10; ++step) {
    const LocalJob attempt(scratch / std::to_string(step), "token");
    must(attempt.start({{.argv = {"sleep", "600"}}}));
    attempt.stop();
    BOOST_TEST((attempt.wait().how == How::stopped));
  }
}

BOOST_AUTO_TEST_CASE(a_stop_after_the_end_changes_nothing) {
  run({shell("exit 2")});
  job.stop();
  BOOST_TEST((job.wait().how == How::exited));
}

BOOST_AUTO_TEST_CASE(the_deadline_holds_with_no_starter_alive) {
  const JobSpec spec{{.argv = {"sleep", "600"}, .deadline = 100ms}};
  Forked([&] { std::ignore = job.start(spec); }).join();
  BOOST_TEST((job.wait().how == How::timed_out));
}

BOOST_AUTO_TEST_CASE(jobs_take_turns_and_can_be_stopped_while_they_wait) {
  const Turn turn{scratch / "turns/tests"};
  must(job.start({.program = shell("echo > begun; until [ -e go ]; do sleep 0.01; done;"
                                   "echo first >> order"),
                  .turn = turn}));
  line_in("begun");
  const LocalJob second(scratch / "second", "token");
  const LocalJob third(scratch / "third", "token");
  must(second.start({.program = shell("echo second >> order"), .turn = turn}));
  must(third.start({.program = shell("echo third >> order", 1ms), .turn = turn}));
  std::this_thread::sleep_for(50ms);
  BOOST_TEST((second.awaits_turn() && !job.awaits_turn()));
  third.stop();
  BOOST_TEST((third.wait().how == How::stopped));

  write_file(scratch / "go", "");
  BOOST_TEST((second.wait().how == How::exited));
  BOOST_TEST(content_of(scratch / "order") == "first\nsecond\n");
}

BOOST_AUTO_TEST_CASE(a_killed_supervisor_leaves_a_lost_job_and_no_process) {
  const JobExit exit = run({shell(leave_orphan + "echo $$ > pid; kill -KILL $PPID; sleep 600")});
  BOOST_TEST((exit.how == How::lost));
  BOOST_TEST(!is_running(pid_in("pid")));
  BOOST_TEST(!is_running(pid_in("orphan")));
  BOOST_TEST((job.wait().how == How::lost));
}

BOOST_AUTO_TEST_CASE(a_shutdown_is_no_stop) {
  BOOST_TEST((run({shell("kill -TERM $PPID $$")}).how == How::lost));
}

BOOST_AUTO_TEST_CASE(a_pid_that_has_passed_to_a_stranger_is_left_alone) {
  run({shell("kill -KILL $PPID")});
  const LocalJob bystander(scratch / "bystander", "token");
  must(bystander.start({shell("echo $$ > pid; exec sleep 600")}));
  const os::Process stranger = os::status_of(pid_in("pid")).value().process;

  forge([&](TreeIdentity& tree) {
    tree.supervisor = tree.program = {stranger.pid, stranger.start - 1};
  });
  job.stop();
  BOOST_TEST((job.wait().how == How::lost));
  forge([&](TreeIdentity& tree) {
    tree = {.boot = "an earlier boot", .supervisor = stranger, .program = stranger};
  });
  job.stop();
  BOOST_TEST((job.wait().how == How::lost));

  bystander.stop();
  BOOST_TEST(bystander.wait().status == 128 + SIGINT);
}

BOOST_AUTO_TEST_CASE(a_flood_keeps_its_start_and_end_within_the_limit) {
  must(job.start(
      {shell("echo first; yes | head -c 90000000; yes | head -c 9000000 >&2; echo last")}));
  std::uint64_t cursor = 0;
  const auto reaches_the_end = [&] { return job.read(Channel::out, cursor).ends_with("last\n"); };
  BOOST_TEST(eventually(reaches_the_end));
  BOOST_TEST(job.wait().status == 0);
  BOOST_TEST(cursor == 90'000'011U);
  BOOST_TEST(job.read(Channel::out, cursor) == "");

  const std::string kept = job.output(Channel::out);
  BOOST_TEST(kept.starts_with("first\ny\n"));
  BOOST_TEST(kept.ends_with("y\nlast\n"));
  BOOST_TEST(has(kept, "bytes were cut"));
  BOOST_TEST(kept.size() + job.output(Channel::err).size() <= limits::output_bytes);
  BOOST_TEST(fs::file_size(scratch / "job/out") + fs::file_size(scratch / "job/err") <=
             limits::output_bytes);
}

BOOST_AUTO_TEST_CASE(a_reader_that_keeps_up_misses_nothing_as_the_file_wraps) {
  const Fd file = must(os::memory_file(""));
  OutputWriter writer(file.get(), Channel::err);
  std::uint64_t cursor = 0;
  for (int number = 0; number < 400; ++number) {
    std::string piece = std::to_string(number);
    piece.resize(50'001, static_cast<char>('a' + number % 26));
    BOOST_REQUIRE(writer.append(piece));
    BOOST_REQUIRE(read_output(file.get(), Channel::err, cursor) == piece);
  }
  BOOST_TEST(output_was_cut(file.get(), Channel::err));
}

BOOST_AUTO_TEST_CASE(the_exit_is_recorded_when_no_more_can_be_written) {
  const JobSpec spec{shell("head -c 500000 /dev/zero; exit 4")};
  Forked([&] {
    const rlimit small_files{4096, 4096};
    ::setrlimit(RLIMIT_FSIZE, &small_files);
    std::ignore = job.start(spec);
  }).join();
  const JobExit exit = job.wait();
  BOOST_TEST(exit.status == 4);
  BOOST_TEST(has(exit.problem, "cannot keep all of the output"));
  BOOST_TEST(job.output(Channel::out).size() == 4096U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
