"""Named entities, with their times, in speech transcripts."""
