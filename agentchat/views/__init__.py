"""Rich renderables that the screen and the command line share."""
