"""Target transforms, scalers, encoding and estimators."""
