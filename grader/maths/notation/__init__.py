"""From typed text to a tree.

characters -> scanner -> dressing and layout -> shorthand -> lexer -> grammar -> binding
"""
