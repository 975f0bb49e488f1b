"""Turn what a player knows into characters and colours."""
