#pragma once

#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/json.hpp"
#include "riskcert/study.hpp"
#include "trials/records.hpp"

namespace riskcert {

/// All that decides an experiment's trials. It is stored with them, as experiment.json.
struct Description {
  /// "study" or "audit".
  std::string command;
  /// For each setting.
  std::size_t trials = 0;
  std::vector<std::string> settings{};
  json::object options{};
  json::array data{};

  [[nodiscard]] std::size_t size() const { return trials * settings.size(); }
  /// The columns of trials.csv.
  [[nodiscard]] std::string_view header() const;
  /// The summary of `records`, as JSON text.
  [[nodiscard]] std::string summary(const Records& records) const;
  /// Throws unless the counts are in range, and no setting is repeated.
  void check() const;
};

class Experiment::Design {
 public:
  explicit Design(Description description) : description_(std::move(description)) {
    description_.check();
  }
  virtual ~Design() = default;

  [[nodiscard]] const Description& description() const { return description_; }
  /// Fills in all of a trial's record but its number, setting and index.
  virtual void run_trial(std::size_t setting, std::size_t index, TrialRecord& record,
                         Context& context) const = 0;

 private:
  Description description_;
};

// Stored experiments have these columns. Changing them takes a new format version.
inline constexpr std::string_view kStudyHeader =
    "trial,setting,index,seed,data_set,status,kernel,C,kernel_scale,rows,features,test_rows,"
    "samples,support,dimension,empirical,ramp_loss,radius,norm,test_error,scenario,complexity,"
    "compression,margin,vc,scenario_gap,complexity_gap,compression_gap,pac_bayes,pac_bayes_prior,"
    "hold_out,hold_out_test_error,pick_to_learn,pick_to_learn_test_error,note";
inline constexpr std::string_view kAuditHeader =
    "trial,setting,index,seed,distribution,rows,verdict,samples,support,upper,risk,test_rows,note";

/// The members that each kind of experiment adds to its summary.
json::object summarise_study(const Description& description, const Records& records);
json::object summarise_audit(const Description& description, const Records& records);

}  // namespace riskcert
