"""One self-contained HTML page that shows why each answer was given."""
