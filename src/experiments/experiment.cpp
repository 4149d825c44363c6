#include <algorithm>
#include <set>

#include "experiments/folder.hpp"
#include "results/details.hpp"
#include "riskcert/files.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert {
namespace {

/// Whole rounds of the settings go to each shard in turn, so that shards take about as long.
std::vector<std::size_t> missing_trials(const Description& description, const Records& records,
                                        Shard shard) {
  std::vector<std::size_t> trials;
  for (std::size_t trial = 0; trial < description.size(); ++trial) {
    const std::size_t index = trial / description.settings.size();
    if (index % shard.count == shard.index - 1 && !records.has(trial)) trials.push_back(trial);
  }
  return trials;
}

/// Trials run side by side, each on one thread.
Records run_trials(const Experiment::Design& design, std::span<const std::size_t> trials,
                   Journal* journal, const Control& control) {
  const Description& description = design.description();
  std::vector<std::string> lines(trials.size());
  Context context(control);
  Context::Stage stage(context, description.command, trials.size());
  context.for_each(trials.size(), [&](std::size_t i) {
    context.check_interrupt();
    const std::size_t setting = trials[i] % description.settings.size();
    const std::size_t index = trials[i] / description.settings.size();
    TrialRecord record;
    record.set("trial", trials[i]);
    record.set("setting", description.settings[setting]);
    record.set("index", index);
    design.run_trial(setting, index, record, context);
    lines[i] = record.line(description.header());
    if (journal != nullptr) journal->append(lines[i]);
    stage.finish_step();
  });
  Records records(description.header(), description.command);
  for (std::size_t i = 0; i < trials.size(); ++i) records.add(trials[i], std::move(lines[i]));
  return records;
}

}  // namespace

std::string Description::summary(const Records& records) const {
  json::object resolved = options;
  resolved["trials"] = trials;
  json::object object{{"schema_version", kSchemaVersion},
                      {"command", command},
                      {"options", resolved},
                      {"planned_trials", size()},
                      {"finished_trials", records.size()},
                      {"complete", records.size() == size()}};
  const auto summarise = command == "study" ? summarise_study : summarise_audit;
  for (const auto& member : summarise(*this, records)) object.insert(member);
  return to_text(object);
}

std::size_t Experiment::size() const { return design_->description().size(); }

std::string Experiment::run(const std::string& folder, Shard shard, const Control& control) const {
  if (shard.index < 1 || shard.index > shard.count) {
    fail(option::shard, " is ", shard.index, "/", shard.count,
         ", but must be I/N with I from 1 to N");
  }
  const Description& description = design_->description();
  if (folder.empty()) {
    const Records none(description.header(), description.command);
    return description.summary(
        run_trials(*design_, missing_trials(description, none, shard), nullptr, control));
  }
  const Folder stored(folder, description);
  const std::vector<std::size_t> trials = missing_trials(description, stored.read(), shard);
  if (!trials.empty()) {
    Journal journal(stored);
    run_trials(*design_, trials, &journal, control);
  }
  // Other shards may still be reading the journals.
  return stored.publish(shard.count == 1 ? Folder::Journals::remove_if_complete
                                         : Folder::Journals::keep);
}

std::vector<std::size_t> Experiment::pending(const std::string& folder) const {
  const Description& description = design_->description();
  return missing_trials(description, Folder(folder, description).read(), {});
}

std::string Experiment::compute(std::span<const std::size_t> trials, const Control& control) const {
  for (const std::size_t trial : trials) {
    if (trial >= size()) fail("there is no trial ", trial, ": they run from 0 to ", size() - 1);
  }
  return run_trials(*design_, trials, nullptr, control)
      .to_text(signature_of(design_->description()));
}

void Experiment::store(const std::string& folder, std::string_view computed) const {
  const Description& description = design_->description();
  Records records(description.header(), "the computed text");
  records.read(computed, signature_of(description), "the computed text");
  if (!computed.ends_with('\n')) fail("the computed text is cut short");
  if (records.extent() > size())
    fail("the computed text holds trial ", records.extent() - 1, ", beyond this experiment");
  write_file_atomically(Folder(folder, description).new_journal(), computed);
}

std::string summarise_experiment(const std::string& folder) {
  const Folder stored(folder);
  return stored.description().summary(stored.read());
}

std::optional<std::string> experiment_in(const std::string& folder) {
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::path(folder) / "experiment.json", ignored))
    return std::nullopt;
  return Folder(folder).description().command;
}

Result with_skipped(Result summary, const std::vector<std::pair<std::string, std::string>>& files) {
  json::array skipped;
  for (const auto& [file, reason] : files) skipped.push_back({{"file", file}, {"reason", reason}});
  if (!skipped.empty()) add_details(summary, {{"skipped", std::move(skipped)}});
  return summary;
}

std::string merge_experiments(const std::vector<std::string>& folders, const std::string& output) {
  if (folders.empty()) fail("there are no folders to merge");
  Description description = Folder(folders.front()).description();
  Records records(description.header(), output);
  for (const std::string& path : folders) {
    const Folder folder(path);
    if (signature_of(folder.description()) != signature_of(description))
      fail(path, " and ", folders.front(), " were run with different data or options");
    description.trials = std::max(description.trials, folder.description().trials);
    records.absorb(folder.read());
  }
  const Folder merged(output, description);
  write_file_atomically(merged.new_journal(), records.to_text(signature_of(description)));
  return merged.publish(Folder::Journals::remove_if_complete);
}

}  // namespace riskcert
