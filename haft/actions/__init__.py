"""Whatever writes records. An action only plans its files; the caller's process writes them."""
