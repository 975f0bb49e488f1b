"""Run people's bot files: in the arena on every core, and live on a server."""
