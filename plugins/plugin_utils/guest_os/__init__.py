"""Guest systems: where their images come from, and the config that makes each a guest of the lab."""
