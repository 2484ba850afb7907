"""What this host has, and the sharing of it between runs."""
