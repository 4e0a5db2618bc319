"""People's own work: projects, their pictures and their embeddings."""
