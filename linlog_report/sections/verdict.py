from linlog_report.results import Results


def verdict_text(results: Results) -> str:
    return results.contrast.verdict
