from linlog_report.cli import run

run()
