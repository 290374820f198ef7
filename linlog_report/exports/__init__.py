"""The results as data for programs: strict JSON and tidy DataFrames."""
