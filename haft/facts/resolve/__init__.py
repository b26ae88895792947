"""What an import names, and which files of the repository it leads to. `languages` has a resolver for each language."""
