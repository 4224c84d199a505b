"""The screening pipeline: sample the grammar, and keep what a transformer or the flight model expects to hover."""
