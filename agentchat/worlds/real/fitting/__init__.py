"""Fitting the real world's constants to thrust-stand tests and whole aircraft."""
