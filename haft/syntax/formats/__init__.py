"""The data in configuration files and manifests: its keys, its fingerprints, and what changed in it."""
