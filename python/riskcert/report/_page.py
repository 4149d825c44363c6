"""An HTML page built as a tree, so that text cannot become markup."""

import base64
import io
from collections.abc import Container, Iterable, Mapping, Sequence
from importlib import resources
from typing import TYPE_CHECKING, Literal
from xml.etree.ElementTree import Element, SubElement, tostring

from ..figures._wording import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Tone = Literal["claim", "caution", "failure"]

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_DOTS_PER_INCH = 180


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    cleaned = {name.rstrip("_"): printable(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, cleaned)
    element.text = printable(text)
    element.tail = "\n"
    return element


class Page:
    def __init__(self, title: str) -> None:
        self._root = Element("html", lang="en")
        head = _add(self._root, "head")
        _add(head, "meta", charset="utf-8")
        _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
        _add(head, "meta", content=_POLICY).set("http-equiv", "Content-Security-Policy")
        _add(head, "title", f"{title} - riskcert")
        style = resources.files("riskcert.report") / "page.css"
        _add(head, "style").text = style.read_text(encoding="utf-8")
        body = _add(self._root, "body")
        header = _add(body, "header")
        _add(header, "p", "riskcert report")
        _add(header, "h1", title)
        self._main = self._section = _add(body, "main")
        self._footer = _add(body, "footer")

    def verdict(self, text: str, tone: Tone) -> None:
        _add(self._section, "p", text, class_=f"verdict {tone}")

    def section(self, heading: str) -> None:
        self._section = _add(self._main, "section")
        _add(self._section, "h2", heading)

    def paragraph(self, text: str) -> None:
        _add(self._section, "p", text)

    def listing(self, heading: str, lines: Sequence[str]) -> None:
        """A section that is a list, unless the list is empty."""
        if lines:
            self.section(heading)
            self.items(lines)

    def items(self, lines: Sequence[str]) -> None:
        if lines:
            items = _add(self._section, "ul")
            for line in lines:
                _add(items, "li", line)

    def facts(self, facts: Mapping[str, str], style: str = "facts") -> None:
        terms = _add(self._section, "dl", class_=style)
        for name, value in facts.items():
            _add(terms, "dt", name)
            _add(terms, "dd", value)

    def table(
        self,
        caption: str,
        headings: Iterable[str],
        rows: Iterable[Sequence[str]],
        marked: Container[int] = (),
    ) -> None:
        """A table whose first column names its rows."""
        table = _add(_add(self._section, "div", class_="scroll"), "table")
        _add(table, "caption", caption)
        head = _add(_add(table, "thead"), "tr")
        for heading in headings:
            _add(head, "th", heading, scope="col")
        body = _add(table, "tbody")
        for i, (name, *cells) in enumerate(rows):
            row = _add(body, "tr", class_="marked") if i in marked else _add(body, "tr")
            _add(row, "th", name, scope="row")
            for cell in cells:
                _add(row, "td", cell)

    def figure(self, figure: "Figure", description: str, caption: str) -> None:
        # PNG stays small with thousands of points, and the same result gives the same bytes.
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": None})
        source = "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
        frame = _add(self._section, "figure")
        _add(frame, "img", alt=description).set("src", source)
        _add(frame, "figcaption", caption)

    def commands(self, lines: Iterable[str]) -> None:
        _add(_add(self._section, "pre"), "code").text = "\n".join(map(printable, lines))

    def footnote(self, text: str) -> None:
        _add(self._footer, "p", text)

    def html(self) -> str:
        return f"<!DOCTYPE html>\n{tostring(self._root, encoding='unicode', method='html')}\n"
