"""The command: arguments to options, and errors to exit codes. The scientific stack loads only for a real run."""

import codecs
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from linlog_report import __version__
from linlog_report.errors import InputError, Notice
from linlog_report.options import OPTIONS, SWITCH, Option, Spec, Takes, flag, make_spec, texts, whole_number
from linlog_report.settings import read_settings
from linlog_report.writers.drawing import draw_here, drawing_process
from linlog_report.writers.saving import WITHOUT_FIGURES, check_paths, tidy_termination

_EXAMPLES = """\b
Examples:
  linlog-report --app
  linlog-report exam.csv -y passed
  linlog-report births.xlsx -y weight -x age,smoker --cut "<2500" -o r.pdf
  linlog-report jobs.dta --formula "works ~ educ + exper + I(exper^2)"
  linlog-report exam.csv -y passed --explain --predict "hours=3" --open
"""
_PLAIN_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "“": '"', "”": '"', "’": "'", "·": "|", "×": "x", "≥": ">=", "≤": "<=", "²": "^2", "…": "..."}
)
_OWN_PROCESS = "own process"
_PORT = whole_number(lambda port: 0 <= port <= 65535, "from 0 to 65535")
_OF_THE_COMMAND = {
    "output": Option(
        "Output",
        "",
        Takes("FILE", texts, default=()),
        ".html, .pdf, .docx, .tex, .json, .csv or .zip. Default: DATA-report.html.",
    ),
    "config": Option("Output", "", Takes("FILE", str), "Options from a TOML file; the command line wins."),
    "open": Option("Output", "", SWITCH, "Open the report when it is written."),
    "quiet": Option("Output", "", SWITCH, "Print nothing but errors."),
    "app": Option("The app", "", SWITCH, "Choose everything on a local page instead. DATA is then optional."),
    "port": Option("The app", "", _PORT, "Default: any that is free."),
    "no_browser": Option("The app", "", SWITCH, "Only print the page's address."),
}
_ALL = OPTIONS | _OF_THE_COMMAND


def _parameter(name: str, option: Option) -> click.Option:
    names = list(dict.fromkeys([flag(name), "--" + name.replace("_", "-")]))
    if option.takes is SWITCH:
        return click.Option(names, is_flag=True, help=option.help)
    if option.takes.default == ():
        return click.Option(names, metavar=option.takes.metavar, help=f"{option.help} Repeatable.", multiple=True)
    return click.Option(names, metavar=option.takes.metavar, help=option.help, multiple=True, callback=_only_once)


def _only_once(ctx: click.Context, option: click.Parameter, values: Sequence[str]) -> str | None:
    """click would keep the last without a word."""
    if len(set(values)) > 1:
        raise _Refusal(f"{option.opts[-1]} is given more than once, but takes one value. Leave out all but one.")
    return values[0] if values else None


class _GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                groups.setdefault(_ALL[parameter.name].group if parameter.name in _ALL else "Other", []).append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records, 26)


class _Refusal(click.ClickException):
    exit_code = 2


@click.command(
    "linlog-report",
    cls=_GroupedCommand,
    params=[click.Argument(["data"], required=False), *(_parameter(name, option) for name, option in _ALL.items())],
    epilog=_EXAMPLES,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="linlog-report")
def main(data: str | None, config: str | None, **typed: Any) -> None:
    """Fit linear and logistic regression to the table in DATA, and write a report that compares them.

    DATA is a CSV, Excel, SPSS, Stata, SAS, Parquet or JSON file, or - for standard input.
    """
    given = {name: value for name, value in typed.items() if value not in (None, (), False)}
    command = {name: given.pop(name) for name in _OF_THE_COMMAND if name in given}
    try:
        settings = read_settings(config)
        if command.pop("app", False):
            _serve(data, settings.beneath(given), settings.notices, command)
        elif idle := [name for name in ("port", "no_browser") if name in command]:
            raise InputError(f"{flag(idle[0])} is for the app.", "Add --app, or leave it out.")
        elif data is None:
            raise InputError("No table is named.", "Give its file, or add --app to choose one on a page.")
        else:
            spec = make_spec(settings.beneath(given))
            _write(data, spec, config, settings.notices, **(settings.of_the_command | command))
    except InputError as error:
        raise _Refusal(str(error)) from error
    except MemoryError as error:
        raise _Refusal("This computer ran out of memory. Choose fewer columns with -x, or use fewer rows.") from error


def _write(
    data: str,
    spec: Spec,
    config: str | None,
    notices: Sequence[Notice],
    output: object = (),
    open: object = False,
    quiet: object = False,
) -> None:
    paths = [Path(path) for path in texts(output)] or [_default_path(data)]
    check_paths(paths, [Path(path) for path in (data, config, *spec.other_files) if path])
    if spec.include_data and not any(path.suffix.lower() == ".zip" for path in paths):
        raise InputError("--include-data puts the rows in a .zip, but none is asked for.", "Add -o report.zip.")
    has_figures = any(path.suffix.lower() not in WITHOUT_FIGURES for path in paths)
    draws_apart = has_figures and click.get_current_context().obj == _OWN_PROCESS
    with (
        drawing_process() if draws_apart else nullcontext(draw_here) as drawer,
        _progress(shown=quiet is not True and sys.stderr.isatty()) as progress,
    ):
        progress("Starting")
        from linlog_report.api import make_report
        from linlog_report.report.terminal import terminal_summary

        has_page = any(path.suffix.lower() == ".html" for path in paths)
        report = make_report(data, spec, progress, notices, drawer if draws_apart and has_page else None)
        progress("Writing the report")
        notices = report.write(paths, drawer)
    for notice in notices:
        click.echo(f"Warning: {notice.message}", err=True)
    if quiet is not True:
        click.echo("\n".join([terminal_summary(report.results, data), "", *(f"Wrote {path}" for path in paths)]))
    if open is True:
        click.launch(str(paths[0].resolve()))


def _serve(data: str | None, options: dict[str, Any], notices: Sequence[Notice], command: dict[str, Any]) -> None:
    from linlog_report.app.launch import serve

    port, browser = _PORT.parsed("port", command.pop("port", 0)), not command.pop("no_browser", False)
    if idle := [*command, *options.keys() & {"include_data"}]:
        raise InputError(f"{flag(idle[0])} cannot go with --app, whose page offers the downloads.", "Leave it out.")
    if data == "-" or (options and not data):
        raise InputError("--app needs a file to apply options to, and cannot read standard input.", "Name the file.")
    gc.enable()  # this process lives long
    serve(data, make_spec(options), notices, port, browser)


def run_app() -> None:
    """The entry point of the launcher, which on Windows has no console."""
    sys.argv.append("--app")
    run()


def run() -> None:
    """The entry point, for a process that does nothing else."""
    codecs.register_error("plain-signs", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain-signs")
    # Our own threads share the cores, and the BLAS's would only spin while the libraries load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting would walk the libraries' objects again and again, and once more at exit. Arrays are freed without it.
    gc.disable()
    try:
        with tidy_termination():
            main(obj=_OWN_PROCESS)
    finally:
        gc.freeze()


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    """On a console that is not UTF-8, a minus sign must stay a minus sign."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN_SIGNS)
    return text.encode("ascii", "replace").decode(), error.end


def _default_path(data: str) -> Path:
    name = Path("input" if data == "-" else data)
    name = Path(name.stem) if name.suffix.lower() in (".gz", ".xz", ".zst", ".zip") else name
    return Path(f"{name.stem}-report.html")


@contextmanager
def _progress(shown: bool) -> Iterator[Callable[[str], None]]:
    def show(step: str) -> None:
        if shown:
            click.echo(f"\r{step + '...' if step else '':<40}\r", nl=False, err=True)

    try:
        yield show
    finally:
        show("")
