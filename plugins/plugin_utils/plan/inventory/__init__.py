"""Reading the inventory: the lab's hosts and guests, and their settings."""
