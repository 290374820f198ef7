"""Small summaries of the rows, for figures to draw."""

from linlog_report.assessment.resampling import one_row_each
from linlog_report.assessment.study import Study
from linlog_report.assessment.validation import HeldOut
from linlog_report.assessment.views import diagnostics
from linlog_report.assessment.views.curves import predictor_curves
from linlog_report.assessment.views.groups import groups
from linlog_report.assessment.views.held_out import held_out_views
from linlog_report.assessment.views.overview import median_gap, overview
from linlog_report.assessment.views.points import cloud, pick_points
from linlog_report.assessment.views.regions import regions
from linlog_report.results.contrast import Contrast
from linlog_report.results.views import Views


def summarise(study: Study, held_out: HeldOut | None, contrast: Contrast) -> Views:
    # With one row a person, in a fixed order, counted rows give the same figures as repeated ones.
    people = held_out.sample if held_out else one_row_each(study.working)
    points = pick_points(people, study.spec.seed)
    influences = diagnostics.influences(study, people)
    return Views(
        cloud=cloud(study, points),
        people=people.people,
        main=groups(study) or overview(study, people, points),
        median_gap=median_gap(study, people),
        curves=predictor_curves(study, people, points, contrast.effects),
        held_out=held_out_views(study, held_out) if held_out else None,
        regions=regions(study, people, with_tree=held_out is not None),
        residuals=diagnostics.binned_residuals(study, people),
        quantiles=diagnostics.normal_quantiles(study, people, influences.get("linear")),
        influence=diagnostics.pulls(study, people, influences),
    )
