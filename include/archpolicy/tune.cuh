// Measures a family's policies on the card at hand, and writes the winners as a header.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <string>
#include <vector>

#include <archpolicy/dispatch.cuh>
#include <archpolicy/tune/contest.cuh>
#include <archpolicy/tune/header.hpp>
#include <archpolicy/tune/space.cuh>

namespace archpolicy {

namespace detail {
struct tuner_access;
}

/// Collects the rows of any number of calls of `tune`, from any source file.
class tuner {
 public:
  /// Progress and results go to `log`, unless it is null. With `verbose`, so does each policy's time at each size.
  explicit tuner(std::FILE* log = stderr, bool verbose = false) : log_(log), verbose_(verbose) {}

  /// Writes the rows as a header. An earlier file of that name is replaced only once the new one is whole.
  [[nodiscard]] status write(const std::string& path) const {
    if (rows_.empty())
      return status::error(cudaErrorInvalidValue, "nothing was tuned, so %s is not written", path.c_str());
    const std::string text = detail::header_text(rows_);
    const std::string partial = path + ".partial";
    std::FILE* file = std::fopen(partial.c_str(), "wb");
    const bool whole = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (file != nullptr && std::fclose(file) == 0 && whole && std::rename(partial.c_str(), path.c_str()) == 0)
      return {};
    status failure = status::error(cudaErrorOperatingSystem, "cannot write %s: %s", path.c_str(), std::strerror(errno));
    if (file != nullptr) static_cast<void>(std::remove(partial.c_str()));
    return failure;
  }

 private:
  friend struct detail::tuner_access;

  std::FILE* log_;
  bool verbose_;
  std::vector<detail::measured_row> rows_;
};

namespace detail {

struct tuner_access {
  // `Contest` is a template parameter because the type is local to each translation unit.
  template <class Contest>
  static status hold(tuner& to, Contest& contest, const tuning_name& filed, const device& gpu, target code,
                     std::size_t ruled_out) {
    const progress report(to.log_, filed.name + std::string(*filed.type_class != '\0' ? " " : "") + filed.type_class);
    if (ruled_out > 0) report.say(std::to_string(ruled_out) + " of the policies cannot fit " + code.name().c_str());
    std::vector<timings> results;
    if (status screened = contest.screen(report); !screened.ok()) return screened;
    if (status raced = contest.race(gpu, report, results); !raced.ok()) return raced;
    for (std::size_t i = 0; to.verbose_ && i < results.size(); ++i) {
      std::string line = contest.entrants[i].policy + ", microseconds:";
      for (const timing& each : results[i]) line += " " + two_decimals(1000 * each.median);
      report.say(line);
    }

    std::vector<std::vector<std::size_t>> classes(std::size(size_class_names));
    for (std::size_t s = 0; s < contest.sizes.size(); ++s) {
      classes[0].push_back(s);
      classes[static_cast<std::size_t>(size_class_of(contest.sizes[s]))].push_back(s);
    }
    int driver = 0;
    static_cast<void>(cudaDriverGetVersion(&driver));
    const text driver_name = text().append("driver for CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    const text toolkit =
        text().append("nvcc %d.%d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
    const std::string target_text = code.name().c_str();

    const auto is_stale = [&](const measured_row& row) {
      return row.name == filed.name && row.type_class == filed.type_class && row.target == target_text;
    };
    to.rows_.erase(std::remove_if(to.rows_.begin(), to.rows_.end(), is_stale), to.rows_.end());
    for (const verdict& each : decide(results, classes)) {
      const std::string& policy = contest.entrants[each.policy].policy;
      const std::string size = size_class_names[each.size_class];
      to.rows_.push_back({filed.name, gpu.name, driver_name.c_str(), toolkit.c_str(), target_text, filed.type_class,
                          size, policy, each.gain});
      report.say(
          size + " size: " + policy +
          (each.policy == 0 ? ", the default" : ", " + two_decimals(each.gain) + " times as fast as the default"));
    }
    return {};
  }
};

template <class Family, class Run>
static entrant enter(target code, Run& run) {
  return {policy_text(Family::select(code)), [&run](long long size) -> status { return run(Family{}, size); }};
}

// Instantiates `run` only for the policies that some target of the build allows.
template <class Candidate, class Run>
static void enter_if_allowed(Candidate, std::vector<entrant>& entrants, target code, Run& run) {
  static_cast<void>(with_arch(code, [&](auto arch) {
    if constexpr (Candidate::supports(decltype(arch)::target)) entrants.push_back(enter<Candidate>(code, run));
    return cudaSuccess;
  }));
}

template <class Family, const auto& Space, class Run, std::size_t... Index>
static std::vector<entrant> enter_all(target code, Run& run, std::index_sequence<Index...>) {
  std::vector<entrant> entrants{enter<untuned<Family>>(code, run)};
  (enter_if_allowed(candidate_at<Family, Space, Index>(), entrants, code, run), ...);
  return entrants;
}

}  // namespace detail

/// Tries each policy of `Space`, a constexpr array at namespace scope, against the one that `Family::select` gives the
/// loaded image, at each of `sizes`, and adds the rows to `to`. All work goes on the default stream.
///
///   reset(size)         sets the input, and spoils the output
///   run(family, size)   launches with `decltype(family)` in place of `Family`, and returns a status
///   check(size)         says whether the result of one `run` after a `reset` is right
///
/// A policy is dropped if the table or `Family::accepts(policy, target)` rules it out, if it cannot launch, or if it is
/// wrong. The timed runs follow one another with no `reset` between them.
template <class Family, const auto& Space, class Reset, class Run, class Check>
[[nodiscard]] static status tune(tuner& to, const std::vector<long long>& sizes, Reset reset, Run run, Check check) {
  constexpr detail::tuning_name filed = detail::tuning_name_of<Family>;
  static_assert(detail::is_given(filed.name),
                "archpolicy: a family that is tuned needs 'static constexpr const char* name', and any 'type_class' "
                "that it has must not be null");
  if (sizes.empty() || *std::min_element(sizes.begin(), sizes.end()) < 1) {
    return status::error(cudaErrorInvalidValue, "tuning %s needs at least one size, and each must be positive",
                         filed.name);
  }
  device gpu;
  target code{};
  if (status found = current_device(gpu); !found.ok()) return found;
  if (status probed = loaded_target(code); !probed.ok()) return probed;
  if (!detail::supports<Family>(code)) {
    return status::decline("path %s does not support %s, so there is nothing to tune", filed.name, code.name().c_str());
  }

  detail::contest contest{detail::enter_all<Family, Space>(code, run, std::make_index_sequence<std::size(Space)>()),
                          sizes, reset, check};
  return detail::tuner_access::hold(to, contest, filed, gpu, detail::row_target<Family>(code),
                                    std::size(Space) + 1 - contest.entrants.size());
}

}  // namespace archpolicy
