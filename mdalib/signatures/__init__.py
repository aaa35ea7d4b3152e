"""What is known of diseases: their signatures, a user's results against them, and which of them a list resembles."""
