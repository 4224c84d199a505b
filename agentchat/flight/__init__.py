"""What the worlds share: assembly, collisions, the trim solver, and the form of their answers."""
