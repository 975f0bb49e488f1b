"""`python -m mazerace_client`, for those whose scripts folder is not on the path."""

from mazerace_client.commands.main import main

main()
