"""Learning platforms: their downloads, file names and grade sheets."""
