"""The import statements of each language. Each module has a function `read`, from a `Source` to a `Reading`."""
