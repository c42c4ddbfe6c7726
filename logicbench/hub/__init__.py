"""Everything that touches the Hugging Face libraries."""
