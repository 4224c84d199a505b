"""Messages in, turns out: the router, a handler per tool, the conversation and its store."""
