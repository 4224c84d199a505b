"""Motors, propellers and batteries: what is known of them, and how people name them."""
