"""Trains the router: `material` and `variations` make the messages, `network` and `trainer` learn them."""
