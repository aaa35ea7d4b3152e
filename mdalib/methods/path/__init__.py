"""Methods that count or weigh paths from a disease to a microbe."""
