"""Which tables of estimates a reader meets first, and which wait in the appendix."""

from linlog_report.names import listing
from linlog_report.report.brief import has_room_for_coefficients, has_room_for_varying_effects
from linlog_report.report.charts import figures_for
from linlog_report.report.coefficient_tables import both_models, coefficient_tables, long_terms
from linlog_report.report.document import Block, Paragraph
from linlog_report.report.effect_tables import crude_table, effects_table
from linlog_report.report.equations import equations
from linlog_report.report.exposure_tables import exposure_table, means_table, why_odds_move
from linlog_report.report.nested_models import coefficients_by_model
from linlog_report.report.phrases import fitted_models
from linlog_report.report.varying_effects import varying_effects
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.models import Side


def estimates(results: Results) -> list[Block]:
    questions, blocks = results.questions, list[Block]()
    if exposure := questions.exposure:
        blocks.append(exposure_table(results, exposure))
        blocks += [Paragraph(text)] if (text := why_odds_move(results, exposure)) else []
        blocks += [means_table(results, exposure)] if exposure.means else []
    blocks += [coefficients_by_model(results, side) for side in _sides_by_model(results)]
    if not exposure:
        blocks += [] if _coefficients_wait(results) else coefficient_tables(results)
        blocks += filter(None, [crude_table(results) if results.spec.style == "medical" else None])
        blocks += [] if _effects_wait(results) else [effects_table(results)]
    has_room, figures = has_room_for_varying_effects(results), figures_for("subgroups", results)
    is_drawn = bool(exposure) or not results.spec.brief
    blocks += [*(varying_effects(results) if has_room else ()), *(figures if is_drawn else ())]
    omitted = {
        "the table of all the coefficients": _coefficients_wait(results),
        "the table of effects that vary": not has_room,
        "the figures of effects by group": figures and not is_drawn,
    }
    if results.spec.brief and (parts := listing(part for part, is_omitted in omitted.items() if is_omitted)):
        blocks.append(Paragraph(f"For space, this brief report omits {parts}.", "note"))
    if exposure or results.spec.brief or results.linear.exact:
        return blocks
    if fitted := equations(results):
        has_levels = any(one.levels for one in results.variables if one.kind == "category")
        note = " A level in brackets is 1 for its own rows, and 0 for the others." if has_levels else ""
        blocks += [Paragraph(f"The fitted equations, linear first.{note}"), *fitted]
    return [*blocks, *figures_for("estimates", results)]


def _sides_by_model(results: Results) -> tuple[Side, ...]:
    """The models whose nested coefficients lead. Beside an exposure, only APA style wants them."""
    if not results.questions.models or (results.questions.exposure and results.spec.style != "apa"):
        return ()
    return wording(results).sides


def _coefficients_wait(results: Results) -> bool:
    is_replaced = results.questions.exposure or results.questions.models or results.spec.style == "medical"
    return bool(is_replaced) or not has_room_for_coefficients(results)


def _effects_wait(results: Results) -> bool:
    """A hierarchical regression already gives a number's effects, unless they must be turned back from a logarithm."""
    questions = results.questions
    return bool(questions.exposure or (questions.models and wording(results).coefficients_give_effects))


def further_estimates(results: Results) -> dict[str, list[Block]]:
    """For the appendix, by heading."""
    leading = _sides_by_model(results)
    nested = [side for side in fitted_models(results) if leading and side not in leading]
    return {
        "Every coefficient": [
            *(coefficient_tables(results) if _coefficients_wait(results) else ()),
            *([effects_table(results)] if _effects_wait(results) else ()),
            *varying_effects(results, of_adjusters=True),
            *(coefficients_by_model(results, side) for side in nested),
        ],
        "The remaining coefficients": [both_models(results, long=True)] if long_terms(results) else [],
    }
