// tune_matvec HEADER: checks and times the mat-vec's policies on the card at hand.
#include <archpolicy/tune.cuh>

#include "family.cuh"
#include "workload.cuh"

constexpr auto space = archpolicy::product<matvec::policy>({64, 128, 256, 512, 1024}, {1, 2}, {false, true});

static archpolicy::status tune_into(const char* header) {
  if (archpolicy::device gpu; !archpolicy::current_device(gpu).ok()) return archpolicy::current_device(gpu);
  const workload work;
  const auto reset = [&](shape s) { work.reset(s); };
  const auto run = [&](auto family, shape s) {
    archpolicy::status launched;
    for (int i = 0; launched.ok() && i < workload::layers_of(s); ++i)
      launched = launch(family, work.layer(s, i), nullptr);
    return launched;
  };
  const auto check = [&](shape s) { return work.check(s); };

  archpolicy::tuner tuner;
  const auto tuned = archpolicy::tune<matvec, space>(tuner, tuned_shapes, reset, run, check);
  return tuned.ok() ? tuner.write(header) : tuned;
}

int main(int argc, char** argv) {
  if (argc != 2) return std::fputs("usage: tune_matvec HEADER\n", stderr), 2;
  const archpolicy::status outcome = tune_into(argv[1]);
  if (!outcome.ok()) std::fprintf(stderr, "%s\n", outcome.message());
  return outcome.ok() ? 0 : 1;
}
