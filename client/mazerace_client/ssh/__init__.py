"""Let guests play over SSH."""
