"""What files say, as far as rules need it: each fact is read once for a content, and cached by its blob id."""
