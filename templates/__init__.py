"""Layout for the writers: no statistics and no report wording."""
