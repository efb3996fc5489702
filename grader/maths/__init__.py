"""Reading, printing and comparing formulas. Nothing here knows about exercises or points."""
