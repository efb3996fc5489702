"""What a regrade is given: an export's submissions, whose they are, and their dates."""
