"""The dependencies that manifests declare. `registry.declared` reads one content, and `direct` follows other files."""
