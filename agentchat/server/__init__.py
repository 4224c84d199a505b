"""The chat's tools, served over the Model Context Protocol."""
