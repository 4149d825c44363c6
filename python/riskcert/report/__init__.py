"""One self-contained HTML page for any result, for someone who has to judge it.

`riskcert report RESULT -o FILE.html` does the same from a shell, as do `riskcert-report` and
`python -m riskcert.report`. Its RESULT may be `-`, for standard input. It exits with 0 once the
page is written, whatever that says, and with 2 for bad input.
"""

from ._render import markdown, render, write

__all__ = ["markdown", "render", "write"]
