"""Every call that depends on the platform."""
