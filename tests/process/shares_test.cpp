// Jobs that divide a capacity among them, and what a job is measured to use.

#include <fcntl.h>

#include "effects/process/record.hpp"
#include "tests/process/bench.hpp"

namespace grid::test {
namespace {

struct FourShares : Bench {
  /// It goes on until there is a file `NAME-go`.
  LocalJob start(const std::string& name, std::size_t shares, Duration overdue = {}) const {
    LocalJob job(scratch / (name + "-job"), "token");
    must(job.start(
        {.program = shell("echo >" + name + "; until [ -e " + name + "-go ]; do sleep 0.01; done"),
         .turn = {scratch / "turn", 4, shares, overdue}}));
    return job;
  }

  void finish(const std::string& name, const LocalJob& job) const {
    write_file(scratch / (name + "-go"), "");
    BOOST_TEST((job.wait().how == JobExit::How::exited));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(job_shares, FourShares)

BOOST_AUTO_TEST_CASE(jobs_run_at_once_while_their_shares_fit) {
  const LocalJob large = start("large", 2);
  const LocalJob small = start("small", 1);
  line_in("large");
  line_in("small");
  const LocalJob greedy = start("greedy", 9);
  finish("large", large);
  std::this_thread::sleep_for(100ms);
  BOOST_TEST(greedy.awaits_turn());
  finish("small", small);
  finish("greedy", greedy);
}

BOOST_AUTO_TEST_CASE(one_that_is_overdue_runs_on_and_holds_up_no_other) {
  const LocalJob slow = start("slow", 4, 50ms);
  line_in("slow");
  const LocalJob next = start("next", 4);
  line_in("next");
  finish("next", next);
  finish("slow", slow);
}

BOOST_AUTO_TEST_CASE(the_memory_of_a_jobs_children_is_measured) {
  const LocalJob job(scratch / "job", "token");
  must(job.start({shell("dd if=/dev/zero of=/dev/null bs=64M count=4; true")}));
  const JobExit exit = job.wait();
  BOOST_TEST(exit.memory >= 64U << 20);
  BOOST_TEST(exit.cpu.count() > 0);
}

BOOST_AUTO_TEST_CASE(the_record_of_an_earlier_release_is_read) {
  std::string record = blank_record("token");
  const std::string entry = "exited\t3\t1500\tno room";
  write_file(scratch / "record", record.replace(512, entry.size(), entry));
  const JobExit exit =
      read_record(must(open_file(scratch / "record", O_RDONLY)).get()).exit.value();
  BOOST_TEST((exit.status == 3 && exit.took == 1500ms && exit.problem == "no room"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
