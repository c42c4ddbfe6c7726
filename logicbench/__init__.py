"""Two reasoning benchmarks with machine-checked labels."""

__version__ = "0.1.0"
