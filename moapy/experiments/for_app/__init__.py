"""What the app has done in its worker processes, and the examples that it offers. Nothing here needs Qt."""
