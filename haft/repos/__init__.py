"""The repositories that a user has registered: their schedules, scans, notices and metrics."""

import logging

# A command prints what the daemon logs.
logging.getLogger(__name__).addHandler(logging.NullHandler())
