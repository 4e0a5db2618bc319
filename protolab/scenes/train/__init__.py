"""A training run to watch: its data, its snapshots, and the run itself in the background."""
