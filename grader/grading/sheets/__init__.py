"""What students hand in: its files, the sheet among them, and each answer on the sheet."""
