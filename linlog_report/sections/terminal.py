from linlog_report.results import Results


def terminal_summary(results: Results) -> str:
    return results.contrast.verdict
