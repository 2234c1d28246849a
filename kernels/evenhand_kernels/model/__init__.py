"""A loaded game: its options, its columns, its source and its identity."""
