"""Which entity types count as names."""

# OntoNotes' numbers and times. Any other type, whichever corpus or tagger it comes from, is a name.
AMOUNTS = frozenset(["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"])
