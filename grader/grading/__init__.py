"""The only grading path: read a submission, judge each part, apply points and policy."""
