"""Reading documents and word lists as people have them, and the data sets that ship by name.

`formats.read_table` turns any supported source into a `Table` of strings. No reader guesses numbers
or missing values, so a label such as "NA" or "007" stays as it was typed.
"""
