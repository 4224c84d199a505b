"""AGENT's judge: a network that reads a drawing and data sheets, and says what the design will do."""
