"""One game as a person sees it, to play or to watch."""
