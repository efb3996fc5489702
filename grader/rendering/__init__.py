"""Statements, formulas and diagrams as HTML that is safe to put in a page as it is."""
