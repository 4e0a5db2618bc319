"""Pictures, ink, data sets and episodes."""
