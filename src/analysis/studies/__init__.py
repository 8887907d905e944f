"""What is particular to the log, tanh and corpus studies."""
