"""IFS RAAM: decoders that turn vectors into trees."""
