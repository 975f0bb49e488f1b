"""Run people's bot files, each in a process of its own: in the arena on every core, and live on a server."""
