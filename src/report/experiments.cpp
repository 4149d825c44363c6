// The documents of study and audit.
#include <algorithm>
#include <map>

#include "report/writer.hpp"
#include "riskcert/study.hpp"

namespace riskcert::report {
namespace {

constexpr std::string_view kSurvey = "Rocchetta, Mey and Oliehoek (IEEE TNNLS, 2023), section V";

/// "5000 trials", or how many of them are finished.
std::string extent_words(const Field& summary) {
  std::string planned = concat(summary["planned_trials"].count(), " trials");
  return summary["complete"].boolean()
             ? planned
             : concat("INCOMPLETE: ", summary["finished_trials"].count(), " of ", planned);
}

void add_rerun(Writer& writer, const std::string& command) {
  const Field options = writer.details["options"];
  writer.heading("How to verify it");
  writer.paragraph("The same inputs and seed give the same trials, for any number of threads:");
  writer.commands({concat("riskcert ", command, " -o FOLDER", flags_of(options, options.keys()))});
}

std::vector<Field> with_trials(const Field& groups) {
  std::vector<Field> kept = groups.items();
  std::erase_if(kept, [](const Field& group) { return group["trials"].count() == 0; });
  return kept;
}

using Cell = std::string (*)(const Field& group, const std::string& key);

/// A row for each group: its name, then a cell for each key.
void add_groups(Writer& writer, std::string caption, const std::vector<Field>& groups,
                const std::vector<std::string>& keys, Cell cell, int media = Block::detail) {
  Block& table = writer.table(std::move(caption), {""}, {}, media);
  for (const std::string& key : keys)
    std::ranges::replace(table.headings.emplace_back(key), '_', ' ');
  for (const Field& group : groups) {
    table.rows.push_back({group["name"].text()});
    for (const std::string& key : keys) table.rows.back().push_back(cell(group, key));
  }
}

std::string gap_cell(const Field& group, const std::string& key) {
  if (!group["bounds"].find(key)) return "-";
  const auto part = [&](const char* name) {
    return fixed(group["bounds"][key]["gap"][name].number(), 2);
  };
  return concat(part("mean"), " ± ", part("deviation"), " [", part("min"), ", ", part("max"), "]");
}

std::string share_cell(const Field& group, const std::string& key) {
  if (key == "scenario_tightest")
    return fixed(100 * share_in(group["scenario_tightest_share"]), 1) + "%";
  return group["bounds"].find(key)
             ? fixed(100 * share_in(group["bounds"][key]["vacuous_share"]), 1) + "%"
             : "-";
}

std::string mean_cell(const Field& group, const std::string& key) {
  return fixed(
      (group["means"].find(key) ? group["means"][key] : group["bounds"][key]["mean"]).number(), 3);
}

std::string below_cell(const Field& group, const std::string& key) {
  return group["bounds"].find(key) ? cell_of(group["bounds"][key]["below_test_error"]) : "-";
}

std::string data_set_cell(const Field& group, const std::string& key) {
  if (key == "trials") return concat(group["trials"].count());
  if (key == "test_error") return mean_cell(group, key);
  const auto part = [&](const char* name) {
    return fixed(group["bounds"][key]["gap"][name].number(), 2);
  };
  return concat(part("median"), " [", part("p5"), ", ", part("p95"), "]");
}

void add_study_verdict(Writer& writer) {
  const Field& summary = writer.details;
  const Field options = summary["options"];
  if (summary["certificates"].boolean()) {
    writer.verdict("The survey's experiment with sound bounds, each true at its own confidence.",
                   Tone::claim);
    writer.paragraph(concat("This follows ", kSurvey,
                            ", but fits the scaling and the kernel scale on a pilot. Each bound is "
                            "about one trial's model, and assumes that its data set's rows are "
                            "independent draws. The means below are measurements."));
  } else {
    writer.verdict("A reproduction of the survey's experiment. These bounds are NOT certificates.",
                   Tone::caution);
    writer.paragraph(
        concat("This follows ", kSurvey,
               ". It fits the scaling and the kernel scale on the training rows, and takes the "
               "smaller of two complexity bounds; the theorems cover neither."));
  }
  std::vector<std::string> notes{
      concat(extent_words(summary), " on ", summary["data"].items().size(), " data sets; scale ",
             options["scale"].text(), ", beta ", options["beta"].number(), ", seed ",
             options["seed"].count())};
  std::uint64_t refused = 0;
  std::uint64_t rough = 0;
  for (const Field& setting : summary["settings"].items()) {
    refused += setting["refused"].count();
    rough += setting.find("inaccurate") ? setting["inaccurate"].count() : 0;
  }
  if (refused > 0)
    notes.push_back(concat(
        refused, " could not be fitted and are left out; the note column of trials.csv says why"));
  writer.notes(notes, Block::all);
  std::vector<std::string> warnings;
  if (rough > 0)
    warnings.push_back(concat("In ", rough, " trials the solver stopped short of the optimum."));
  for (const Field& entry : summary.list_at("skipped"))
    warnings.push_back(concat(entry["file"].text(), " was skipped: ", entry["reason"].text()));
  writer.section("Warnings", warnings);
}

/// The names of the longest run of settings that differ only in kernel scale, by scale.
std::vector<std::string> swept_names(const std::vector<Field>& settings) {
  std::map<std::string, std::map<double, std::string>> runs;
  for (const Field& setting : settings) {
    const std::string name = setting["name"].text();
    const std::size_t cut = name.find_last_not_of("0123456789.") + 1;
    const std::string stem = name.substr(0, cut);
    const std::optional<double> scale = finite_number(name.substr(cut));
    if (scale && (stem.ends_with("-s") || stem.ends_with("-x"))) runs[stem][*scale] = name;
  }
  std::vector<std::string> longest;
  for (const auto& [stem, run] : runs) {
    if (run.size() <= std::max<std::size_t>(longest.size(), 1)) continue;
    longest.clear();
    for (const auto& [scale, name] : run) longest.push_back(name);
  }
  return longest;
}

void add_study_figures(Writer& writer, const std::vector<Field>& settings) {
  const std::vector<std::string> sweep = swept_names(settings);
  std::string name = settings.front()["name"].text();
  if (!sweep.empty() && sweep.front() == name)
    name = sweep[sweep.size() / 2];  // its ends are meant to be bad
  writer.heading("The survey's figures");
  if (!sweep.empty())
    writer.figure(
        "kernel_sweep",
        "Line charts of the mean test error, the bounds and their inputs against kernel scale.",
        "After Figure 2. The effect of the kernel scale, as means over the trials.");
  if (writer.wording.has_trials)
    writer.figure("bounds_against_error",
                  "Scatter plots of the bounds against each other and against the test error.",
                  concat("After Figure 3, for ", name,
                         ". Below the dashed line, the scenario bound is the tighter (top left), "
                         "or a bound is below the test error (the others)."),
                  name);
  writer.figure("tightness", "Box plots of each bound minus the test error, for each data set.",
                concat("After Figure 4, for ", name, ". The survey calls the shaded range tight."),
                name);
  if (writer.wording.has_trials) {
    writer.figure("sorted_bounds",
                  "Scatter plots of the three bounds against the test error, for each kernel.",
                  "After Figure 5. The trials of all settings, by kernel.");
  } else {
    writer.paragraph("Figures 3 and 5 need trials.csv: report on the study's folder to see them.");
  }
}

void add_study_tables(Writer& writer, const std::vector<Field>& settings) {
  writer.heading("Results for each setting");
  add_groups(writer, "Bound minus test error: mean ± deviation [least, most]", settings,
             {"complexity", "scenario", "compression"}, gap_cell, Block::all);
  if (writer.details["certificates"].boolean())
    add_groups(writer, "The same for the other methods", settings,
               {"hold_out", "pick_to_learn", "pac_bayes", "pac_bayes_prior"}, gap_cell);
  add_groups(writer, "Trials in which a bound is vacuous, and in which scenario is tightest",
             settings, {"margin", "vc", "compression", "scenario", "scenario_tightest"},
             share_cell);
  add_groups(writer, "Means", settings,
             {"test_error", "support_share", "ramp_loss", "norm", "scenario", "margin"}, mean_cell);
  add_groups(writer, "Trials in which a bound is below the test error, which is itself an estimate",
             settings, settings.front()["bounds"].keys(), below_cell, Block::page);
  add_groups(writer,
             concat("Bound minus test error for ", settings.front()["name"].text(),
                    ": median [5th, 95th percentile]"),
             with_trials(settings.front()["data_sets"]),
             {"trials", "test_error", "complexity", "scenario", "compression"}, data_set_cell);
}

std::vector<std::string> audit_row(std::string name, const Field& counts, std::string status) {
  std::vector<std::string> row{std::move(name)};
  for (const char* key : {"trials", "certificates", "withheld", "vacuous", "undecided", "false"})
    row.push_back(concat(counts.find(key) ? counts[key].count() : 0));
  row.push_back(
      fixed(100 * counts["false"].number() / std::max(counts["trials"].number(), 1.0), 2) + "%");
  row.push_back(std::move(status));
  return row;
}

void add_audit_table(Writer& writer) {
  const Field& summary = writer.details;
  const std::vector<std::string> headings{
      "", "trials", "certificates", "withheld", "vacuous", "undecided", "false", "rate", "status"};
  Block::Rows sound;
  Block::Rows dependent;
  Block::Rows unsound;
  for (const Field& setting : summary["settings"].items()) {
    Block::Rows& of_sound = setting["name"].text().starts_with(kDependentFiles) ? dependent : sound;
    (setting["sound"].boolean() ? of_sound : unsound)
        .push_back(audit_row(setting["name"].text(), setting, setting["status"].text()));
  }
  writer.table("", headings, {audit_row("all sound procedures", summary["sound"], "-")},
               Block::markdown);
  if (!sound.empty()) sound.push_back(audit_row("all of the above", summary["sound"], "-"));
  for (const Block::Rows& more : {dependent, unsound}) {
    if (!more.empty()) sound.emplace_back();
    sound.insert(sound.end(), more.begin(), more.end());
  }
  writer.heading("The procedures");
  writer.paragraph(
      "Withheld: a check of the rows stopped the claim, so it is not false. Undecided: the bound "
      "was too near the risk to tell which is larger. Those named unsound are so on purpose, and "
      "the audit should catch them.");
  writer.table("", headings, std::move(sound));
}

}  // namespace

void write_study(Writer& writer) {
  const Field& summary = writer.details;
  writer.document.title = concat("The survey's experiment",
                                 summary["certificates"].boolean() ? "" : ": a reproduction");
  add_study_verdict(writer);
  if (const std::vector<Field> settings = with_trials(summary["settings"]); !settings.empty()) {
    add_study_tables(writer, settings);
    add_study_figures(writer, settings);
  }
  Block::Rows rows;
  std::string command = "study DIR";
  for (const Field& data : summary["data"].items()) {
    rows.push_back({data["name"].text(), cell_of(data["rows"]), cell_of(data["columns"]),
                    data["digest"].text()});
    command += " " + flag_of({"only", data["name"].text()});
  }
  writer.heading("Data");
  writer.table("", {"name", "rows", "columns", "digest"}, std::move(rows), Block::page);
  std::string names;
  for (const Field& setting : summary["settings"].items())
    names += concat(names.empty() ? "" : ",", setting["name"].text());
  add_rerun(writer, concat(command, " ", flag_of(option::setting(names))));
}

void write_audit(Writer& writer) {
  const Field& summary = writer.details;
  const Field options = summary["options"];
  writer.document.title = "Audit of the certificates";
  if (summary["passed"].boolean()) {
    const bool is_complete = summary["complete"].boolean();
    writer.verdict(
        concat("The audit ", is_complete ? "passed" : "is unfinished. So far it has passed",
               ": no sound procedure fails significantly more often than beta allows."),
        is_complete ? Tone::claim : Tone::caution);
  } else {
    writer.verdict("The audit FAILED.", Tone::failure);
  }
  std::vector<std::string> notes = summary["problems"].texts();
  if (const Field sound = summary["sound"]; sound["trials"].count() > 0 && sound.find("withheld"))
    notes.push_back(concat(
        sound["withheld"].count(), " of ", sound["trials"].count(), " sound files were withheld (",
        fixed(100 * sound["withheld"].number() / sound["trials"].number(), 2), "%)"));
  notes.push_back(concat(extent_words(summary), "; beta ", options["beta"].number(), ", seed ",
                         options["seed"].count()));
  writer.notes(notes, Block::all);
  writer.paragraph(
      concat("Each trial draws rows from a known distribution, makes a certificate, and compares "
             "its bound with the true risk. A sound procedure may be false in a share beta of the "
             "trials. The chance of accusing one wrongly is at most ",
             percent(share_in(summary["significance"])),
             ". Passing is evidence about these distributions, not a proof, and few trials are "
             "weak evidence."));
  add_audit_table(writer);
  if (const Field theorem = summary["theorem_1"]; theorem["trials"].count() > 0) {
    writer.notes(
        {concat("Theorem 1: the risks of ", theorem["trials"].count(),
                " fully supported programs are at Kolmogorov distance ",
                fixed(theorem["distance"].number(), 3),
                " from its beta distribution (p = ", figure(theorem["p_value"].number(), 2), ")")},
        Block::detail);
  }
  add_rerun(writer, "audit");
}

}  // namespace riskcert::report
