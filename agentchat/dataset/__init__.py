"""Getting AircraftVerse onto the user's machine, as labelled JSON Lines."""
