"""Reading the user's settings, each with the place where it was written, so that an error can name that place."""
