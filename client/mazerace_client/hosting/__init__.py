"""Start servers and use their records on this machine."""
