"""A model means the same in Python as in the command, and unlike values are never taken for one."""

import numpy as np
import pandas as pd
import pytest
import riskcert

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=300).round(3)
CODES = RANDOM.integers(3, size=300)


def write(path, **columns):
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("values", [["3.1", "3.10"], [2**60, 2**60 + 1]], ids=["versions", "long"])
def test_values_that_are_one_double_are_kept_apart(command, tmp_path, values):
    y, loss = np.array(values * 150), np.arange(300) % 2
    guess = np.concatenate([y[:200], y[::-1][:100]])
    assert riskcert.assess(y, prediction=guess, independent=True).claims[0].counted == 100
    assert len(riskcert.assess(loss=loss, by=y, independent=True).claims) == 3
    path = write(tmp_path / "rows.csv", y=y, wrong=loss)
    assert (
        len(command("assess", path, "--loss", "wrong", "--by", "y", "--independent")["claims"]) == 3
    )


def test_a_quantity_may_spell_a_number_in_two_ways(command, tmp_path):
    path = write(tmp_path / "rows.csv", y=["1.1", "1.10", *X], p=[1, 1, *X])
    result = command("assess", path, "--target", "y", "--prediction", "p", "--loss-max", 1)
    assert result["warnings"] == []


def test_other_spellings_of_a_class_are_still_one(command, tmp_path):
    path = write(tmp_path / "rows.csv", y=["1", "1.0", ".5", "+0.5"] * 50, p=[1, 1, 0.5, 0.5] * 50)
    result = command("assess", path, "--target", "y", "--prediction", "p")
    assert result["claims"][0]["estimate"] == 0


def test_a_declared_na_is_a_category_in_a_frame_too(command, tmp_path):
    region = np.array(["NA", "EU", "?"])[CODES]
    head = "@relation r\n@attribute x numeric\n@attribute c {NA,EU}\n@attribute y {0,1}\n@data\n"
    labels = (region == "NA").astype(int)
    labels[0] ^= 1  # or the region would be a copy of the target
    rows = (f"{x},{c},{y}\n" for x, c, y in zip(X, region, labels, strict=True))
    (tmp_path / "rows.arff").write_text(head + "".join(rows))
    command("fit", tmp_path / "rows.arff", "-o", tmp_path / "model.json")
    model = riskcert.load(tmp_path / "model.json")
    assert (model.predict(pd.DataFrame({"x": X, "c": region})) == (region == "NA")).all()


def test_the_word_none_is_missing_on_both_sides(command, tmp_path):
    pain = np.array(["None", "mild", "severe"])[CODES]
    path = write(tmp_path / "rows.csv", x=X, pain=pain, y=1 * (CODES == 0))
    command("fit", path, "-o", model := tmp_path / "model.json")
    for frame in (pd.read_csv(path), pd.read_csv(path, keep_default_na=False)):
        assert (riskcert.load(model).predict(frame[["x", "pain"]]) == frame.y).all()


@pytest.mark.parametrize("trainer", ["fit", "certify"])
@pytest.mark.parametrize("words", ["--categorical c", "--skip-unlabelled"])
def test_python_verifies_what_a_file_option_shaped(command, tmp_path, trainer, words):
    y = np.where(X + CODES > 1, "yes", "no").astype(object)
    y[:10] = None if words == "--skip-unlabelled" else y[:10]
    path, model = write(tmp_path / "rows.csv", x=X, c=CODES, y=y), tmp_path / "model.json"
    command(trainer, path, *words.split(), "-o", model)
    assert riskcert.verify(model, pd.read_csv(path)).holds
    assert not riskcert.verify(model, pd.read_csv(path)[:-1]).holds


@pytest.mark.parametrize("estimator", [riskcert.SVC(), riskcert.AutoClassifier()])
def test_the_command_verifies_classes_that_look_like_measurements(command, tmp_path, estimator):
    y = np.array(["1.5", "2.5", "3.0"])[CODES]
    frame = pd.DataFrame({"x": X + 5 * CODES})
    riskcert.save(estimator.fit(frame, pd.Series(y, name="y")), tmp_path / "model.json")
    path = write(tmp_path / "rows.csv", x=frame.x, y=y)
    assert command("verify", tmp_path / "model.json", path)["holds"]


def test_a_saved_model_takes_its_own_padded_names(tmp_path):
    frame, y = pd.DataFrame({"a": X, " b": 5 * CODES}), CODES > 0
    model = riskcert.SVC().fit(frame, y)
    riskcert.save(model, tmp_path / "model.json")
    assert (riskcert.load(tmp_path / "model.json").predict(frame) == model.predict(frame)).all()
    assert riskcert.verify(tmp_path / "model.json", frame, y).holds
