"""Sockets: listening, websocket connections, and announcing the game on the LAN."""
