"""What boxes hold, one item a module."""
