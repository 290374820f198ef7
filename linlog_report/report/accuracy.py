"""The shape of the two fits, and how well they predict rows that they have not seen."""

from linlog_report.formatting import ABSENT, class_name, count, fixed, level, percent, places
from linlog_report.names import listing, sentences
from linlog_report.report.cells import grouped, headings, interval_cell, number_column, row, text_column
from linlog_report.report.charts import figures_for
from linlog_report.report.document import Block, Cell, Paragraph, ReportTable, Row, Text
from linlog_report.report.phrases import MODEL_NAMES, confidence, fitted_models, how_many, straight, style_of, units
from linlog_report.report.wording import wording
from linlog_report.results import Results, conventions
from linlog_report.results.compared import CrossValidation, Interval, Score
from linlog_report.results.models import Model

_MOST_CLASSES_ACROSS = 10
_NAMES: dict[str, Text] = {"baseline": "Guessing", **MODEL_NAMES, "tree": "Decision tree"}


def shape_and_fit(results: Results) -> list[Block]:
    """Accuracy on the cut of a number waits in the appendix."""
    figures = [figure for figure in figures_for("shape", results) if figure.name != "cut"]
    displaced = figures_for("summary", results) if results.validation else ()
    return [*displaced, *figures, *(() if results.linear_on_cut else held_out(results))]


def fold_design(results: Results, folds: CrossValidation) -> str:
    design = f"{folds.folds}-fold cross-validation" + (f", repeated {folds.repeats} times" if folds.repeats > 1 else "")
    design += f", holding out whole groups of {results.recipe.cluster}" if results.data.clusters else ""
    if folds.n < round(results.sampled or results.data.n):
        return f"{design}, on {how_many(results, folds.n)} with no imputed value"
    return f"{design}, on a seeded sample of {count(folds.n)}" if results.sampled else design


def held_out(results: Results) -> list[Block]:
    folds = results.contrast.cross_validation
    if folds is None:
        return [Paragraph(f"There are too few {units(results)} to fit on some and test on the others.")]
    outcome, words, style, scores = results.outcome, wording(results), style_of(results), folds.scores
    with_auc = "auc" in results.held_out_measures["linear"]
    decimals = max(places(scores["baseline"].brier, 3), 0)

    def measures(score: Score) -> Row:
        skill = interval_cell(score.skill.estimate, score.skill.low, min(score.skill.high, 100), 1, style)
        return row(
            _NAMES[score.model],
            "0.0" if score.model == "baseline" else skill,
            fixed(round(score.brier, decimals + 6), decimals),
            *([style.bounded(score.auc, 3)] if with_auc else []),
            percent(score.accuracy, 1),
        )

    tipped = scores["baseline"].accuracy < max(outcome.class_shares) - 0.02 and results.spec.threshold == 0.5
    is_moved = (threshold := results.spec.threshold) != 0.5 and outcome.two_classes
    table = ReportTable(
        name="held-out",
        title=words.naming_cut(f"Accuracy on held-out {units(results)}") + ",",
        caption=f"by {fold_design(results, folds)}.",
        columns=headings(
            "Model",
            Cell("Variation explained, %", f"{confidence(results)} CI"),
            words.squared_error,
            *(["AUC"] if with_auc else []),
            "Classified correctly",
        ),
        rows=tuple(map(measures, scores.values())),
        note=sentences(
            _lead(results, folds),
            f"Variation explained is the share of the squared error of guessing {words.guess} that a model removes.",
            words.clipping,
            f"Classifying uses a threshold of {level(threshold)}, not 50%." if is_moved else "",
            "With classes of even size, holding out rows tips the guess against them." if tipped else "",
        ),
    )
    return [table]


def _lead(results: Results, folds: CrossValidation) -> str:
    gain, contrast = folds.gain, results.contrast
    if contrast.verdict == "too_little_data":
        return f"Ranking the models takes {how_many(results, contrast.rows_needed)} {wording(results).shortfall}."
    if gain is None or results.contrast.coincide or results.linear.exact:
        return ""
    return f"{_leads(gain, 'Logistic', 'Linear')}."


def _leads(gain: Interval, first: str, second: str) -> str:
    leader, sign = (first, 1) if gain.estimate >= 0 else (second, -1)
    low, high = sorted((sign * gain.low, sign * gain.high))
    # A lead just short of the margin must not print as the margin.
    lead = abs(gain.estimate)
    shown = f"just under {conventions.MARGIN}" if lead < conventions.MARGIN <= round(lead, 1) else fixed(lead, 1)
    return f"{leader} leads by {shown} points ({fixed(low, 1)} to {fixed(high, 1)})"


def ranking_rule(results: Results) -> Paragraph:
    folds, margin = results.contrast.cross_validation, conventions.MARGIN
    tree = ""
    if folds and not results.linear.exact:
        tree = f"Here {_leads(folds.tree_gain, 'the tree', 'the better regression')}."
    text = sentences(
        f"The thresholds are conventions. Both models are called into question if a decision tree of depth "
        f"{conventions.TREE_DEPTH} explains {conventions.TREE_LEAD} points more of the held-out variation, with an "
        "interval above 0.",
        tree,
        wording(results).further_rule,
        f"Ranking the models takes {how_many(results, results.contrast.rows_needed)} in the rarer class: the larger of "
        f"{conventions.FEWEST_ROWS} and {conventions.ROWS_A_COEFFICIENT} for each coefficient.",
        f"One is clearly better if it leads by {margin} points with an interval that excludes 0, and an interval "
        f"within ±{margin} is a tie. These intervals are approximate, as they ignore the refitting.",
    )
    return Paragraph(text)


def confusion_table(results: Results) -> ReportTable:
    """With many classes, each one's commonest mistake takes the place of the matrix."""
    outcome, labels, rates = results.outcome, results.outcome.class_labels, wording(results).class_rates
    codes = list(rates or range(len(labels)))
    in_full = len(codes) <= _MOST_CLASSES_ACROSS

    def cells(model: Model, code: int) -> list[Cell | Text]:
        predicted = model.confusion[code]
        correct = Cell(percent(predicted[code] / predicted.sum()), rates.get(code, ""))
        if in_full:
            return [*(count(predicted[other]) for other in codes), correct]
        rival = max((other for other in codes if other != code), key=lambda other: predicted[other])
        return [labels[rival] if predicted[rival] else ABSENT, correct]

    rows, blanks = [], [""] * (len(codes) if in_full else 1)
    for side, model in fitted_models(results).items():
        rows.append(row(MODEL_NAMES[side]))
        rows += [row(class_name(outcome, code), *cells(model, code), indent=True) for code in codes]
        rows.append(row("Overall", *blanks, percent(model.confusion.trace() / model.confusion.sum()), indent=True))
    across = (
        grouped(["Predicted"], [labels[code] for code in codes]) if in_full else [text_column("Most often taken for")]
    )
    return ReportTable(
        name="confusion",
        title="Confusion matrix" if in_full else "Classes predicted correctly,",
        caption=f"for the {units(results)} that were fitted{', weighted' if results.recipe.weights else ''}.",
        columns=(text_column("Observed"), *across, number_column("Correct")),
        rows=tuple(rows),
        note=wording(results).classifying,
    )


def explained_share(share: float, decimals: int = 0) -> str:
    """On held-out rows a model can do worse than guessing."""
    return percent(share, decimals) if share > 0 else "none"


def held_out_rows(results: Results) -> str:
    """Under imputation only the complete ones are held out, and they may be unlike the rest."""
    return f"held-out {'complete ' if results.data.imputation else ''}{units(results)}"


def skills(results: Results, folds: CrossValidation) -> str:
    """Both models' held-out skill, the better one first."""
    skill = {model: folds.scores[model].skill.estimate for model in ("logistic", "linear")}
    better, worse = sorted(skill, key=lambda model: -skill[model])
    close = abs(skill[better] - skill[worse]) < 2 * conventions.MARGIN
    first, second = (explained_share(skill[one] / 100, int(close)) for one in (better, worse))
    if first == second:
        return f"On {held_out_rows(results)} each explains {first} of the variation."
    return f"On {held_out_rows(results)} {better} explains {first} of the variation, and {worse} {second}."


def beyond_both(results: Results, folds: CrossValidation) -> tuple[str, ...]:
    """Where a small tree clearly beats both models."""
    scores, better = folds.scores, folds.better_term
    accuracy = max(scores[model].accuracy for model in ("logistic", "linear"))
    skill = max(scores[model].skill.estimate for model in ("logistic", "linear"))
    if scores["tree"].accuracy - accuracy >= 0.05:
        theirs = f"classifies {percent(accuracy)} of held-out {units(results)} correctly"
        tree = percent(scores["tree"].accuracy)
    else:
        theirs = f"explains {explained_share(skill / 100)} of the variation in held-out {units(results)}"
        tree = percent(scores["tree"].skill.estimate / 100)
    claim, start = "Neither model can draw this pattern.", "The better"
    if results.separated_by and not better:  # a straight boundary may draw it perfectly, and only be hard to learn
        return "A simple rule predicts better than either model.", f"{start} {theirs}; a small tree gets {tree}."
    if straight(results):
        start = "Each divides the data with straight boundaries, and the better"
    remedy = "No single product or square mends this, and a flat slope does not mean “no effect”."
    if better:
        labels = [next(one.label for one in results.variables if one.name == name) for name in better.variables]
        remedy = (
            f"Adding the {'square' if len(labels) == 1 else 'product'} of {listing(labels)} takes logistic "
            f"regression to {percent(better.accuracy)} correct, with {percent(better.skill / 100)} explained."
        )
    return claim, f"{start} {theirs}; a small decision tree gets {tree}.", remedy
