"""The socket server, the watcher and the schedule. It is handed the function that runs a command."""
