"""Entity metrics, word alignment and error rates. Import from the modules: `metric` needs the `evaluate` library."""
