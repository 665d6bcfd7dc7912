"""What goes into a paper: the methods paragraph, tables as LaTeX, and the figure."""
