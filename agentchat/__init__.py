"""A terminal chat assistant that designs drones."""
