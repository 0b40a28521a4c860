// The tuner's rows, and the tuning of one family that adds to them.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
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
  std::map<std::pair<std::string, std::string>, const void*> owners_;  // The family of each name and type class.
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
    if (!work.problems.empty() && !work.has_bad_size) return {};
    return status::error(cudaErrorInvalidValue, "tuning %s needs at least one size, and each must be positive",
                         filed_.name);
  }

  // Two families with one name and type class would take each other's rows. With a type class that may be meant, as for
  // int and unsigned.
  status claim_rows(const void* family) {
    family_ = family;
    const void* const owner = to_.owners_[{filed_.name, filed_.type_class}];
    if (owner != nullptr && owner != family) {
      if (*filed_.type_class == '\0') {
        return status::error(cudaErrorInvalidValue,
                             "tuning %s would replace the rows of another family of that name. Give a template a "
                             "'type_class' that tells its instantiations apart, such as type_class_of<T>()",
                             filed_.name);
      }
      report.say("this replaces the rows of another family, which has the same name and type class");
    }
    return {};
  }

  static std::vector<measured_row>& rows_of(tuner& all) { return all.rows_; }

  // Forgets what an earlier tuning found for this family and target. The rows that follow are for `rows_for`.
  void start_rows(target rows_for) {
    target_ = rows_for.name().c_str();
    forget_rows(to_.rows_, filed_.name, filed_.type_class, target_);
    to_.owners_[{filed_.name, filed_.type_class}] = family_;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME void add_row(std::size_t size_class, const std::string& policy, bool is_default,
                                             double gain) {
    int driver = 0;
    static_cast<void>(cudaDriverGetVersion(&driver));
    const text driver_name = text().append("driver for CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    const std::string size = class_name(size_class);
    // A gain of 1.00 marks a tie, so a policy that is not the default never gets that.
    to_.rows_.push_back({filed_.name, gpu.name, driver_name.c_str(), ARCHPOLICY_DETAIL_COMPILER, target_,
                         filed_.type_class, size, policy, is_default ? 1 : (std::max)(gain, 1.01)});
    report.say("class " + size + ": " + policy +
               (is_default ? ", the default" : ", " + two_decimals(gain) + " times as fast as the default"));
  }

  // Times the policies of a `policy_trial`, and adds the winners' rows. That type is local to each translation unit.
  template <class Trial>
  status run_policies(Trial& trial, target rows_for, bool has_own_classes) {
    std::vector<timings> results;
    if (status screened = trial.drop_failing(report, filed_.name); !screened.ok()) return screened;
    if (status timed = trial.time_all(gpu, report, results); !timed.ok()) return timed;
    for (std::size_t i = 0; to_.verbose_ && i < results.size(); ++i) {
      std::string line = trial.candidates[i].policy + ", microseconds:";
      for (const timing& each : results[i]) line += " " + two_decimals(1000 * each.median);
      report.say(line);
    }

    std::vector<std::vector<std::size_t>> classes(1 + count_words(filed_.classes));
    for (std::size_t problem = 0; problem < trial.work.problems.size(); ++problem) {
      classes[0].push_back(problem);
      if (const int own = trial.work.problems[problem].class_number; own != 0) classes[own].push_back(problem);
    }
    for (std::size_t own = 1; has_own_classes && own < classes.size(); ++own) {
      if (classes[own].empty())
        report.say("no problem is of class " + class_name(own) + ", so it takes the row for any");
    }
    start_rows(rows_for);
    for (const verdict& each : decide(results, classes, has_own_classes ? 1 : worth_a_kernel)) {
      add_row(each.size_class, trial.candidates[each.policy].policy, each.policy == 0, each.gain);
    }
    return {};
  }

 private:
  std::string class_name(std::size_t number) const {
    const word name = name_of_class(filed_.classes, static_cast<int>(number));
    return {name.begin, name.end};
  }

  tuner& to_;
  tuning_name filed_;
  const void* family_ = nullptr;
  std::string target_;
};

// Its address stands for the family.
template <class Family>
inline char family_tag;

// Checks that the family can be tuned on these problems, and finds the device and the loaded image.
template <class Family>
static status start_tuning(tuning_job& job, const workload& work) {
  if (status valid = job.check_sizes(work); !valid.ok()) return valid;
  if (status claimed = job.claim_rows(&family_tag<Family>); !claimed.ok()) return claimed;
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
