// retune HEADER [--verbose] [GROUP...]
#include <set>
#include <string>

#include "jobs.cuh"

int main(int argc, char** argv) {
  if (argc < 2) return std::fputs("usage: retune HEADER [--verbose] [GROUP...]\n", stderr), 2;
  std::set<std::string> groups(argv + 2, argv + argc);
  archpolicy::tuner tuner(stderr, groups.erase("--verbose") > 0);

  std::set<std::string> unknown = groups;
  for (const tuning::job& job : tuning::jobs()) unknown.erase(job.group);
  if (!unknown.empty()) return std::fprintf(stderr, "there is no group %s\n", unknown.begin()->c_str()), 2;

  for (const tuning::job& job : tuning::jobs()) {
    if (!groups.empty() && groups.count(job.group) == 0) continue;
    archpolicy::status outcome = job.run(tuner);
    if (outcome.declined()) {
      std::fprintf(stderr, "%s\n", outcome.message());
      continue;
    }
    // After each job, so that a bad path shows at once and a later failure loses nothing.
    if (outcome.ok()) outcome = tuner.write(argv[1]);
    if (!outcome.ok()) return std::fprintf(stderr, "%s\n", outcome.message()), 1;
  }
  std::fprintf(stderr, "wrote %s\n", argv[1]);
}
