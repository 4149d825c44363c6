"""From a result to its page, and from the page to a file."""

import hashlib
import os
from pathlib import Path

from .. import _core
from ..figures._field import Field, as_result, parse_result
from ..figures._folder import summary_file
from ..figures._wording import shown
from ._assessments import assessment_page, monitor_page
from ._audit import audit_page
from ._bounds import bound_list_page, bound_page, plan_page
from ._library import check_model_file, restated
from ._models import model_page, verification_page
from ._page import Page
from ._programs import program_page
from ._series import series_page
from ._study import study_page

_SCHEMA_VERSION = 1


def _error_page(result: Field) -> Page:
    page = Page("No result")
    page.verdict("The command failed, and certified nothing.", "failure")
    page.paragraph(f"Its message: {result['error'].text()}")
    return page


def _page_for(result: Field, folder: Path | None) -> Page:
    if "schema_version" in result and result["schema_version"].value != _SCHEMA_VERSION:
        version = shown(result["schema_version"])
        raise ValueError(f"its schema_version is {version}, and this riskcert reads version 1")
    result = restated(result)
    command = shown(result.find("command"))
    if command == "audit":
        return audit_page(result)
    if command in ("assess", "fit"):
        return assessment_page(result)
    if command == "monitor":
        return monitor_page(result)
    if command == "study":
        return study_page(result, folder)
    # The first member that a result has tells its kind.
    for member, draw in (
        ("error", _error_page),
        ("holds", verification_page),
        ("scenarios", program_page),
        ("certificate", model_page),
        ("family", series_page),
        ("risk", plan_page),
        ("bound", bound_page),
        ("bounds", bound_list_page),
    ):
        if member in result:
            return draw(result)
    raise ValueError("it is not a result with a claim, such as riskcert certify --json prints")


def render_content(content: bytes, name: str, folder: Path | None = None) -> str:
    result = parse_result(content)
    is_model = "format" in result and ("predictor" in result or "base" in result)
    if is_model:
        check_model_file(content)
    page = _page_for(result, folder)
    if is_model:
        page.footnote("The model's checksum matches, which rules out damage but not forgery.")
    page.footnote(f"Drawn from {name}, SHA-256 {hashlib.sha256(content).hexdigest()}.")
    return _finished(page)


def _finished(page: Page) -> str:
    page.footnote("This page restates a result. It has not checked that result against any data.")
    return page.html()


def render(result: object) -> str:
    """The page for a result: its claims in words, warnings, assumptions, evidence and figures.

    Parameters
    ----------
    result : dict, estimator or path
        What a command's `--json` prints, as a dict or a file; a fitted estimator or an
        `Assessment`; a model file; or the folder of a study or an audit.

    Returns
    -------
    str
        HTML that has no scripts and loads nothing. Figures need the extra `riskcert[figures]`.

    Raises
    ------
    ValueError
        If the result is damaged or of no known kind, or a model's checksum does not match.

    Notes
    -----
    The page restates a result, and does not check it against data; `verify` does that. For a file,
    the footer has its SHA-256. Upper bounds are rounded up, and lower bounds and the confidence
    down. Column names and labels stay text, with control characters spelled out.
    """
    if not isinstance(result, str | Path):
        return _finished(_page_for(as_result(result), None))
    folder = Path(result) if Path(result).is_dir() else None
    file = summary_file(folder) if folder else Path(result)
    return render_content(file.read_bytes(), file.name, folder)


def check_output(output: Path, source: Path | None) -> None:
    if not output.exists():
        return
    if not output.is_file():
        raise ValueError(f"the output {output} is not a regular file")
    inputs = [source] if source else []
    if source and source.is_dir():
        inputs = [file for file in source.iterdir() if file.suffix in (".json", ".csv", ".journal")]
    if any(file.exists() and output.samefile(file) for file in inputs):
        raise ValueError(f"the output {output} would replace the input; choose another name")


def replace_file(output: Path, html: str) -> None:
    try:
        _core.replace_file(os.fsencode(output), html.encode())
    except ValueError as error:
        raise OSError(str(error)) from error


def write(result: object, output: str | Path) -> None:
    """Writes the page of `render` to a file.

    Parameters
    ----------
    result : dict, estimator or path
        As for `render`.
    output : path
        It is replaced in one step. It may not be the input.
    """
    check_output(Path(output), Path(result) if isinstance(result, str | Path) else None)
    replace_file(Path(output), render(result))
