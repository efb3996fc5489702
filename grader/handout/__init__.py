"""What students take home: problems, a blank sheet, starter code and an offline checker."""
