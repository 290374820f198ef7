"""Fitting: least squares, the three logistic families, Firth's estimator, and their errors."""
