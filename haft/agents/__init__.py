"""What haft says to coding agents and their tools, over MCP."""
