"""The Decoder tab."""
