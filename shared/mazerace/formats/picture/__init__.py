"""Read and write mazes as pictures."""
