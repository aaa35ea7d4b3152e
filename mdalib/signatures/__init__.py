"""What is known of diseases: which of them a list of microbes resembles."""
