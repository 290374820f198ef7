"""The four kinds of outcome: telling them apart, coding them, and pairing each with its two models."""
