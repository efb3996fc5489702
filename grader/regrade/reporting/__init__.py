"""What a regrade tells staff: changes, groups of equal answers, tables and the page."""
