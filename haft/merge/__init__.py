"""The three-way merge of one record. Sync and git's merge driver both use it."""
