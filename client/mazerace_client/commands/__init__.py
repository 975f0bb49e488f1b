"""The command line. Only this package may start a server."""
