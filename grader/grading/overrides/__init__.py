"""Staff's decisions: the file that holds them, and which answers each one covers."""
