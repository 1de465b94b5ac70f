"""Standard output and the terminal: encodings, colour, closed pipes and progress."""

from __future__ import annotations

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactreg.api.output import Output

_PIPE_CLOSED = 141
_PATIENCE_SECONDS = 1.0


def terminal_text(result: Output) -> str:
    from exactreg.api.output import shows_unicode

    on_terminal = sys.stdout.isatty()
    colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width = max(shutil.get_terminal_size().columns - 1, 40) if on_terminal else 100
    return result.text(width=width, unicode=shows_unicode(sys.stdout.encoding), colour=colour)


def write(text: str, for_reading: bool = False) -> None:
    """Text for reading goes out in the console's encoding; a file format is always UTF-8."""
    import click

    try:
        if for_reading:
            encoding = sys.stdout.encoding or "utf-8"
            click.echo(text.encode(encoding, "backslashreplace").decode(encoding), nl=False)
        else:
            click.echo(text.encode("utf-8", "replace"), nl=False)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        sys.exit(_PIPE_CLOSED)


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Show a spinner and the time taken, on a terminal, once the work has lasted a second."""
    if not sys.stderr.isatty():
        yield
        return
    with ExitStack() as shown:

        def start() -> None:
            from rich.console import Console
            from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

            columns = SpinnerColumn("line"), TextColumn(doing, markup=False), TimeElapsedColumn()
            display = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
            )
            shown.enter_context(display).add_task(doing, total=None)

        timer = threading.Timer(_PATIENCE_SECONDS, start)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
