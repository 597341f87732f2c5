#include "effects/process/output_watch.hpp"

#include <atomic>

#include "tests/process/bench.hpp"

namespace grid::test {
namespace {

struct Watched : Bench {
  std::atomic<int> rings = 0;
  OutputWatch watch;

  /// It writes a line for each of the files `name`-1 and `name`-2, once that is there.
  Job start(const std::string& name) const {
    const Job job(scratch / name, "token");
    must(job.start({shell("echo > " + name + "-up; for n in 1 2; do until [ -e " + name +
                          "-$n ]; do sleep 0.01; done; echo $n >&$n; done")}));
    line_in(name + "-up");
    return job;
  }

  void count_a_ring_of(const Job& job) {
    BOOST_REQUIRE(watch.ring_at_output(job, [this] { ++rings; }));
  }

  void let_end(const Job& job) const {
    for (const char* line : {"-1", "-2"}) write_file(job.folder().string() + line, "");
    job.wait();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(output_watch, Watched)

BOOST_AUTO_TEST_CASE(each_channel_rings_the_bell_that_was_last_given) {
  const Job job = start("job");
  count_a_ring_of(job);
  write_file(scratch / "job-1", "");
  BOOST_TEST(eventually([&] { return rings == 1; }));

  count_a_ring_of(job);
  write_file(scratch / "job-2", "");
  BOOST_TEST(eventually([&] { return rings == 2; }));
  job.wait();
}

BOOST_AUTO_TEST_CASE(a_bell_rings_once_and_a_forgotten_one_never) {
  const Job heard = start("heard");
  const Job forgotten = start("forgotten");
  const Job last = start("last");
  std::atomic<bool> has_rung_wrongly = false;
  std::atomic<bool> is_through = false;
  count_a_ring_of(heard);
  BOOST_REQUIRE(watch.ring_at_output(forgotten, [&] { has_rung_wrongly = true; }));
  watch.forget(forgotten);
  let_end(heard);
  let_end(forgotten);

  // Bells ring in the order of the writes.
  BOOST_REQUIRE(watch.ring_at_output(last, [&] { is_through = true; }));
  let_end(last);
  BOOST_REQUIRE(eventually([&] { return is_through.load(); }));
  BOOST_TEST(rings == 1);
  BOOST_TEST(!has_rung_wrongly);
}

BOOST_AUTO_TEST_CASE(a_job_that_cannot_be_watched_says_so) {
  BOOST_TEST(!watch.ring_at_output(Job(scratch / "missing", "token"), [] {}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
