"""The Python calls: `analyze` a table, and get a `Report`."""

import html
import os
import random
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linlog_report import writers
from linlog_report.errors import InputError, Notice
from linlog_report.names import listing, match, quoted
from linlog_report.options import Spec, make_spec, shell_word
from linlog_report.settings import read_settings, settings_text
from linlog_report.writers.drawing import Drawer, draw_here

# The libraries change the warning filters and draw a random number as they load, and both are the caller's.
with warnings.catch_warnings(), ExitStack() as _restore:
    _restore.callback(random.setstate, random.getstate())

    import pandas as pd

    from linlog_report import pipeline
    from linlog_report.design.roles import columns_to_read
    from linlog_report.inference.prediction import predict
    from linlog_report.inference.requests import file_rows, predict_requested
    from linlog_report.models.statsmodels_results import logit_result, ols_result
    from linlog_report.numerics import numerics
    from linlog_report.reading import describe_columns, read_table
    from linlog_report.reading.preview import TableOverview, overview_of
    from linlog_report.report import build_document
    from linlog_report.report.charts import usual_figures
    from linlog_report.report.checks import worded
    from linlog_report.report.document import Figure as ReportFigure
    from linlog_report.report.terminal import terminal_summary
    from linlog_report.writers import as_frames, as_json, outline, to_html

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from linlog_report.report.document import Document
    from linlog_report.results import Results

FilePath = str | os.PathLike[str]
_MOST_COLUMNS_LISTED = 60


def analyze(data: "FilePath | pd.DataFrame", outcome: str | None = None, **options: Any) -> "Report":
    """Fit linear and logistic regression to a file or a DataFrame, and compare them.

    Each option of the command is a keyword of the same name: `predictors=["age", "smoker"]`, `cut="<2500"`,
    `reference={"race": "White"}`, `predict=[{"age": 30}]`. A mistake that you can fix raises `InputError`.
    """
    settings = read_settings(options.pop("config", None))
    return make_report(data, make_spec(settings.beneath({"outcome": outcome, **options})), notices=settings.notices)


def describe(data: Any, **options: Any) -> TableOverview:
    """Each column's kind, gaps and histogram, as `analyze` would read it under the same options."""
    with numerics():
        return overview_of(data, make_spec(options))


def make_report(
    data: Any,
    spec: Spec,
    progress: Callable[[str], None] = lambda step: None,
    notices: Sequence[Notice] = (),
    page_drawer: Drawer | None = None,
) -> "Report":
    """A `page_drawer`, which works in another process, is started on the page's figures while the checks run."""
    progress("Reading the table")
    with numerics():
        if not (spec.outcome or spec.formula):
            raise _no_outcome(data, spec)
        table = read_table(data, columns_to_read(spec), spec)
    inputs = [Path(path).resolve() for path in (data, *spec.other_files) if isinstance(path, str | os.PathLike)]

    def draw_ahead(results: "Results") -> None:
        if page_drawer and not spec.brief:
            to_html.start_drawing(page_drawer, usual_figures(results))

    return Report(pipeline.run(replace(table, notices=(*table.notices, *notices)), spec, progress, draw_ahead), inputs)


class Report:
    """One analysis, ready to save, to query or to show in a notebook."""

    def __init__(self, analysis: pipeline.Analysis, inputs: list[Path]) -> None:
        self._analysis, self._inputs = analysis, inputs

    @property
    def results(self) -> "Results":
        return self._analysis.results

    @property
    def spec(self) -> Spec:
        return self.results.spec

    @cached_property
    def document(self) -> "Document":
        return build_document(self.results)

    @property
    def coefficients(self) -> pd.DataFrame:
        """One row for each coefficient of each model."""
        return as_frames.coefficient_frame(self.results)

    @property
    def effects(self) -> pd.DataFrame:
        """Each predictor's average effect per unit in both models, and their difference with its interval."""
        return as_frames.tidy_frame(as_json.effect_rows(self.results.contrast.slopes))

    @cached_property
    @numerics()
    def ols(self) -> Any:
        """statsmodels' own result for the linear model, on the rows used and under the terms' names."""
        study = self._analysis.study
        return ols_result(study.sample, study.outcome)

    @cached_property
    @numerics()
    def logit(self) -> Any:
        """The same for the logistic model."""
        study = self._analysis.study
        return logit_result(study.sample, study.outcome, study.logistic)

    @property
    def _figures(self) -> dict[str, ReportFigure]:
        return {figure.name: figure for figure in outline.blocks_of(self.document, ReportFigure)}

    @property
    def figures(self) -> list[str]:
        """The names of the report's figures, in order."""
        return list(self._figures)

    @numerics()
    def figure(self, name: str, width: float = 6.5) -> "Figure":
        """A new matplotlib figure, `width` inches wide, to restyle and save. The report's own stays as it is."""
        from linlog_report.plots import draw

        if not 2.5 <= width <= 20:
            raise InputError(f"A figure cannot be {width} inches wide.", hint="Choose a width from 2.5 to 20.")
        return draw(self._figures[match(name, self.figures, "figure")].chart, width)

    def to_dict(self) -> dict[str, Any]:
        """What a `.json` output holds."""
        return as_json.to_dict(self.results)

    @numerics()
    def to_html(self) -> str:
        """What an `.html` output holds."""
        return writers.page(self)

    def to_toml(self) -> str:
        """The settings that repeat this analysis, as `config` reads them."""
        return settings_text(self.results)

    @property
    def advice(self) -> list[Notice]:
        """The notices and checks that have a hint."""
        checks = [
            Notice(
                "check", "warning" if check.judgement.matters else "info", words.caution or words.finding, words.hint
            )
            for check, words in worded(self.results)
        ]
        return [one for one in (*self.results.notices, *checks) if one.hint]

    def save(self, *paths: FilePath) -> None:
        """Write each path in the format that its extension names; all of them, or none."""
        for notice in self.write([Path(path) for path in paths]):
            warnings.warn(notice.message, stacklevel=2)

    def write(self, paths: list[Path], drawer: Drawer = draw_here) -> list[Notice]:
        """As `save`, returning what a format could not show instead of warning about it."""
        with numerics():
            return writers.save(self, paths, self._inputs, drawer)

    @numerics()
    def predict(self, new: "FilePath | pd.DataFrame") -> pd.DataFrame:
        """The new rows with both models' predictions. A predictor that they lack takes its typical value."""
        study = self._analysis.study
        variables = study.sample.layout.variables
        asked = file_rows(new, self._analysis.coding, variables, self.spec)
        predictions, _ = predict_requested(study, [asked])
        given = new if isinstance(new, pd.DataFrame) else asked.echo
        assumed = [name for name in variables if asked.assumed[name].any()]
        typical = as_frames.values_frame(self.results, predictions)[assumed].set_axis(given.index)
        frame = as_frames.prediction_frame(self.results, predictions, pd.concat([given, typical], axis=1))
        return as_frames.with_typed_classes(frame)

    @numerics()
    def prediction_table(self) -> pd.DataFrame:
        """The requested rows, or else the fitted ones, with both models' predictions."""
        analysis, results = self._analysis, self.results
        if results.predictions is None:
            # With --trials a row of the table is two rows of the sample.
            sample = analysis.study.sample
            first = ~pd.Index(sample.row_numbers).duplicated()
            values = sample.values_in(first)
            dates = {one.name: as_frames.shown_values(one, values[one.name]) for one in results.variables if one.origin}
            given = as_frames.data_frame(next(analysis.design.used_tables())).assign(**dates)
            if results.recipe.cluster in analysis.design.table.identifiers:  # found unasked, and numbered afresh
                given = given.drop(columns=results.recipe.cluster)
            given.insert(0, "row" if "row" not in given else "row_in_file", sample.row_numbers[first])
            return as_frames.prediction_frame(results, predict(analysis.study, values), given)
        given = as_frames.values_frame(results, results.predictions)
        if analysis.echo is not None:
            typed = len(self.spec.predict)
            assumed = [name for name, rows in results.predictions.assumed.items() if rows[-1]]
            from_file = pd.concat(
                [analysis.echo.reset_index(drop=True), given[assumed][typed:].reset_index(drop=True)], axis=1
            )
            given = pd.concat([given[:typed].astype(str), from_file], ignore_index=True) if typed else from_file
        return as_frames.prediction_frame(results, results.predictions, given)

    def data_table(self) -> pd.DataFrame:
        """The rows and columns that the models used, as they were read; under imputation, each completed table."""
        design = self._analysis.design
        return as_frames.included_rows(list(design.used_tables()), design.unused_survey_rows())

    def __str__(self) -> str:
        return terminal_summary(self.results)

    def __repr__(self) -> str:
        return f"<Report: {self.results.recipe.formula}, {self.results.data.rows_used:,} rows>"

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's styles cannot reach the notebook.
        page = html.escape(self.to_html())
        return (
            f'<iframe title="Report" srcdoc="{page}" style="width:100%;height:80vh;border:0;background:#fff"></iframe>'
        )


def _no_outcome(data: Any, spec: Spec) -> InputError:
    columns = describe_columns(data, spec)
    shown = columns[:_MOST_COLUMNS_LISTED]
    width = max(len(name) for name, _, _ in shown)
    lines = [f"  {name:<{width}}  {kind}" for name, kind, _ in shown]
    if len(columns) > len(shown):
        lines.append(f"  and {listing((quoted(name) for name, _, _ in columns[len(shown) :]), 5)}")
    likely = next((name for name, _, plausible in reversed(columns) if plausible), columns[-1][0])
    example = (
        f"linlog-report {shell_word(os.fspath(data))} -y {shell_word(likely)}"
        if isinstance(data, str | os.PathLike)
        else f"analyze(data, outcome={likely!r})"
    )
    return InputError(
        "\n".join(["Say which column to explain. The table has:", *lines, "For example:", f"  {example}"])
    )
