"""A network and a decoder together: strings in, trees out."""
