"""What `solve` and `generate` show on a terminal: questions, pictures, animation and progress."""
