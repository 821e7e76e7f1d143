"""Rewrite a script as it is served, so that the agent can see its variables and its lines."""
