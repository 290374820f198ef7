"""Every work that a report can cite, and which of them this run used."""

from linlog_report.report.checks import worded
from linlog_report.report.phrases import fitted_models
from linlog_report.report.wording import wording
from linlog_report.results import Results

# By first author.
_WORKS = {
    "Barnard": "Barnard, J., & Rubin, D. B. (1999). Small-sample degrees of freedom with multiple imputation. "
    "Biometrika, 86(4), 948–955.",
    "Bell": "Bell, R. M., & McCaffrey, D. F. (2002). Bias reduction in standard errors for linear regression with "
    "multi-stage samples. Survey Methodology, 28(2), 169–181.",
    "Binder": "Binder, D. A. (1983). On the variances of asymptotically normal estimators from complex surveys. "
    "International Statistical Review, 51(3), 279–292.",
    "Brant": "Brant, R. (1990). Assessing proportionality in the proportional odds model for ordinal logistic "
    "regression. Biometrics, 46(4), 1171–1178.",
    "Breiman": "Breiman, L., Friedman, J. H., Olshen, R. A., & Stone, C. J. (1984). Classification and regression "
    "trees. Wadsworth.",
    "Breusch": "Breusch, T. S., & Pagan, A. R. (1979). A simple test for heteroscedasticity and random coefficient "
    "variation. Econometrica, 47(5), 1287–1294.",
    "Brier": "Brier, G. W. (1950). Verification of forecasts expressed in terms of probability. Monthly Weather "
    "Review, 78(1), 1–3.",
    "Cook": "Cook, R. D. (1977). Detection of influential observation in linear regression. Technometrics, 19(1), "
    "15–18.",
    "Cox": "Cox, D. R. (1958). Two further applications of a model for binary regression. Biometrika, 45(3–4), "
    "562–565.",
    "DeLong": "DeLong, E. R., DeLong, D. M., & Clarke-Pearson, D. L. (1988). Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: A nonparametric approach. Biometrics, 44(3), 837–845.",
    "Firth": "Firth, D. (1993). Bias reduction of maximum likelihood estimates. Biometrika, 80(1), 27–38.",
    "Fox": "Fox, J., & Monette, G. (1992). Generalized collinearity diagnostics. Journal of the American Statistical "
    "Association, 87(417), 178–183.",
    "Heinze": "Heinze, G., & Schemper, M. (2002). A solution to the problem of separation in logistic regression. "
    "Statistics in Medicine, 21(16), 2409–2419.",
    "Imbens": "Imbens, G. W., & Kolesár, M. (2016). Robust standard errors in small samples: Some practical advice. "
    "The Review of Economics and Statistics, 98(4), 701–712.",
    "Koenker": "Koenker, R. (1981). A note on studentizing a test for heteroscedasticity. Journal of Econometrics, "
    "17(1), 107–112.",
    "Liang": "Liang, K.-Y., & Zeger, S. L. (1986). Longitudinal data analysis using generalized linear models. "
    "Biometrika, 73(1), 13–22.",
    "MacKinnon": "MacKinnon, J. G., & White, H. (1985). Some heteroskedasticity-consistent covariance matrix "
    "estimators with improved finite sample properties. Journal of Econometrics, 29(3), 305–325.",
    "McCullagh": "McCullagh, P. (1980). Regression models for ordinal data. Journal of the Royal Statistical "
    "Society, Series B, 42(2), 109–142.",
    "Mize": "Mize, T. D., Doan, L., & Long, J. S. (2019). A general framework for comparing predictions and marginal "
    "effects across models. Sociological Methodology, 49(1), 152–189.",
    "Mundlak": "Mundlak, Y. (1978). On the pooling of time series and cross section data. Econometrica, 46(1), 69–85.",
    "Peduzzi": "Peduzzi, P., Concato, J., Kemper, E., Holford, T. R., & Feinstein, A. R. (1996). A simulation study "
    "of the number of events per variable in logistic regression analysis. Journal of Clinical Epidemiology, 49(12), "
    "1373–1379.",
    "Pustejovsky": "Pustejovsky, J. E., & Tipton, E. (2018). Small-sample methods for cluster-robust variance "
    "estimation and hypothesis testing in fixed effects models. Journal of Business & Economic Statistics, 36(4), "
    "672–683.",
    "Ramsey": "Ramsey, J. B. (1969). Tests for specification errors in classical linear least-squares regression "
    "analysis. Journal of the Royal Statistical Society, Series B, 31(2), 350–371.",
    "Rubin": "Rubin, D. B. (1987). Multiple imputation for nonresponse in surveys. Wiley.",
    "Seabold": "Seabold, S., & Perktold, J. (2010). Statsmodels: Econometric and statistical modeling with Python. "
    "Proceedings of the 9th Python in Science Conference, 92–96.",
    "Shapiro": "Shapiro, S. S., & Wilk, M. B. (1965). An analysis of variance test for normality (complete samples). "
    "Biometrika, 52(3–4), 591–611.",
    "Tsiatis": "Tsiatis, A. A. (1980). A note on a goodness-of-fit test for the logistic regression model. "
    "Biometrika, 67(1), 250–251.",
    "Vickers": "Vickers, A. J., & Elkin, E. B. (2006). Decision curve analysis: A novel method for evaluating "
    "prediction models. Medical Decision Making, 26(6), 565–574.",
    "White": "White, I. R., Royston, P., & Wood, A. M. (2011). Multiple imputation using chained equations: Issues "
    "and guidance for practice. Statistics in Medicine, 30(4), 377–399.",
}
_IN_TEXT = {
    "Bell": "Bell & McCaffrey, 2002",
    "Firth": "Firth, 1993",
    "Imbens": "Imbens & Kolesár, 2016",
    "Mize": "Mize, Doan & Long, 2019",
    "Mundlak": "Mundlak, 1978",
    "Pustejovsky": "Pustejovsky & Tipton, 2018",
}


def citing(*authors: str) -> str:
    return f"({'; '.join(_IN_TEXT[author] for author in authors)})"


def cited_in(text: str) -> list[str]:
    return [_WORKS[author] for author, citation in _IN_TEXT.items() if citation in text]


def references(results: Results, methods: str) -> tuple[str, ...]:
    """Those that the Methods paragraph cites, and those behind the rest of the report."""
    words, imputation, validation = wording(results), results.data.imputation, results.validation
    has_decision_curve = validation and validation.decision_curve and not words.has_default_cut
    applies = {
        "Seabold": "statsmodels" in methods,
        "MacKinnon": "(HC" in methods,
        "Liang": any(model.errors == "cluster" for model in fitted_models(results).values()),
        "Binder": results.recipe.weights,
        "Heinze": results.firth,
        "Brier": results.contrast.cross_validation and words.squared_error == "Brier score",
        "Breiman": results.contrast.cross_validation,
        "Rubin": imputation,
        "Barnard": imputation,
        "White": imputation and imputation.cycles is not None,
        "Cox": has_decision_curve,
        "Vickers": has_decision_curve,
    }
    authors = [*words.sources, *(author for author, is_used in applies.items() if is_used)]
    authors += [author for _, check in worded(results) for author in check.sources]
    return tuple(sorted({*cited_in(methods), *(_WORKS[author] for author in authors)}))
