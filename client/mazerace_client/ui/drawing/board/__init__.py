"""The maze and what is in it. A scene goes through the animator to a painter, of pixels or of characters."""
