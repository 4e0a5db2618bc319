"""Flat maps of embeddings. A map only decides where a point is drawn."""
