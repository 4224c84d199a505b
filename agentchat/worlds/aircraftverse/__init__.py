"""What AircraftVerse's simulator would say of a design."""
