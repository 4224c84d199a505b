"""Refitting the flight model from labelled designs. Nothing here is imported when a design is evaluated."""
