"""Finds decisions by their words, in all the repositories in which this user has used haft."""
