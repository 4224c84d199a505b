"""AGENT, the encoder-decoder that generates, evaluates and fills design trees."""
