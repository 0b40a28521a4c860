// retune HEADER [--verbose]: runs every job that was linked in.
#include "jobs.cuh"

int main(int argc, char** argv) {
  if (argc < 2) return std::fputs("usage: retune HEADER [--verbose]\n", stderr), 2;
  if (archpolicy::device gpu; !archpolicy::current_device(gpu).ok()) {
    return std::fprintf(stderr, "%s\n", archpolicy::current_device(gpu).message()), 1;
  }
  archpolicy::tuner tuner(stderr, argc > 2);
  for (const tuning::job job : tuning::jobs()) {
    archpolicy::status outcome = job(tuner);
    if (outcome.declined()) {
      std::fprintf(stderr, "%s\n", outcome.message());
      continue;
    }
    // The header is written after each job, so that a later failure loses nothing.
    if (outcome.ok()) outcome = tuner.write(argv[1]);
    if (!outcome.ok()) return std::fprintf(stderr, "%s\n", outcome.message()), 1;
  }
  std::fprintf(stderr, "wrote %s\n", argv[1]);
}
