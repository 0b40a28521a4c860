// Prints the table of docs/dev/figures.md on the choice of path, from the CSV of `bench_paths`. It needs no GPU.
//
//   bench_paths_report CSV
#include "recording.cuh"

int main(int argc, char** argv) try {
  if (argc != 2) return std::fputs("usage: bench_paths_report CSV\n", stderr), 2;
  const bench::recording recorded(argv[1]);
  std::puts("| | From `select` | Wrong on purpose | Tuned from there |\n|---|--:|--:|--:|");
  bench::replay_all(recorded, [](const auto& replay) {
    // The last two columns have the best of the four wrong starts, and the worst of the four results.
    archpolicy::detail::regret before{1e9, 1e9};
    archpolicy::detail::regret after;
    for (const auto how :
         {bench::wrong::zeros, bench::wrong::huge, bench::wrong::sixteenth, bench::wrong::sixteenfold}) {
      const auto start = replay.under(replay.spoilt(how));
      const auto end = replay.under(replay.tuned_from(replay.spoilt(how)));
      if (start.mean < before.mean) before = start;
      after = {std::max(after.mean, end.mean), std::max(after.worst, end.worst)};
    }
    std::printf("| %s |", replay.name.c_str());
    for (const auto& each : {replay.under(replay.derived()), before, after}) {
      std::printf(" %.3f (%.2f) |", each.mean, each.worst);
    }
    std::puts("");
    std::fflush(stdout);
  });
} catch (const std::exception& error) {
  return std::fprintf(stderr, "%s\n", error.what()), 2;
}
