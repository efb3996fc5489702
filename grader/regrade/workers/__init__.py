"""Reading and judging a class in other processes, on this machine or on a cluster."""
