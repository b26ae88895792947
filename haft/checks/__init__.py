"""What haft looks for. Each check is told of every change, and gives its findings."""
