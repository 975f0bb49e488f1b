"""What screens run on: the terminal, its keys, and the context that each screen is given."""
