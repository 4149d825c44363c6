#include "cli/commands.hpp"
#include "cli/reading.hpp"
#include "engine/model_state.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "riskcert/model.hpp"

namespace riskcert::cli {
namespace {

using Columns = std::vector<std::pair<std::string, std::vector<double>>>;

/// The numbers that follow each prediction.
Columns extra_columns(const Model& model, const Predictions& predictions) {
  if (!predictions.lower.empty())
    return {{"lower", predictions.lower}, {"upper", predictions.upper}};
  const std::vector<std::string> classes = model.classes();
  const auto column_of = [](const Matrix& matrix, std::size_t j) {
    std::vector<double> values(matrix.rows());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = matrix.row(i).values[j];
    return values;
  };
  Columns columns;
  if (predictions.scores.columns() == 1) {
    columns.emplace_back("score", model.rule().threshold
                                      ? positive_scores(classes, model.rule(), predictions)
                                      : column_of(predictions.scores, 0));
  }
  for (std::size_t k = 0; k < predictions.probabilities.columns(); ++k)
    columns.emplace_back("probability_" + classes[k], column_of(predictions.probabilities, k));
  if (!predictions.is_answered.empty())
    columns.emplace_back("answered", std::vector<double>(predictions.is_answered.begin(),
                                                         predictions.is_answered.end()));
  return columns;
}

bool abstains(const Predictions& predictions, std::size_t i) {
  return !predictions.is_answered.empty() && !predictions.is_answered[i];
}

std::string predictions_csv(const Model& model, const Predictions& predictions) {
  std::vector<std::string> classes = model.classes();
  for (std::string& label : classes) label = csv_field(label);
  const Columns columns = extra_columns(model, predictions);
  std::string text = "prediction";
  for (const auto& [name, values] : columns) text += concat(",", csv_field(name));
  for (std::size_t i = 0; i < predictions.values.size(); ++i) {
    text += '\n';
    if (!abstains(predictions, i))
      text += classes.empty() ? concat(predictions.values[i])
                              : classes[static_cast<std::size_t>(predictions.values[i])];
    for (const auto& [name, values] : columns) text += concat(",", values[i]);
  }
  text += '\n';
  return text;
}

json::object predictions_json(const Model& model, const Predictions& predictions) {
  const std::vector<std::string> classes = model.classes();
  json::array answers;
  for (const double value : predictions.values) {
    answers.push_back(classes.empty() ? json::value(value)
                                      : json::value(classes[static_cast<std::size_t>(value)]));
    if (abstains(predictions, answers.size() - 1)) answers.back() = nullptr;
  }
  json::object result{{"command", "predict"}};
  result["prediction"] = std::move(answers);
  for (const auto& [name, values] : extra_columns(model, predictions))
    result[name] = to_array(values);
  return result;
}

class PredictCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"predict", "Apply a saved model: one CSV row for each input row",
            "riskcert predict model.json new.csv -o answers.csv"};
  }

  void declare(OptionList& options) override {
    options.positional("MODEL", "A saved model", model_);
    options.positional("DATA", "The rows; columns are matched by name, and no target is needed",
                       data_);
    options.option("-o,--output", "FILE", "Write the CSV here instead of to standard output",
                   output_);
    options.option("--target", "COLUMN", "A column that is no feature, if the file has no names",
                   reading_.target);
    options.repeatable("--ignore", "COLUMN", "Likewise, for more columns", reading_.ignore);
    declare_layout(options, reading_);
  }

  Exit run(const Settings& settings, Console& console) override {
    if (output_ == "-") output_.reset();
    if (output_) check_output(*output_, {model_, data_});
    const Model model = Model::load(model_);
    Table table = read_like(data_, reading_, model.schema(), console);
    table.target.reset();  // it is not needed, so it may hold anything
    review(model, table, console);
    // The probabilities of a model from `fit` are printed, but not the scores of an SVM's pairs.
    const Predictions predictions =
        dynamic_cast<const SvmPredictor*>(model.state().predictor.get()) != nullptr
            ? model.predict_briefly(table, console.control())
            : model.predict(table, console.control());
    if (output_) save_result(*output_, predictions_csv(model, predictions));
    if (settings.json) {
      console.print_json(predictions_json(model, predictions));
    } else if (!output_) {
      console.print(predictions_csv(model, predictions));
    }
    return Exit::answered;
  }

 private:
  std::string model_;
  std::string data_;
  std::optional<std::string> output_;
  ReadOptions reading_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<PredictCommand>(); }

}  // namespace riskcert::cli
