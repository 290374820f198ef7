"""From a typed table to the matrix that both models are fitted on."""
