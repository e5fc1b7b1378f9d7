"""Pre-training, tagger training and the comparison of encoders."""
