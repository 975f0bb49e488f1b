"""What the server and its clients say to each other, and what each viewer may be told."""
