"""Each symbol's map as a dynamical system."""
