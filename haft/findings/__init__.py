"""What haft has to say about a repository."""
