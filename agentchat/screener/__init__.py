"""The screening pipeline: sample the grammar, and keep what is expected to hover."""
