"""How each language calls and binds names. Each module has a subclass of `Dialect` with the name `Own`."""
