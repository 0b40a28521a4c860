// The tuner's rows, and the tuning of one family that adds to them.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <string>
#include <vector>

#include <archpolicy/dispatch.cuh>
#include <archpolicy/tune/header.hpp>
#include <archpolicy/tune/progress.hpp>
#include <archpolicy/tune/replace_file.hpp>
#include <archpolicy/tune/verdict.hpp>
#include <archpolicy/tune/workload.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {
class tuning_job;
}

/// Collects the rows of any number of calls of `tune` and `tune_paths`, from any source file.
class ARCHPOLICY_DETAIL_RELEASE_TAG tuner {
 public:
  /// Progress and results go to `log`, unless it is null. With `verbose`, so does each policy's time on each problem.
  explicit tuner(std::FILE* log = stderr, bool verbose = false) : log_(log), verbose_(verbose) {}

  /// Writes the rows as a header. An earlier file of that name is replaced only once the new one is whole.
  [[nodiscard]] status write(const std::string& path) const {
    if (rows_.empty())
      return status::error(cudaErrorInvalidValue, "nothing was tuned, so %s is not written", path.c_str());
    const std::error_code error = detail::replace_file(path, detail::header_text(rows_));
    if (!error) return {};
    return status::error(cudaErrorOperatingSystem, "cannot write %s: %s", path.c_str(), error.message().c_str());
  }

 private:
  friend class detail::tuning_job;

  std::FILE* log_;
  bool verbose_;
  std::vector<detail::measured_row> rows_;
};

namespace detail {

class tuning_job {
 public:
  tuning_job(tuner& to, const tuning_name& filed)
      : report(to.log_, filed.name + std::string(*filed.type_class != '\0' ? " " : "") + filed.type_class),
        to_(to),
        filed_(filed) {}

  const progress report;
  device gpu;
  target code{};

  status check_sizes(const workload& work) const {
    if (!work.items.empty() && *std::min_element(work.items.begin(), work.items.end()) >= 1) return {};
    return status::error(cudaErrorInvalidValue, "tuning %s needs at least one size, and each must be positive",
                         filed_.name);
  }

  static std::vector<measured_row>& rows_of(tuner& all) { return all.rows_; }

  // Forgets what an earlier tuning found for this family and target. The rows that follow are for `rows_for`.
  void start_rows(target rows_for) {
    target_ = rows_for.name().c_str();
    const auto is_stale = [&](const measured_row& row) {
      return row.name == filed_.name && row.type_class == filed_.type_class && row.target == target_;
    };
    to_.rows_.erase(std::remove_if(to_.rows_.begin(), to_.rows_.end(), is_stale), to_.rows_.end());
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME void add_row(std::size_t size_class, const std::string& policy, bool is_default,
                                             double gain) {
    int driver = 0;
    static_cast<void>(cudaDriverGetVersion(&driver));
    const text driver_name = text().append("driver for CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    const std::string size = size_class_names[size_class];
    // A gain of 1.00 marks a tie, so a policy that is not the default never gets that.
    to_.rows_.push_back({filed_.name, gpu.name, driver_name.c_str(), ARCHPOLICY_DETAIL_COMPILER, target_,
                         filed_.type_class, size, policy, is_default ? 1 : (std::max)(gain, 1.01)});
    report.say(size + " size: " + policy +
               (is_default ? ", the default" : ", " + two_decimals(gain) + " times as fast as the default"));
  }

  // Times the policies of a `policy_trial`, and adds the winners' rows. That type is local to each translation unit.
  template <class Trial>
  status run_policies(Trial& trial, target rows_for) {
    std::vector<timings> results;
    if (status screened = trial.drop_failing(report); !screened.ok()) return screened;
    if (status timed = trial.time_all(gpu, report, results); !timed.ok()) return timed;
    for (std::size_t i = 0; to_.verbose_ && i < results.size(); ++i) {
      std::string line = trial.candidates[i].policy + ", microseconds:";
      for (const timing& each : results[i]) line += " " + two_decimals(1000 * each.median);
      report.say(line);
    }

    std::vector<std::vector<std::size_t>> classes(std::size(size_class_names));
    for (std::size_t problem = 0; problem < trial.work.items.size(); ++problem) {
      classes[0].push_back(problem);
      classes[static_cast<std::size_t>(size_class_of(trial.work.items[problem]))].push_back(problem);
    }
    start_rows(rows_for);
    for (const verdict& each : decide(results, classes)) {
      add_row(each.size_class, trial.candidates[each.policy].policy, each.policy == 0, each.gain);
    }
    return {};
  }

 private:
  tuner& to_;
  tuning_name filed_;
  std::string target_;
};

// Checks that the family can be tuned on these problems, and finds the device and the loaded image.
template <class Family>
static status start_tuning(tuning_job& job, const workload& work) {
  if (status valid = job.check_sizes(work); !valid.ok()) return valid;
  if (status found = archpolicy::current_device(job.gpu); !found.ok()) return found;
  if (status probed = archpolicy::loaded_target(job.code); !probed.ok()) return probed;
  if (detail::supports<Family>(job.code)) return {};
  return status::decline("path %s does not support %s, so there is nothing to tune", Family::name,
                         job.code.name().c_str());
}

template <class Family>
constexpr bool can_be_tuned() {
  constexpr bool is_named = is_given(tuning_name_of<Family>.name);
  static_assert(is_named,
                "archpolicy: a family that is tuned needs 'static constexpr const char* name', and any 'type_class' "
                "that it has must not be null");
  constexpr bool has_valid_accepts = has_accepts<Family> || has_no_member_accepts<Family>;
  static_assert(has_valid_accepts,
                "archpolicy: 'accepts' must be a public "
                "'__host__ __device__ static constexpr bool accepts(const policy&, target)'");
  return is_named && checked_tunable<Family>::value && has_valid_accepts &&
         checked_fields<typename Family::policy>::value;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
