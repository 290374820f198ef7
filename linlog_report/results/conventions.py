"""The thresholds of the verdict rule. They are conventions, so Methods prints them."""

FEWEST_ROWS = 20  # in the rarer class, to rank the models
ROWS_A_COEFFICIENT = 5
TREE_DEPTH = 6
TREE_LEAD = 10  # skill points
CLEAR_LEAD = 2
TIE_WITHIN = 5
COSTLY_CUT = 1.2  # logistic over linear standard errors
