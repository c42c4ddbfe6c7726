"""The HTML report: one page that needs no network, and shows all text from files and models as text."""
