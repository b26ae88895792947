"""`haft sync`: receive the team's records, merge them with one's own, and publish those."""
